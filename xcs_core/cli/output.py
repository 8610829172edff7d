"""The folder of results, in which only the command's own unchanged files give way."""

import hashlib
import json
import os
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from ..files import written_whole

# A line for each file that was ever written: the hash of its content, and its name.
LEDGER = ".xcs-core-written"
AUTHORS = ".xcs-core-authors"
LOCK = ".xcs-core-lock"


def write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(path) as file:
        file.write(content)


def locked(root: Path) -> AbstractContextManager[object]:
    """Two commands in one folder would put one's rows beside the other's figures."""
    try:
        return FileLock(root / LOCK).acquire(blocking=False)
    except Timeout:
        raise ValueError(
            f"Another command is writing to {root}. Wait, or choose another --out."
        ) from None


class OutputFolder:
    def __init__(self, root: Path, needed: Iterable[str]) -> None:
        """Refuses a folder in which any of the `needed` names is taken."""
        self.root = root
        self.had_to_rename = False
        self._ledger = root / LEDGER
        taken = [name for name in needed if self._is_taken(root / name)]
        if taken:
            raise ValueError(
                f"This would write over {', '.join(taken)} in {root}: edited, or not "
                "on record as this command's output. Move the files or the folder "
                "away, or choose another --out."
            )

    def name_for(self, author: str, name: Path) -> Path:
        """A name stays with the first notebook to use it. Others get a subfolder."""
        record = self.root / AUTHORS
        authors = json.loads(record.read_bytes()) if record.exists() else {}
        # Without the suffix, so that a figure and its numbers stay together.
        stem = name.with_suffix("").as_posix().casefold()
        if authors.setdefault(stem, author) != author:
            name = name.parent / author / name.name
            print(f"    Writing {name}, since {authors[stem]} has used the name.")
        write_whole(record, json.dumps(authors).encode())
        return name

    def place_for(self, name: str | Path) -> Path:
        path = self.root / name
        while self._is_taken(path):
            path = path.with_stem(f"{path.stem}.new")
        return path

    def write(self, name: str | Path, content: bytes) -> Path:
        path = self.place_for(name)
        # The ledger comes first, so that a kill cannot leave a file without its line.
        with self._ledger.open("ab") as ledger:
            ledger.write(self._entry(path, content))
        write_whole(path, content)
        if path != self.root / name:
            self.had_to_rename = True
            print(
                f"    Kept {name}, which is edited or not this command's. "
                f"The new one is {path}",
                file=sys.stderr,
            )
        return path

    def is_own(self, path: Path) -> bool:
        return (
            path.is_file()
            and self._ledger.exists()
            and self._entry(path, path.read_bytes()) in self._ledger.read_bytes()
        )

    def _is_taken(self, path: Path) -> bool:
        return os.path.lexists(path) and not self.is_own(path)

    def _entry(self, path: Path, content: bytes) -> bytes:
        name = path.relative_to(self.root).as_posix()
        return os.fsencode(f"{hashlib.sha256(content).hexdigest()}  {name}\n")
