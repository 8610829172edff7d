"""Where the bundled files lie, and writing one so that no crash leaves half of it."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

_PACKAGE = Path(__file__).resolve().parent
# A wheel has the notebooks and the docs inside the package, and a checkout beside it.
_ROOT = _PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent
NOTEBOOKS = _ROOT / "notebooks"
DATA = NOTEBOOKS / "data"
DOCS = _ROOT / "docs"


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """Whenever the process ends, `path` holds all of the old content or of the new."""
    draft = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
