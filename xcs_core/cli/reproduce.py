"""`xcs-core reproduce`: run claims and notebooks one after another, and gather what they find."""

import sys
import time
from pathlib import Path

from xcs_core.cli.claims import Verdict, take_verdicts, write_claims
from xcs_core.cli.kernel import NotebookError, execute, shared_cache
from xcs_core.cli.plan import ClaimTask, NotebookTask


def reproduce(jobs: list[NotebookTask | ClaimTask], out: Path, *, html: bool, timeout: int) -> bool:
    """Run every job, whatever happens to the others, and say whether all of them succeeded."""
    out.mkdir(parents=True, exist_ok=True)
    take_verdicts(out)  # left by an earlier command
    verdicts: list[Verdict] = []
    write_claims(verdicts, out)

    failed = []
    with shared_cache() as cache:
        environment = {**cache, "XCS_CORE_OUTPUT": str(out)}
        for position, job in enumerate(jobs, start=1):
            print(f"[{position}/{len(jobs)}] {job.name}", flush=True)
            try:
                if isinstance(job, ClaimTask):
                    from xcs_core.cli.judging import run_claim  # slow to import

                    verdicts.append(run_claim(job, out, Path(cache["XCS_CORE_CACHE"])))
                else:
                    verdicts += _run(job, out, environment, html=html, timeout=timeout)
            except NotebookError as error:
                failed.append(job.name)
                print(f"    {job.name} failed. {error}", file=sys.stderr)
            write_claims(verdicts, out)  # each time, so that Ctrl-C loses nothing finished

    print(f"{len(jobs) - len(failed)} of {len(jobs)} ran to the end. See {out}", flush=True)
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return not failed


def _run(
    job: NotebookTask, out: Path, environment: dict[str, str], *, html: bool, timeout: int
) -> list[Verdict]:
    start = time.monotonic()
    page = job.target.with_suffix(".html")
    if html:
        page.unlink(missing_ok=True)  # an earlier page must not pass for that of a notebook that fails
    try:
        execute(job.source, job.target, job.parameters, environment, timeout)
    finally:
        verdicts = take_verdicts(out)
    if html:
        _write_page(job.target, page)
    print(f"    done in {time.monotonic() - start:.0f} s", flush=True)
    return verdicts


def _write_page(notebook: Path, page: Path) -> None:
    from nbconvert import HTMLExporter  # slow to import, and seldom needed

    text, _ = HTMLExporter().from_filename(str(notebook))
    page.write_text(text, encoding="utf-8")
