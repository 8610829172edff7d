"""Arguments in, exit status out."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from ..checks import whole_number
from ..version import __version__
from .bundle import copy_notebooks
from .kernel import CELL_TIMEOUT
from .plan import plan
from .reproduce import reproduce

FAILED, REFUSED, INTERRUPTED = 1, 2, 130
LONGEST_TIMEOUT = 14 * 24 * 3600


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows has no μ
    try:
        if arguments.command == "notebooks":
            copy_notebooks(arguments.folder.expanduser())
            return 0
        timeout = whole_number("--timeout", arguments.timeout, 1, LONGEST_TIMEOUT)
        out = arguments.out.expanduser().resolve()
        jobs = plan(arguments.notebooks, out, dict(arguments.parameter))
        return (
            0 if reproduce(jobs, out, html=arguments.html, timeout=timeout) else FAILED
        )
    except (ValueError, OSError) as error:
        print(f"xcs-core: {error}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        print("\nxcs-core: interrupted.", file=sys.stderr)
        return INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="xcs-core", description="Two papers on XCS, replicated."
    )
    parser.add_argument(
        "--version", action="version", version=f"%(prog)s {__version__}"
    )
    commands = parser.add_subparsers(dest="command", required=True)

    about = "run notebooks or claims, and keep their figures and verdicts"
    option = commands.add_parser("reproduce", help=about).add_argument
    about = "a bundled name, its beginning (03), a path, or a claim (S12); default: all notebooks"
    option("notebooks", nargs="*", metavar="NOTEBOOK_OR_CLAIM", help=about)
    option(
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="for notebooks, figures/ and claims.csv",
    )
    about = "set a parameter in the notebooks that declare it; may be repeated"
    option(
        "-p",
        "--parameter",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help=about,
    )
    option("--html", action="store_true", help="also write each notebook as a web page")
    about = "the longest that one cell may take; default: %(default)s"
    option("--timeout", type=int, default=CELL_TIMEOUT, metavar="SECONDS", help=about)

    copy = commands.add_parser(
        "notebooks", help="copy the bundled notebooks into a folder"
    )
    copy.add_argument(
        "folder",
        type=Path,
        metavar="DIR",
        help="notebooks that are already there are kept",
    )
    return parser
