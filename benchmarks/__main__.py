"""Print the figures in docs/speed.md. Run it on an idle machine."""

import argparse

from . import steps, waits

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument(
    "--beside",
    metavar="REVISION_OR_CLONE",
    help="instead, time what a user waits for, there and in the last commit here",
)
parser.add_argument(
    "--only", nargs="+", choices=waits.WAITS, help="with --beside: only these waits"
)
arguments = parser.parse_args()
if arguments.beside:
    waits.compare(arguments.beside, arguments.only or list(waits.WAITS))
elif arguments.only:
    parser.error("--only needs --beside")
else:
    steps.report_all()
