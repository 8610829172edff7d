"""`xcs-core reproduce`: run claims and notebooks in turn, and gather what they find.

Each works in a scratch folder. Its results reach the output only once it has finished.
"""

import json
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from .kernel import NotebookError, execute, shared_cache
from .output import OutputFolder, locked
from .plan import Task
from .tables import CLAIMS, PARTS, Row, update_tables


def run_tasks(tasks: list[Task], folder: Path, html: bool, timeout: int) -> bool:
    """Run every task, whatever happens to the others, and say whether all went well."""
    notebooks = [task.file_name for task in tasks if task.notebook]
    verdicts: list[Row] = []
    failed: list[str] = []
    needing_pages: list[Path] = []
    with locked(folder), shared_cache() as cache:
        out = OutputFolder(folder, needed=[CLAIMS, PARTS, *notebooks])
        try:
            for number, task in enumerate(tasks, start=1):
                print(f"[{number}/{len(tasks)}] {task.name}")
                try:
                    verdicts += _run(task, out, cache, timeout)
                except NotebookError as error:
                    failed.append(task.name)
                    print(f"    {task.name} failed. {error}", file=sys.stderr)
                    continue
                update_tables(verdicts, out)
                has_page = out.is_own(folder / f"{task.name}.html")
                if task.notebook and (html or has_page):
                    needing_pages.append(out.place_for(task.file_name))
                elif html:
                    print("    A claim has no web page: --html is for notebooks.")
        finally:
            has_all_pages = not needing_pages or _write_pages(needing_pages, out)

    print(f"{len(tasks) - len(failed)} of {len(tasks)} ran to the end. See {folder}")
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return has_all_pages and not failed and not out.had_to_rename


def _run(task: Task, out: OutputFolder, cache: str, timeout: int) -> list[Row]:
    start = time.monotonic()
    with TemporaryDirectory(prefix="xcs-core-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        if task.notebook:
            executed = scratch / task.file_name
            unfinished = out.root / f"{task.name}.unfinished.ipynb"
            environment = {"XCS_CORE_CACHE": cache, "XCS_CORE_OUTPUT": folder}
            try:
                execute(task.notebook, executed, task.parameters, environment, timeout)
            except (NotebookError, KeyboardInterrupt):
                if executed.exists():
                    kept = out.write(unfinished.name, executed.read_bytes())
                    print(f"    As far as it got: {kept}")
                raise
            if out.is_own(unfinished):
                unfinished.unlink()
            verdicts = _take_verdicts(scratch)
        else:
            from .judging import run_claim  # slow to import

            verdicts = [run_claim(task, scratch, Path(cache))]

        for path in sorted(scratch.rglob("*")):
            if path.is_file():
                name = path.relative_to(scratch)
                if name != Path(task.file_name):
                    name = out.name_for(task.name, name)
                written = out.write(name, path.read_bytes())
                if path.name == f"{task.name}.png":
                    print(f"    The figure is {written}")
    print(f"    done in {time.monotonic() - start:.0f} s")
    return verdicts


def _take_verdicts(scratch: Path) -> list[Row]:
    verdicts = []
    for path in sorted(scratch.glob("verdicts/*.json")):
        verdicts.append(json.loads(path.read_bytes()))
        path.unlink()
    return verdicts


def _write_pages(notebooks: list[Path], out: OutputFolder) -> bool:
    from .pages import Pages  # slow to import

    return Pages(notebooks, out).write_all()
