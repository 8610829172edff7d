"""The scripts that a live page loads. From file://, it can load nothing but scripts."""

import json
import re
from pathlib import Path
from typing import Any

from xcs_core.engine.chance import new_stream
from xcs_core.notebook.controls import SLIDERS
from xcs_core.results.result import SCORED_TESTS

from .memory import STATE_ADDRESS, as_text

MODULES = Path(__file__).with_name("js")
IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
EXPORT = re.compile(r"^export ", re.MULTILINE)


def bundle(entry: str) -> str:
    """A module and its imports as one script, since modules do not load from file://.

    They share one strict block, in which a name that is declared twice is an error.
    """
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            source = (MODULES / name).read_text("utf-8")
            for imported in IMPORT.findall(source):
                add(imported)
            sources[name] = EXPORT.sub("", IMPORT.sub("", source))

    add(entry)
    return '"use strict";\n{\n' + "\n".join(sources.values()) + "}\n"


def declaring(name: str, value: Any) -> str:
    text = json.dumps(value, separators=(",", ":"), allow_nan=False)
    return f"globalThis.{name} = {text};\n"


def engine_script(webassembly: bytes) -> str:
    """What every live page shares."""
    seeds = range(int(SLIDERS["seed"][2]) + 1)
    runs = range(int(SLIDERS["runs"][2]))
    engine = {
        "webassembly": as_text(webassembly),
        "worker": bundle("worker.js"),
        "stateAddress": STATE_ADDRESS,
        "scoredTests": SCORED_TESTS,
        "streams": [
            [as_text(new_stream(seed, run).tobytes()) for run in runs] for seed in seeds
        ],
    }
    return declaring("xcsEngine", engine)
