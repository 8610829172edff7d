"""The folder of results, in which only the command's own unchanged files give way."""

import hashlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path

# A line for each file that was ever written: the hash of its content, and its name.
LEDGER = ".xcs-core-written"


def write_whole(path: Path, content: bytes) -> None:
    """Whenever the process ends, `path` holds all of the old content or of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".xcs-core-draft-{os.getpid()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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
        root.mkdir(parents=True, exist_ok=True)
        self._ledger.touch()  # an unwritable folder is refused before the work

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
