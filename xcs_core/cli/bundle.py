"""The notebooks that come with the package: finding them, and copying them out."""

from collections.abc import Sequence
from pathlib import Path

from ..checks import suggestion
from ..files import DOCS, NOTEBOOKS
from .output import write_whole

# By name, since in a clone the folder may hold a reader's own notebooks too.
NAMES = """
    00_overview 01_stochastic_xcs 02_error_floor 03_xcsmu_global 04_xcsmu_local
    05_deterministic_check 06_aliasing 07_xcsm_woods 08_xcsm_memory_sizes
    09_maze7_exploration 10_open_choices 11_beyond_slip 12_beyond_aliasing
    13_playground 14_benchmark 15_your_own_variant 16_noisy_senses 17_lab
    18_why_it_collapses 19_exploring_memory 20_beyond_mazes 21_your_own_problem
""".split()  # noqa: SIM905


def find_notebooks(requests: Sequence[str] = ()) -> list[Path]:
    """Notebooks by path, name or beginning of a name. By default, all bundled ones."""
    if not requests:
        return [NOTEBOOKS / f"{name}.ipynb" for name in NAMES]
    return list(dict.fromkeys(map(_find, requests)))


def copy_notebooks(folder: Path) -> None:
    """The docs go below the notebooks: JupyterLab follows no link above its folder."""
    for notebook in find_notebooks():
        content = notebook.read_bytes().replace(b"](../docs/", b"](docs/")
        _offer(content, folder / notebook.name)
    for table in sorted(NOTEBOOKS.glob("data/*.*")):
        _offer(table.read_bytes(), folder / "data" / table.name)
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


def _find(request: str) -> Path:
    path = Path(request).expanduser()
    if path.is_file():
        return path.resolve()
    if path.name != request:
        raise FileNotFoundError(f"There is no notebook file {request!r}.")

    name = request.removesuffix(".ipynb")
    matches = [known for known in NAMES if known.startswith(name)]
    if not matches:
        raise ValueError(f"Unknown notebook {request!r}. {suggestion(name, NAMES)}")
    if len(matches) > 1:
        raise ValueError(f"{request!r} could mean any of: {', '.join(matches)}.")
    return NOTEBOOKS / f"{matches[0]}.ipynb"
