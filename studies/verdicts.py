"""Make the runs behind the published verdicts, and store their scores.

    python -m studies.verdicts [NAME ...]

All of them take about an hour on two cores. A command that is stopped goes on from
studies/journals/.
"""

import argparse
import warnings
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Memory, Parallel, delayed

from xcs_core.files import DATA
from xcs_core.replication import CLAIMS
from xcs_core.replication.parts import Measure
from xcs_core.replication.probes import engine_fingerprints
from xcs_core.replication.published import column
from xcs_core.replication.readings import PRESETS, PUBLISHED_RUNS, Reading
from xcs_core.results.bootstrap import Floats
from xcs_core.runs.acting import run_job
from xcs_core.runs.checking import runner_of
from xcs_core.runs.jobs import Job
from xcs_core.runs.keeping import experiment_id

COPIES = "copies"
READINGS = {
    **{preset: Reading(preset, runs=PUBLISHED_RUNS) for preset in PRESETS.values()},
    COPIES: Reading(PRESETS[1999], runs=200, changes={"population_counts": COPIES}),
}
BATCH = 25
Experiment = tuple[Job, dict[str, Measure]]  # with the measure for each of its columns


def experiments(name: str) -> dict[str, Experiment]:
    """Claims that have an experiment in common share its runs."""
    reading = READINGS[name]
    jobs: dict[str, Job] = {}
    columns: dict[str, dict[str, Measure]] = defaultdict(dict)
    for claim in CLAIMS.values():
        if claim.preset != reading.preset or (name == COPIES and not claim.is_fitted):
            continue
        for part in claim.parts:
            first, _ = part.samples[0]
            wanted = [(first, part.window.to_optimum), (first, part.window.capped)]
            wanted += part.samples
            wanted += [(at, of.window.capped) for at, of in part.samples if of.window]
            for label, measure in wanted:
                job = reading.job(claim.experiments[label])
                key = f"{experiment_id(replace(job, variant=None))} {job.variant}"
                if job.record_steps >= jobs.get(key, job).record_steps:
                    jobs[key] = job
                columns[key][column(claim, label, measure)] = measure
    return {key: (jobs[key], columns[key]) for key in jobs}


def scores(name: str, key: str, runs: range) -> dict[str, Floats]:
    """Run k depends on k alone, so that the runs can be made in batches."""
    warnings.simplefilter("ignore")
    job, columns = experiments(name)[key]
    logs = tuple(map(runner_of(job).simulate, runs))
    brief = replace(job, schedule=job.schedule.replace(problems=1, final_tests=0))
    result = replace(run_job(brief, 1), schedule=job.schedule, _logs=logs)
    values = {measure: measure.of(result) for measure in set(columns.values())}
    return {heading: values[measure] for heading, measure in columns.items()}


def store(name: str) -> None:
    journal = Path(__file__).parent / "journals" / engine_fingerprints()["mazes"]
    batch = delayed(Memory(journal, verbose=0).cache(scores))
    starts = range(0, READINGS[name].runs, BATCH)
    table = {}
    for key, (_, columns) in experiments(name).items():
        print(*list(columns)[:1], flush=True)
        found = Parallel(-1)(batch(name, key, range(k, k + BATCH)) for k in starts)
        for heading in columns:
            table[heading] = np.concatenate([each[heading] for each in found])
    path = DATA / f"runs_{name}.csv"
    pd.DataFrame(table).to_csv(
        path, index_label="run", float_format="%.7g", lineterminator="\n"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Make the published runs.")
    parser.add_argument("names", nargs="*", help=f"default: {', '.join(READINGS)}")
    for each in parser.parse_args().names or READINGS:
        store(each)
