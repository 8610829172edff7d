"""`xcs-core reproduce`: run claims and notebooks, and gather what they find.

Each works in a scratch folder. Its results reach the output only once it has finished.
"""

import json
import sys
import time
from pathlib import Path

from .ahead import Turn, turns_of
from .kernel import NotebookError, shared_cache
from .output import OutputFolder
from .plan import Task
from .status import Status
from .tables import CLAIMS, PARTS, Row, update_tables


def run_tasks(tasks: list[Task], folder: Path, html: bool, timeout: int) -> bool:
    """Run every task, whatever happens to the others, and say whether all went well."""
    notebooks = [task.file_name for task in tasks if task.notebook]
    out = OutputFolder(folder, needed=[CLAIMS, PARTS, *notebooks])
    verdicts: list[Row] = []
    failed: list[str] = []
    needing_pages: list[Path] = []

    def take(turn: Turn) -> None:
        task = turn.task
        waiting.remove(turn)
        print(f"[{len(tasks) - len(waiting)}/{len(tasks)}] {task.name}")
        try:
            verdicts.extend(_run(turn, out, timeout))
        except NotebookError as error:
            failed.append(task.name)
            print(f"    {task.name} failed. {error}", file=sys.stderr)
            return
        update_tables(verdicts, out)
        has_page = out.is_own(folder / f"{task.name}.html")
        if task.notebook and (html or has_page):
            needing_pages.append(out.place_for(task.file_name))
        elif html:
            print("    A claim has no web page: --html is for notebooks.")

    try:
        with shared_cache() as cache, turns_of(tasks, cache, timeout) as turns:
            waiting = list(turns)
            try:
                while waiting:
                    take(next(iter(_done(waiting)), waiting[0]))
            except KeyboardInterrupt:
                for turn in _done(waiting):
                    take(turn)
                raise
    finally:
        has_all_pages = not needing_pages or _write_pages(needing_pages, out)

    print(f"{len(tasks) - len(failed)} of {len(tasks)} ran to the end. See {folder}")
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return has_all_pages and not failed and not out.had_to_rename


def _done(turns: list[Turn]) -> list[Turn]:
    return [turn for turn in turns if turn.is_done]


def _run(turn: Turn, out: OutputFolder, timeout: int) -> list[Row]:
    task = turn.task
    scratch = turn.scratch
    start = time.monotonic()
    if task.notebook:
        unfinished = out.root / f"{task.name}.unfinished.ipynb"
        try:
            turn.execute(timeout)
        except (NotebookError, KeyboardInterrupt):
            if turn.executed.exists():
                kept = out.write(unfinished.name, turn.executed.read_bytes())
                print(f"    As far as it got: {kept}")
            raise
        if out.is_own(unfinished):
            unfinished.unlink()
        verdicts = _take_verdicts(scratch)
    else:
        with Status("Loading the library"):
            from .judging import run_claim

        cache = Path(turn.environment["XCS_CORE_CACHE"])
        verdicts = [run_claim(task, scratch, cache)]

    for path in sorted(scratch.rglob("*")):
        if path.is_file():
            written = out.write(path.relative_to(scratch), path.read_bytes())
            if path.name == f"{task.name}.png":
                print(f"    The figure is {written}")
    if turn.ahead:
        print("    done, beside the others")
    else:
        print(f"    done in {time.monotonic() - start:.0f} s")
    return verdicts


def _take_verdicts(scratch: Path) -> list[Row]:
    verdicts = []
    for path in sorted(scratch.glob("verdicts/*.json")):
        verdicts.append(json.loads(path.read_bytes()))
        path.unlink()
    return verdicts


def _write_pages(notebooks: list[Path], out: OutputFolder) -> bool:
    with Status("Loading nbconvert"):
        from .pages import Pages

    return Pages(notebooks, out).write_all()
