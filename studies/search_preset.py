"""Search a paper's open choices for the reading closest to it.

    python -m studies.search_preset YEAR

For 1998 the search first climbs: it changes one choice at a time, and keeps a change
that brings it nearer. The finalists then meet on 200 runs. A search that is stopped
goes on from studies/journals/. It writes every reading that it judges to
studies/results/search_YEAR.csv. docs/choices.md has the method.
"""

import argparse
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, repeat
from math import inf
from pathlib import Path
from typing import Any

import pandas as pd
from joblib import Memory

from xcs_core import XCS, Result, claim
from xcs_core.mazes import DistantFoodWarning
from xcs_core.replication.choices import OPEN_CHOICES, SOURCES
from xcs_core.replication.readings import Reading
from xcs_core.runs.acting import run_job
from xcs_core.runs.jobs import Job

Choices = dict[str, Any]

HERE = Path(__file__).parent
BASES = {1999: "lanzi1999_v2", 1998: "lanzi1998"}
# The best of about 90 readings in a first trial, on seeds from 5000 up.
ROOMY: Choices = {
    "population_counts": "distinct",
    "child_experience": 0,
    "child_start": "parents",
    "ga_clock": "all_steps",
    "wildcards": 0.05,
    "noise_start": "least_error",
    "inherited_noise": 0.25,
}
# What did best at S7 and S8, which it left open, in trials on seeds from 1000 up.
SOURCED: Choices = ROOMY | {
    "child_start": "population",
    "ga_clock": "learning_steps",
    "deletion_experience": 5,
    "initial_prediction": 10.0,
}
LIKE_1999: Choices = {
    name: value
    for name, value in vars(XCS.preset(BASES[1999], **ROOMY)).items()
    if name in OPEN_CHOICES[1998]
} | {"internal_action_wildcards": 0.3, "specify_in_tests": True}
FINALISTS: dict[int, list[Choices]] = {1999: [SOURCED, ROOMY], 1998: [{}]}
STARTS = {1999: [], 1998: [{"population_counts": "distinct"}, LIKE_1999]}
# In the order of judging. A climb leaves out the claims after the bar. M6 is slow, and
# lanzi1998 meets it, so leaving it out can only favour a challenger.
CLAIMS = {
    1999: "S8 S2 S11 S3 S1 S12 S7 | S6 S9 S10 S5 S4 S15",
    1998: "M13 M3 M4 M5 M7 M2 M8 M11 M12 M14 | M9 M10 M1",
}
# The mazes from the cheapest up, and the runs that a climb makes in each.
RUNS = {"Woods1": 60, "Maze4": 16, "Woods101": 10, "Woods102": 4, "Maze7": 8}
CLIMB_SEED, FINAL_SEED, FINAL_RUNS = 1000, 4000, 200
CHANCE = {1999: 0.002, 1998: 0.2}  # a smaller difference in distance is no evidence


@lru_cache(maxsize=12)
def _run(learner: Any, maze: Any, schedule: Any, *more: int) -> Result:
    seed, record_steps, runs = more
    return run_job(Job(learner, maze, schedule, seed, record_steps), runs)


@Memory(HERE / "journals", verbose=0).cache  # type: ignore[untyped-decorator]
def measured(
    name: str, number: int, choices: Choices, seed: int, runs: int
) -> tuple[float, float, float]:
    """A part's value, its distance, and its mean distance over the bootstrap."""
    reading = Reading(BASES[claim(name).year], seed, changes=choices)
    part = claim(name).parts[number]
    values = []
    for label, measure in part.samples:
        job = reading.job(claim(name).experiments[label])
        result = _run(job.learner, job.maze, job.schedule, seed, job.record_steps, runs)
        values.append(measure.of(result))
    found = part.measure(values, seed)
    likely = part.criterion.distance(found.draws, runs)
    return found.value, found.distance, float(pd.Series(likely).fillna(0).mean())


@dataclass
class Search:
    year: int
    rows: list[Choices] = field(default_factory=list)

    def parts(self, is_final: bool) -> Iterator[tuple[str, int, int]]:
        """Each part's claim and number, and its runs."""
        climbed, others = CLAIMS[self.year].split("|")
        for maze, runs in RUNS.items():
            for name in (climbed + others * is_final).split():
                for number, part in enumerate(claim(name).parts):
                    label, _ = part.samples[0]
                    if claim(name).experiments[label].maze.name == maze:
                        yield name, number, FINAL_RUNS if is_final else runs

    def settings(self, choices: Choices) -> Choices:
        learner = XCS.preset(BASES[self.year], **choices)
        return {name: getattr(learner, name) for name in OPEN_CHOICES[self.year]}

    def judge(
        self, choices: Choices, seed: int, limits: Iterable[float] = ()
    ) -> list[float]:
        """The running sum of its parts' distances, or nothing once past a limit.

        A climb has few runs, so it takes the mean over the bootstrap, which also sees
        a narrow margin.
        """
        is_final = seed == FINAL_SEED
        row = {"seed": seed, **self.settings(choices), "distance": 0.0}
        self.rows.append(row)
        sums: list[float] = []
        parts = zip(self.parts(is_final), chain(limits, repeat(inf)), strict=False)
        for (name, number, runs), limit in parts:
            value, distance, likely = measured(name, number, choices, seed, runs)
            row[f"{name}.{number + 1}"] = value
            row["distance"] += distance if is_final else likely
            sums.append(row["distance"])
            row["behind"] = sums[-1] > limit
            if row["behind"]:
                break
        self.save()
        return [] if row["behind"] else sums

    def climb(self, start: Choices, seed: int) -> tuple[float, Choices]:
        """Try every other word, and the next number on either side, of each choice."""
        chance = CHANCE[self.year]
        leader = self.settings(start)
        best = self.judge(leader, seed)
        for name, readings in OPEN_CHOICES[self.year].items():
            here = readings.index(leader[name])
            for place, reading in enumerate(readings):
                if place != here and (type(reading) is str or abs(place - here) == 1):
                    entrant = leader | {name: reading}
                    sums = self.judge(entrant, seed, [each + chance for each in best])
                    if sums and sums[-1] < best[-1] - chance:
                        leader, best = entrant, sums
        return best[-1], leader

    def final(self, leader: Choices, *others: Choices) -> Choices:
        """Another must be clearly nearer, and a sourced choice not clearly further."""
        chance = CHANCE[self.year]
        best = self.judge(leader, FINAL_SEED)
        for entrant in others:
            if sums := self.judge(entrant, FINAL_SEED, repeat(best[-1] - chance)):
                leader, best = entrant, sums
        for name, (sourced, _) in SOURCES.items():
            if self.year == 1999 and self.settings(leader)[name] != sourced:
                entrant = leader | {name: sourced}
                if self.judge(entrant, FINAL_SEED, repeat(best[-1] + chance)):
                    leader = entrant
        return self.settings(leader)

    def save(self) -> None:
        path = HERE / "results" / f"search_{self.year}.csv"
        pd.DataFrame(self.rows).to_csv(path, index=False, float_format="%.4g")


def main() -> None:
    parser = argparse.ArgumentParser(description="Search a paper's open choices.")
    parser.add_argument("year", type=int, choices=BASES)
    search = Search(parser.parse_args().year)
    warnings.simplefilter("ignore", DistantFoodWarning)
    starts = enumerate(STARTS[search.year], CLIMB_SEED)
    climbs = [search.climb(start, seed) for seed, start in starts]
    leaders = [leader for _, leader in sorted(climbs, key=lambda climb: climb[0])]
    print(search.final(*FINALISTS[search.year], *leaders[:1]))


if __name__ == "__main__":
    main()
