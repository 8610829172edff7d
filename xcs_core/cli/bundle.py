"""The notebooks that come with the package: finding them, and copying them out."""

from collections.abc import Sequence
from pathlib import Path

from ..checks import suggestion

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the notebooks and the docs inside the package. In a checkout they lie beside it.
FOLDER = (
    _PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent
) / "notebooks"
DOCS = FOLDER.parent / "docs"


def find_notebooks(requests: Sequence[str] = ()) -> list[Path]:
    """The notebooks asked for by path, name or the beginning of a name. With no request, all bundled ones."""
    if not requests:
        return list(_bundled().values())
    return list(dict.fromkeys(_find(request) for request in requests))


def copy_notebooks(folder: Path) -> None:
    """The docs go into a folder below the notebooks, since JupyterLab follows no link above its own."""
    (folder / "docs").mkdir(parents=True, exist_ok=True)
    copies = {
        folder / each.name: each.read_bytes().replace(b"](../docs/", b"](docs/")
        for each in find_notebooks()
    }
    for page in sorted(DOCS.glob("*.*")):
        copies[folder / "docs" / page.name] = page.read_bytes().replace(
            b"](../notebooks/", b"](../"
        )
    for copy, content in copies.items():
        if not copy.exists():
            copy.write_bytes(content)
            print(f"copied     {copy}")
        elif copy.read_bytes() == content:
            print(f"unchanged  {copy}")
        else:
            print(
                f"kept       {copy} (it differs from the bundled one; move it away for a fresh copy)"
            )
    print(f"\nNow go to {folder}, run `jupyter lab`, and open 00_overview.ipynb.")


def _bundled() -> dict[str, Path]:
    notebooks = {path.stem: path for path in sorted(FOLDER.glob("*.ipynb"))}
    if not notebooks:
        raise FileNotFoundError(
            f"There are no notebooks in {FOLDER}. Install xcs-core again."
        )
    return notebooks


def _find(request: str) -> Path:
    path = Path(request).expanduser()
    if path.is_file():
        return path.resolve()
    if path.name != request:
        raise FileNotFoundError(f"There is no notebook file {request!r}.")

    bundled = _bundled()
    name = request.removesuffix(".ipynb")
    matches = (
        [name]
        if name in bundled
        else [known for known in bundled if known.startswith(name)]
    )
    if not matches:
        raise ValueError(f"Unknown notebook {request!r}. {suggestion(name, bundled)}")
    if len(matches) > 1:
        raise ValueError(f"{request!r} could mean any of: {', '.join(matches)}.")
    return bundled[matches[0]]
