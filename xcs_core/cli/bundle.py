"""The notebooks that come with the package: finding them, and copying them out."""

from collections.abc import Sequence
from pathlib import Path

from ..checks import suggestion
from .output import write_whole

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the notebooks and the docs inside the package, and a checkout beside it.
_ROOT = _PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent
FOLDER = _ROOT / "notebooks"
DOCS = _ROOT / "docs"


def find_notebooks(requests: Sequence[str] = ()) -> list[Path]:
    """Notebooks by path, name or beginning of a name. By default, all bundled ones."""
    if not requests:
        return list(_bundled().values())
    return list(dict.fromkeys(map(_find, requests)))


def copy_notebooks(folder: Path) -> None:
    """The docs go below the notebooks: JupyterLab follows no link above its folder."""
    for notebook in find_notebooks():
        content = notebook.read_bytes().replace(b"](../docs/", b"](docs/")
        _offer(content, folder / notebook.name)
    for page in sorted(DOCS.glob("*.*")):
        content = page.read_bytes().replace(b"](../notebooks/", b"](../")
        _offer(content, folder / "docs" / page.name)
    print(f"\nNow go to {folder}, run `jupyter lab`, and open 00_overview.ipynb.")


def _offer(content: bytes, copy: Path) -> None:
    if not copy.exists():
        write_whole(copy, content)
        print(f"copied     {copy}")
    elif copy.read_bytes() == content:
        print(f"unchanged  {copy}")
    else:
        print(f"kept       {copy} (it differs; move it away for a fresh copy)")


def _bundled() -> dict[str, Path]:
    notebooks = {path.stem: path for path in sorted(FOLDER.glob("*.ipynb"))}
    if not notebooks:
        raise FileNotFoundError(f"{FOLDER} has no notebooks. Install xcs-core again.")
    return notebooks


def _find(request: str) -> Path:
    path = Path(request).expanduser()
    if path.is_file():
        return path.resolve()
    if path.name != request:
        raise FileNotFoundError(f"There is no notebook file {request!r}.")

    bundled = _bundled()
    name = request.removesuffix(".ipynb")
    if name in bundled:
        return bundled[name]
    matches = [known for known in bundled if known.startswith(name)]
    if not matches:
        raise ValueError(f"Unknown notebook {request!r}. {suggestion(name, bundled)}")
    if len(matches) > 1:
        raise ValueError(f"{request!r} could mean any of: {', '.join(matches)}.")
    return bundled[matches[0]]
