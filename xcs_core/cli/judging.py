"""One claim without its notebook: its experiments under both presets, a figure and the verdicts."""

from pathlib import Path
from typing import Any

from ..notebook.show.of_anything import save_figure
from ..notebook.show.of_claims import as_record
from ..plots.figures import curves_figure, errors_figure
from ..replication import claim
from ..replication.claims import run_experiments
from ..replication.readings import PUBLISHED_RUNS, PUBLISHED_SEED, Reading, role
from .kernel import NotebookError
from .plan import ClaimTask
from .verdict_files import Verdict


def run_claim(task: ClaimTask, out: Path, cache: Path) -> Verdict:
    chosen = claim(task.name)
    published = {"seed": PUBLISHED_SEED, "runs": PUBLISHED_RUNS}
    given: dict[str, Any] = (
        dict.fromkeys(chosen.parameters) | published | task.parameters
    )
    print(f"    {chosen.text}", flush=True)
    try:
        results = {
            preset: run_experiments(
                chosen, Reading(preset, given["seed"], given["runs"], given), cache
            )
            for preset in chosen.presets
        }
    except ValueError as error:
        raise NotebookError(str(error)) from error

    draw = errors_figure if chosen.name == "S9" else curves_figure
    title, folder = (
        f"{chosen.name} ({chosen.year}, {chosen.where}). {chosen.text}",
        out / "figures",
    )
    folder.mkdir(exist_ok=True)
    save_figure(
        folder,
        chosen.name,
        *draw(title, {role(preset): each for preset, each in results.items()}),
    )

    judgements = [chosen.judge(each, preset=preset) for preset, each in results.items()]
    for judgement in judgements:
        print("    " + repr(judgement).replace("\n", "\n        "))
    print(f"    The figure is {folder / chosen.name}.png", flush=True)
    return as_record(judgements, given)
