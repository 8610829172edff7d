"""One claim without its notebook: its experiments under both presets, a figure and the verdicts."""

from pathlib import Path
from typing import Any

from xcs_core.cli.claims import Verdict
from xcs_core.cli.kernel import NotebookError
from xcs_core.cli.plan import ClaimTask
from xcs_core.notebook import charts
from xcs_core.notebook.output import save_figure
from xcs_core.notebook.verdicts import as_record
from xcs_core.replication.claims import run_experiments
from xcs_core.replication.papers import claim
from xcs_core.replication.readings import PUBLISHED_RUNS, PUBLISHED_SEED, Reading


def run_claim(task: ClaimTask, out: Path, cache: Path) -> Verdict:
    chosen = claim(task.name)
    given: dict[str, Any] = dict.fromkeys(chosen.parameters) | {
        "seed": PUBLISHED_SEED,
        "runs": PUBLISHED_RUNS,
    }
    given |= task.parameters
    print(f"    {chosen.text}", flush=True)
    try:
        results = {
            preset: run_experiments(chosen, Reading(preset, given["seed"], given["runs"], given), cache)
            for preset in chosen.presets
        }
    except ValueError as error:
        raise NotebookError(str(error)) from error

    draw = charts.draw_errors if chosen.name == "S9" else charts.draw_curves
    folder = out / "figures"
    folder.mkdir(exist_ok=True)
    save_figure(
        folder, chosen.name, *draw(f"{chosen.name} ({chosen.year}, {chosen.where}). {chosen.text}", results)
    )

    judgements = [chosen.judge(each, preset=preset) for preset, each in results.items()]
    for judgement in judgements:
        print("    " + repr(judgement).replace("\n", "\n        "))
    print(f"    The figure is {folder / chosen.name}.png", flush=True)
    return as_record(judgements, given)
