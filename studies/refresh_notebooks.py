"""Run the committed notebooks, and keep their outputs.

    python -m studies.refresh_notebooks [NOTEBOOK ...]

A study that has no stored table is computed and stored. Once all notebooks have run, a
table that none of them reads is deleted.
"""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from xcs_core.cli.bundle import find_notebooks
from xcs_core.cli.kernel import (
    CELL_TIMEOUT,
    NotebookError,
    execute,
    shared_cache,
)
from xcs_core.files import DATA

from .findings import stored_files

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def refresh(path: Path, cache: str) -> None:
    """Take over only the outputs, so that no timestamp or widget state is saved."""
    with TemporaryDirectory() as folder:
        scratch = Path(folder) / path.name
        computed = Path(folder) / "data"
        environment = {"XCS_CORE_CACHE": cache, "XCS_CORE_OUTPUT": folder}
        try:
            execute(path, scratch, {}, environment, CELL_TIMEOUT)
        finally:
            if computed.exists():
                shutil.copytree(computed, DATA, dirs_exist_ok=True)
        if computed.exists():  # once more, as a reader will see it
            execute(path, scratch, {}, environment, CELL_TIMEOUT)
        executed = nbformat.read(scratch, as_version=4)

    notebook = nbformat.read(path, as_version=4)
    if [cell.source for cell in notebook.cells] != [
        cell.source for cell in executed.cells
    ]:
        raise NotebookError("It was edited while it ran.")
    for key in ("papermill", "widgets"):
        notebook.metadata.pop(key, None)
    for cell, executed_cell in zip(notebook.cells, executed.cells, strict=True):
        for key in ("papermill", "execution"):
            cell.metadata.pop(key, None)
        if cell.cell_type == "code":
            cell.execution_count = executed_cell.execution_count
            cell.outputs = tidy(executed_cell.outputs)
    nbformat.write(notebook, path)


def tidy(outputs: list[nbformat.NotebookNode]) -> list[nbformat.NotebookNode]:
    """Outputs without what differs from one run to the next."""
    tidied: list[nbformat.NotebookNode] = []
    for output in outputs:
        # A view points, by a random id, to a widget that ended with the kernel.
        output.get("data", {}).pop(WIDGET_VIEW, None)
        # Where printed text is cut into pieces depends on timing.
        if (
            output.output_type == "stream"
            and tidied
            and tidied[-1].get("name") == output.name
        ):
            tidied[-1].text += output.text
        else:
            tidied.append(output)
    return tidied


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "notebooks", nargs="*", help="names, their beginnings, or paths; default: all"
    )
    names = parser.parse_args().notebooks
    try:
        paths = find_notebooks(names)
    except (ValueError, OSError) as error:
        parser.error(str(error))

    status = 0
    with shared_cache() as cache:
        for path in paths:
            print(path.stem, flush=True)
            try:
                refresh(path, cache)
            except NotebookError as error:
                print(
                    f"    {path.stem} failed, and is unchanged. {error}",
                    file=sys.stderr,
                )
                status = 1
    if status == 0 and not names:
        for table in set(DATA.glob("*.json")) - stored_files():
            table.unlink()
    return status


if __name__ == "__main__":
    raise SystemExit(main())
