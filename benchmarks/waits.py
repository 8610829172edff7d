"""What a user waits for, by the clock, in fresh clones of two versions by turns."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

CHECKOUT = Path(__file__).parents[1]
FIRST_RESULT = (
    "import xcs_core as xc; "
    "xc.run(xc.XCS(), xc.load_maze('woods1'), xc.Schedule(problems=200), runs=2)"
)
INSTALL = "make .venv/.ready"
RUN = f'.venv/bin/python -c "{FIRST_RESULT}"'
PAPERS = " ".join(f"{number:02}" for number in range(10))
# Whatever would lend a clone other code, or spare it work that a new user has to do.
WITHHELD = ("PYTHON", "NUMBA_", "XCS_CORE_", "MAKE", "ARGS", "VENV", "VIRTUAL_ENV")


class Wait(NamedTuple):
    label: str
    preparation: str  # not timed
    command: str


# In this order, the first finds a clone with nothing installed.
WAITS = {
    "first": Wait(
        "the README's first command", "true", 'make reproduce ARGS="S12 -p runs 10"'
    ),
    "compile": Wait(
        "a first result, compiling", INSTALL, f"NUMBA_CACHE_DIR=../numba {RUN}"
    ),
    "notebooks": Wait(
        "notebooks 00 to 09",
        f"{INSTALL} && {RUN}",
        f".venv/bin/xcs-core reproduce {PAPERS} --out out",
    ),
    "site": Wait("make site", f"{INSTALL} && {RUN}", "make site"),
    "test": Wait("make test", f"{INSTALL} && {RUN}", "make test"),
}


def compare(other: str, names: Sequence[str]) -> None:
    """`other` is a revision of this repository, or the folder of another clone."""
    with TemporaryDirectory() as folder:
        theirs = Path(folder, "theirs", "clone")
        ours = Path(folder, "ours", "clone")
        if Path(other, ".git").exists():
            _clone(Path(other), "HEAD", theirs)
        else:
            _clone(CHECKOUT, other, theirs)
        _clone(CHECKOUT, "HEAD", ours)
        for name, wait in WAITS.items():
            if name in names:
                print(wait.label, flush=True)
                before = _time(wait, theirs, other)
                after = _time(wait, ours, "this commit")
                print(f"  {'ratio':<24}{after / before:7.2f}", flush=True)


def _clone(repository: Path, revision: str, target: Path) -> None:
    find = ["git", "-C", str(repository), "rev-parse", "--verify", "--quiet", revision]
    commit = subprocess.run(find, stdout=subprocess.PIPE, text=True).stdout.strip()
    if not commit:
        sys.exit(f"{revision} is neither a clone nor a revision of {repository}.")
    subprocess.run(["git", "init", "--quiet", target], check=True)
    for step in (["fetch", repository.resolve(), commit], ["checkout", commit]):
        subprocess.run(["git", *step, "--quiet"], cwd=target, check=True)


def _time(wait: Wait, clone: Path, label: str) -> float:
    """Seconds, or NaN if a command fails, so that the other waits are still timed."""
    print(f"  {label:<24}", end="", flush=True)
    try:
        _run(wait.preparation, clone)
        started = time.perf_counter()
        _run(wait.command, clone)
    except subprocess.CalledProcessError as error:
        print(f"failed: {error.cmd}\n{error.output[-3000:]}", flush=True)
        return float("nan")
    seconds = time.perf_counter() - started
    print(f"{seconds:7.0f} s", flush=True)
    return seconds


def _run(command: str, clone: Path) -> None:
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(WITHHELD)
    }
    environment["PIP_CACHE_DIR"] = str(clone.parent / "pip")
    environment["UV_CACHE_DIR"] = str(clone.parent / "uv")
    subprocess.run(
        command,
        shell=True,
        cwd=clone,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=True,
    )
