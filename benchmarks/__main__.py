"""Print every figure in docs/speed.md. Run it on an idle machine."""

import os
import subprocess
import sys
import time
import tracemalloc
from importlib.util import find_spec
from tempfile import TemporaryDirectory
from typing import Any

import xcs_core as xc
from xcs_core.settings import learner_name

from .timing import combined, time_ours

MAZE4, XCSLIB, SCHEDULE = (
    xc.load_maze("maze4"),
    xc.XCS.preset("xcslib"),
    xc.Schedule.preset("xcslib"),
)
# Spelled out, so that this workload stays the same whatever becomes of the presets.
COLLAPSING = xc.XCS(
    accuracy="exponential",
    covering="empty",
    phi=0.5,
    phi_compares="best",
    child_start="quartered",
    child_experience=0,
    mutation="free",
    action_mutation="whole",
    ga_subsumption=False,
    inherited_noise=0.25,
)
FIRST_RESULT = "import xcs_core as xc; xc.run(xc.XCS(), xc.load_maze('woods1'), xc.Schedule(problems=200), runs=2)"


def report(label: str, figure: object) -> None:
    print(f"  {label:<48}{figure}", flush=True)


def beside_the_peer() -> None:
    """Deterministic Maze4, the xcslib preset"""
    if not find_spec("xcsf"):
        report("xcs-core", time_ours(XCSLIB, MAZE4, SCHEDULE, 20))
        report("xcsf", "not installed; `make benchmark` installs it")
        return
    from .peer import time_xcsf

    rounds = [
        (time_ours(XCSLIB, MAZE4, SCHEDULE, 20, seed), time_xcsf(MAZE4, SCHEDULE, seed))
        for seed in (1, 2, 3)
    ]
    ours, peer = (combined(timings) for timings in zip(*rounds, strict=True))
    report("xcs-core", ours)
    report("xcsf", peer)
    report("ratio", f"{peer.microseconds / ours.microseconds:7.0f}")


def harder_workloads() -> None:
    """The papers' experiments"""
    for label, noise in (("collapsed XCS", False), ("XCSμ", True)):
        learner = COLLAPSING.replace(estimate_noise=noise)
        report(
            f"Maze4, slip 0.5, {label}",
            time_ours(learner, MAZE4.with_slip(0.5), xc.Schedule(), 4),
        )
    woods102, schedule = (
        xc.load_maze("woods102"),
        xc.Schedule.preset("lanzi1998", problems=15_000),
    )
    for preset, bits in (
        ("lanzi1998", 2),
        ("lanzi1998", 8),
        ("lanzi1998_departure", 2),
    ):
        learner = xc.XCS.preset(preset, specify=True, memory_bits=bits)
        report(
            f"Woods102, {learner_name(learner)}",
            time_ours(learner, woods102, schedule, 4),
        )


class Restated(xc.CompiledXCS):
    def update_prediction(
        self, rule: Any, payoff: float, rate: float, action_set: Any
    ) -> None:
        rule.prediction += rate * (payoff - rule.prediction)

    def update_error(
        self, rule: Any, payoff: float, rate: float, action_set: Any
    ) -> None:
        miss = abs(payoff - rule.prediction) - rule.noise
        rule.error += rate * (
            (miss if miss >= 0 else self.settings.error_threshold) - rule.error
        )


class Edited(Restated):
    def update_prediction(
        self, rule: Any, payoff: float, rate: float, action_set: Any
    ) -> None:
        rule.prediction += 0.5 * rate * (payoff - rule.prediction)


def a_compiled_variant() -> None:
    """A CompiledXCS that restates the engine's two updates"""
    for label, variant in (
        ("the first variant", Restated()),
        ("an edited one", Edited()),
    ):
        report(
            f"{label}: compiling",
            f"{time_ours(variant, MAZE4, xc.Schedule(problems=9), 1).seconds:7.1f} s",
        )
    icy = (
        COLLAPSING.replace(estimate_noise=True),
        MAZE4.with_slip(0.5),
        xc.Schedule(),
        4,
    )
    for label, (learner, *task) in {
        "Maze4": (XCSLIB, MAZE4, SCHEDULE, 20),
        "Maze4, slip 0.5, XCSμ": icy,
    }.items():
        report(label, beside_its_restatement(learner, *task))


def beside_its_restatement(learner: Any, *task: Any) -> str:
    engine, variant = time_ours(learner, *task), time_ours(Restated(learner), *task)
    same = (
        xc.run(learner, *task)
        .to_frame()
        .equals(xc.run(Restated(learner), *task).to_frame())
    )
    return f"{variant.seconds / engine.seconds:7.2f} × the time; {'the same' if same else 'OTHER'} bits"


def the_plain_one() -> None:
    """PlainXCS, on the first workload with a tenth of the problems"""
    schedule = SCHEDULE.replace(problems=SCHEDULE.problems // 10)
    plain, engine = (
        time_ours(xc.PlainXCS(XCSLIB), MAZE4, schedule, 1),
        time_ours(XCSLIB, MAZE4, schedule, 50),
    )
    report("PlainXCS", plain)
    report("ratio to the engine", f"{plain.microseconds / engine.microseconds:7.0f}")


def scaling() -> None:
    """Ten times the work"""
    base = time_ours(XCSLIB, MAZE4, SCHEDULE, 10)
    larger = time_ours(XCSLIB.replace(population_size=16_000), MAZE4, SCHEDULE, 5)
    report(
        "population: time per step", f"{larger.microseconds / base.microseconds:7.1f} ×"
    )
    longer = SCHEDULE.replace(problems=10 * SCHEDULE.problems)
    report(
        "problems: time",
        f"{time_ours(XCSLIB, MAZE4, longer, 10).seconds / base.seconds:7.1f} ×",
    )
    report(
        "runs: time",
        f"{time_ours(XCSLIB, MAZE4, SCHEDULE, 100).seconds / base.seconds:7.1f} ×",
    )
    extra_bytes = _peak_bytes(longer) - _peak_bytes(SCHEDULE)
    report(
        "peak memory per added problem",
        f"{extra_bytes / (4 * 9 * SCHEDULE.problems):7.1f} bytes",
    )


def cores_and_start() -> None:
    """Wall-clock time"""
    seconds = {1: 0.0, 2: 0.0}
    for n_jobs in (1, 2) * 3:
        started = time.perf_counter()
        xc.run(XCSLIB, MAZE4, SCHEDULE, runs=30, n_jobs=n_jobs, progress=False)
        seconds[n_jobs] += time.perf_counter() - started
    report("two cores against one", f"{seconds[1] / seconds[2]:7.2f} ×")
    with TemporaryDirectory() as empty:
        for label in ("first result, with compilation", "first result, ever after"):
            started = time.perf_counter()
            subprocess.run(
                [sys.executable, "-c", FIRST_RESULT],
                env=os.environ | {"NUMBA_CACHE_DIR": empty},
                check=True,
            )
            report(label, f"{time.perf_counter() - started:7.1f} s")


def _peak_bytes(schedule: xc.Schedule) -> int:
    tracemalloc.start()
    xc.run(XCSLIB, MAZE4, schedule, runs=4, n_jobs=1, progress=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


if __name__ == "__main__":
    time_ours(XCSLIB, MAZE4, SCHEDULE, 1)
    for section in (
        beside_the_peer,
        harder_workloads,
        a_compiled_variant,
        the_plain_one,
        scaling,
        cores_and_start,
    ):
        print(section.__doc__)
        section()
