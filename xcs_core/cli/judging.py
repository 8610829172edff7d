"""One claim without its notebook: its experiments, a figure and the verdict."""

from pathlib import Path

from ..notebook.show.of_anything import save_figure
from ..notebook.show.of_claims import as_record, findings, headline, why_no_verdict
from ..plots.figures import curves_figure, errors_figure
from ..replication import claim
from ..replication.claims import run_experiments
from ..replication.published import published
from ..replication.readings import PUBLISHED_SEED, USUAL_RUNS, Reading
from .kernel import NotebookError
from .plan import Task
from .tables import Row


def run_claim(task: Task, scratch: Path, cache: Path) -> Row:
    chosen = claim(task.name)
    given: Row = dict.fromkeys(chosen.parameters) | task.parameters
    seed, runs = given.pop("seed"), given.pop("runs")
    reading = Reading(chosen.preset, seed or PUBLISHED_SEED, runs or USUAL_RUNS, given)
    print(f"    {chosen.text}")
    try:
        results = run_experiments(chosen, reading, cache)
    except ValueError as error:
        raise NotebookError(str(error)) from error

    own, official = chosen.judge(results, preset=chosen.preset), published(chosen)
    lines = [headline(own, official), *findings(own, official)]
    if own.differences:
        lines.insert(1, why_no_verdict(own))
    print(*(f"    {line}" for line in lines), sep="\n")

    draw = errors_figure if chosen.name == "S9" else curves_figure
    title = f"{chosen.name} ({chosen.year}, {chosen.where}). {chosen.text}"
    figure, numbers = draw(title, results)
    save_figure(scratch / "figures", chosen.name, figure, numbers)
    return as_record(own, official, given)
