"""A state as WebAssembly's memory: what to write where, and where each field lies."""

from base64 import b64encode
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .states import State

STATE_ADDRESS = 1 << 18  # the engine's constants and its stack lie below
ALIGNMENT = 16
POINTER = np.dtype("<u4")


class Place(NamedTuple):
    address: int
    type: str  # as NumPy spells it, such as "f8"


class Fill(NamedTuple):
    address: int
    pattern: str  # in base 64
    repeats: int


class Table(NamedTuple):
    address: int
    rows: int
    row_size: int
    fields: dict[str, tuple[int, str]]


class Memory:
    """It begins with Numba's structure for the state, which points to all the rest.

    A path names a part of the state, as "world.walk" does.
    """

    def __init__(self, state: State) -> None:
        self.fills: list[Fill] = []  # what they leave out is 0
        self.addresses: dict[str, int] = {}  # of each array and record, by path
        self.parts: dict[str, Any] = {}
        self._structure = _structure(state)
        self.size = STATE_ADDRESS + self._structure.itemsize
        header = np.zeros(1, self._structure)
        header[0] = self._store(state, ())
        self.fills.append(Fill(STATE_ADDRESS, as_text(header.tobytes()), 1))

    def field(self, path: str, name: str) -> Place:
        offset, kind = _fields(self.parts[path].dtype)[name]
        return Place(self.addresses[path] + offset, kind)

    def table(self, path: str) -> Table:
        rows = self.parts[path]
        address = self.addresses[path]
        return Table(address, len(rows), rows.itemsize, _fields(rows.dtype))

    def length(self, path: str) -> Place:
        """Where the engine reads an array's length."""
        address = STATE_ADDRESS
        structure: Any = self._structure
        for name in (*path.split("."), "shape"):
            structure, offset = structure.fields[name]
            address += offset
        return Place(address, _spelling(structure.base))

    def holding(self, number: float) -> Iterator[Place]:
        """Each field of a record, and each cell's slip, that has this value."""
        for path, part in self.parts.items():
            if isinstance(part, np.record):
                for name in _fields(part.dtype):
                    if part[name] == number:
                        yield self.field(path, name)
        slips = self.parts["world.slip"]
        for cell in np.flatnonzero(slips == number).tolist():
            address = self.addresses["world.slip"] + cell * slips.itemsize
            yield Place(address, _spelling(slips.dtype))

    def _store(self, part: Any, path: tuple[str, ...]) -> Any:
        """Find room for a part, and return what the structure says of it."""
        if isinstance(part, tuple):
            return tuple(
                self._store(each, (*path, name)) for name, each in _members(part)
            )
        address = self.size + -self.size % ALIGNMENT
        self.size = address + part.nbytes
        self.parts[".".join(path)] = part
        self.addresses[".".join(path)] = address
        self._fill(address, part)
        if isinstance(part, np.record):
            return address
        return 0, 0, part.size, part.itemsize, address, part.shape, part.strides

    def _fill(self, address: int, part: Any) -> None:
        """Large arrays start with all elements alike, so one element describes them."""
        data = part.tobytes()
        first = data[: part.itemsize]
        if data != first * part.size:
            self.fills.append(Fill(address, as_text(data), 1))
        elif any(first):
            self.fills.append(Fill(address, as_text(first), part.size))


def _fields(record: Any) -> dict[str, tuple[int, str]]:
    """The offset and the type of each field of a record type."""
    return {
        name: (offset, _spelling(kind))
        for name, (kind, offset) in record.fields.items()
    }


def as_text(data: bytes) -> str:
    return b64encode(data).decode()


def _spelling(kind: np.dtype[Any]) -> str:
    return f"{kind.kind}{kind.itemsize}"


def _members(part: Any) -> Iterator[tuple[str, Any]]:
    return zip(part._fields, part, strict=True)


def _structure(part: Any) -> np.dtype[Any]:
    """How Numba holds a named tuple, a record or an array, with 32-bit pointers."""
    if isinstance(part, np.record):
        return POINTER
    members: list[Any]
    if isinstance(part, tuple):
        members = [(name, _structure(each)) for name, each in _members(part)]
    else:
        members = [
            ("meminfo", POINTER),
            ("parent", POINTER),
            ("nitems", "<i8"),
            ("itemsize", "<i8"),
            ("data", POINTER),
            ("shape", "<i8", (part.ndim,)),
            ("strides", "<i8", (part.ndim,)),
        ]
    return np.dtype(members, align=True)
