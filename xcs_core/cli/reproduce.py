"""`xcs-core reproduce`: run claims and notebooks one after another, and gather what they find."""

import sys
import time
from pathlib import Path

from .kernel import NotebookError, execute, shared_cache
from .plan import ClaimTask, NotebookTask
from .verdict_files import Verdict, take_verdicts, write_claims


def reproduce(
    jobs: list[NotebookTask | ClaimTask], out: Path, *, html: bool, timeout: int
) -> bool:
    """Run every job, whatever happens to the others, and say whether all of them succeeded."""
    out.mkdir(parents=True, exist_ok=True)
    take_verdicts(out)  # left by an earlier command
    verdicts: list[Verdict] = []
    write_claims(verdicts, out)

    failed, executed = [], []
    with shared_cache() as cache:
        environment = {**cache, "XCS_CORE_OUTPUT": str(out)}
        try:
            for position, job in enumerate(jobs, start=1):
                print(f"[{position}/{len(jobs)}] {job.name}", flush=True)
                try:
                    if isinstance(job, ClaimTask):
                        from .judging import run_claim  # slow to import

                        verdicts.append(
                            run_claim(job, out, Path(cache["XCS_CORE_CACHE"]))
                        )
                        if html:
                            print(
                                "    A claim has no web page: --html makes one of each notebook."
                            )
                    else:
                        if html:  # an earlier page must not pass for that of a notebook that fails
                            job.target.with_suffix(".html").unlink(missing_ok=True)
                        verdicts += _run(job, out, environment, timeout)
                        executed.append(job.target)
                except NotebookError as error:
                    failed.append(job.name)
                    print(f"    {job.name} failed. {error}", file=sys.stderr)
                write_claims(
                    verdicts, out
                )  # each time, so that Ctrl-C loses nothing finished
        finally:
            without_page = _write_pages(executed, out) if html and executed else []

    print(
        f"{len(jobs) - len(failed)} of {len(jobs)} ran to the end. See {out}",
        flush=True,
    )
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return not (failed or without_page)


def _run(
    job: NotebookTask, out: Path, environment: dict[str, str], timeout: int
) -> list[Verdict]:
    start = time.monotonic()
    try:
        execute(job.source, job.target, job.parameters, environment, timeout)
    finally:
        verdicts = take_verdicts(out)
    print(f"    done in {time.monotonic() - start:.0f} s", flush=True)
    return verdicts


def _write_pages(notebooks: list[Path], out: Path) -> list[Path]:
    """Returns the notebooks that got no page."""
    from .pages import Pages  # slow to import, and seldom needed

    pages, failed = Pages(notebooks, out), []
    for notebook in notebooks:
        try:
            pages.write(notebook)
        except Exception as error:  # nbconvert's templates can raise anything
            failed.append(notebook)
            print(
                f"{notebook.stem} has no web page. {type(error).__name__}: {error}",
                file=sys.stderr,
            )
    return failed
