"""The named numbers that an observation is made of, and the bits that each one gets."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import isfinite
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..checks import of_kind
from ..limits import CONDITION_BITS

Cuts = Mapping[str, Sequence[float]]


class Part(NamedTuple):
    """With cuts it has a bit for each, and without them it is written in binary."""

    name: str
    place: str  # in the observation, such as "x[2]" or "speed". It is the usual name
    path: tuple[Any, ...]  # the keys that lead to its array
    low: int = 0
    values: int = 0  # how many there are from `low` on; 0 for a real number
    cuts: tuple[float, ...] = ()
    dtype: str = "int64"

    @property
    def bits(self) -> int:
        return len(self.cuts) or max((self.values - 1).bit_length(), 1)

    @property
    def edges(self) -> list[float]:
        """As a float32, 0.7 is a little less than 0.7, and must still pass that cut."""
        kind = self.dtype if self.dtype.startswith("float") else float
        return list(map(float, np.minimum(self.cuts, np.array(self.cuts, kind))))

    @property
    def codes(self) -> Sequence[int]:
        """What its bits can be. The intervals of two cuts are 00, 10 and 11."""
        end = 1 << self.bits
        if self.cuts:
            return [end - (end >> passed) for passed in range(self.bits + 1)]
        return range(end)


def parts_of(space: Any, cuts: Cuts) -> tuple[Part, ...]:
    of_kind("cuts", cuts, Mapping | pd.DataFrame, "{'speed': [-0.5, 0, 0.5]}")
    parts = {part.place: part for part in _parts(space, "x", ())}
    places = _places(list(cuts), parts)
    for name, given in cuts.items():
        place = places[name]
        parts[place] = parts[place]._replace(name=str(name), cuts=_checked(name, given))

    uncut = [part.name for part in parts.values() if not (part.values or part.cuts)]
    if uncut:
        example = {**cuts, **{name: [0] for name in uncut[:CONDITION_BITS]}}
        raise ValueError(
            f"XCS needs cuts for the real numbers {_listed(uncut)}: the values at "
            "which its rules may tell them apart. "
            f"Try xc.Task(environment, cuts={example})."
        )
    return tuple(parts.values())


def _places(names: list[str], parts: dict[str, Part]) -> dict[str, str]:
    """A name is a part's place or its key, or else goes to the next without a key."""
    places = {name: name for name in names if name in parts}
    for name in names:
        keyed = [place for place, part in parts.items() if name in part.path]
        if keyed and name not in places:
            if len(keyed) > 1:
                raise ValueError(
                    f"{name} is several numbers. Cut each: {_listed(keyed)}."
                )
            places[name] = keyed[0]

    new_names = [name for name in names if name not in places]
    sizes = Counter(part.path for part in parts.values())
    with_key = {
        path
        for path in sizes
        if path and isinstance(path[-1], str) and sizes[path] == 1
    }
    nameless = [
        place
        for place, part in parts.items()
        if part.path not in with_key and place not in places.values()
    ]
    if len(new_names) != len(nameless):
        nameless = [place for place in nameless if not parts[place].values]
    if new_names and len(new_names) != len(nameless):
        raise ValueError(
            f"cuts has {_listed(new_names)}, and the observation has "
            f"{_listed(list(parts))}. Give cuts for each real number, in that order."
        )
    return places | dict(zip(new_names, nameless, strict=False))


def flat(array: Any) -> Any:
    """A list of Python's own numbers, which neither overflow nor round."""
    if type(array) is int:
        return [array]
    if type(array) is not np.ndarray:
        array = np.array(array, dtype=object)
    return array.ravel().tolist()


def _parts(space: Any, place: str, path: tuple[Any, ...]) -> Iterator[Part]:
    from gymnasium import spaces

    has_keys = isinstance(space, spaces.Dict)
    if has_keys or isinstance(space, spaces.Tuple):
        for key, part in space.spaces.items() if has_keys else enumerate(space):
            of_kind("A Dict's key", key, str | int, "'speed'")
            inner = str(key) if has_keys and not path else f"{place}[{key}]"
            yield from _parts(part, inner, (*path, key))
        return
    ranges = _ranges(space)
    for index, (low, values) in zip(np.ndindex(space.shape), ranges, strict=True):
        name = f"{place}{list(index)}" if len(ranges) > 1 else place
        yield Part(name, name, path, low, values, dtype=space.dtype.name)


def _ranges(space: Any) -> list[tuple[int, int]]:
    """For each number, the least and the count of its values."""
    from gymnasium import spaces

    if isinstance(space, spaces.Discrete):
        return [(int(space.start), int(space.n))]
    if isinstance(space, spaces.MultiBinary):
        return [(0, 2)] * int(np.prod(space.shape))
    if isinstance(space, spaces.MultiDiscrete):
        return list(zip(flat(space.start), flat(space.nvec), strict=True))
    if isinstance(space, spaces.Box):
        is_whole = (
            space.bounded_below & space.bounded_above & (space.low.dtype.kind != "f")
        )
        ends = zip(flat(space.low), flat(space.high), flat(is_whole), strict=True)
        return [
            (int(low), high - low + 1) if whole else (0, 0) for low, high, whole in ends
        ]
    raise ValueError(
        f"XCS needs observations that are numbers, and this environment has "
        f"{space!s:.200}. Leave that out, as with gymnasium.wrappers.FilterObservation."
    )


def _checked(name: str, given: Any) -> tuple[float, ...]:
    cuts = flat(given)
    are_numbers = all(isinstance(cut, Real) and isfinite(cut) for cut in cuts)
    if not are_numbers or any(low >= high for low, high in pairwise(cuts)):
        raise ValueError(
            f"The cuts of {name} must be finite numbers, each above the one before, "
            f"not {given!r:.200}."
        )
    return tuple(map(float, cuts))


def _listed(names: list[str]) -> str:
    return ", ".join(map(str, names[:10])) + " …" * (len(names) > 10)
