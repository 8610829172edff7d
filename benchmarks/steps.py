"""What a step of learning costs, and how that grows."""

import os
import subprocess
import sys
import time
import tracemalloc
from importlib.util import find_spec
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import xcs_core as xc

from .reals import cartpole, real_multiplexer
from .tasks import frozen_lake, multiplexer
from .timing import combined, report, time_ours
from .waits import FIRST_RESULT

MAZE4 = xc.load_maze("maze4")
ICY_MAZE4 = MAZE4.with_slip(0.5)
XCSLIB = xc.XCS.preset("xcslib")
SCHEDULE = xc.Schedule.preset("xcslib")
COLLAPSING = xc.XCS.preset("lanzi1999_v3")
WITH_MU = COLLAPSING.replace(estimate_noise=True)


def beside_the_peer() -> None:
    """Deterministic Maze4, the xcslib preset"""
    if not find_spec("xcsf"):
        report("xcs-core", time_ours(XCSLIB, MAZE4, SCHEDULE, 20))
        report("xcsf", "not installed; `make benchmark` installs it")
        return
    from .peer import time_xcsf

    our_rounds = []
    peer_rounds = []
    for seed in (1, 2, 3):
        our_rounds.append(time_ours(XCSLIB, MAZE4, SCHEDULE, 20, seed))
        peer_rounds.append(time_xcsf(MAZE4, SCHEDULE, seed))
    ours = combined(our_rounds)
    peer = combined(peer_rounds)
    report("xcs-core", ours)
    report("xcsf", peer)
    report("ratio", f"{peer.microseconds / ours.microseconds:7.0f}")


def harder_workloads() -> None:
    """The papers' mazes"""
    for label, learner in (("XCS", COLLAPSING), ("XCSμ", WITH_MU)):
        timing = time_ours(learner, ICY_MAZE4, xc.Schedule(), 4)
        report(f"Maze4, slip 0.5, {label}", timing)
    woods102 = xc.load_maze("woods102")
    schedule = xc.Schedule.preset("lanzi1998", problems=15_000)
    for preset, bits in (
        ("lanzi1998", 2),
        ("lanzi1998", 8),
        ("lanzi1998_departure", 2),
    ):
        learner = xc.XCS.preset(preset, specify=True, memory_bits=bits)
        timing = time_ours(learner, woods102, schedule, 4)
        report(f"Woods102, {learner._name}", timing)
    timing = time_ours(xc.XCS.preset("xcsm_lambda"), woods102, schedule, 4)
    report("Woods102, the preset xcsm_lambda", timing)


class Restated(xc.CompiledXCS):
    def update_prediction(
        self, rule: Any, payoff: float, rate: float, action_set: Any
    ) -> None:
        rule.prediction += rate * (payoff - rule.prediction)

    def update_error(
        self, rule: Any, payoff: float, rate: float, action_set: Any
    ) -> None:
        miss = abs(payoff - rule.prediction) - rule.noise
        target = miss if miss >= 0 else self.settings.error_threshold
        rule.error += rate * (target - rule.error)


class Edited(Restated):
    def update_prediction(
        self, rule: Any, payoff: float, rate: float, action_set: Any
    ) -> None:
        rule.prediction += 0.5 * rate * (payoff - rule.prediction)


def a_compiled_variant() -> None:
    """A CompiledXCS that restates the engine's two updates"""
    variants = {"the first variant": Restated(), "an edited one": Edited()}
    for label, variant in variants.items():
        timing = time_ours(variant, MAZE4, xc.Schedule(problems=9), 1)
        report(f"{label}: compiling", f"{timing.seconds:7.1f} s")
    report("Maze4", _beside_its_restatement(XCSLIB, MAZE4, SCHEDULE, 20))
    icy = _beside_its_restatement(WITH_MU, ICY_MAZE4, xc.Schedule(), 4)
    report("Maze4, slip 0.5, XCSμ", icy)


def _beside_its_restatement(learner: xc.XCS, *task: Any) -> str:
    variant = Restated(learner)
    ratio = time_ours(variant, *task).seconds / time_ours(learner, *task).seconds
    expected = xc.run(learner, *task).to_frame()
    found = xc.run(variant, *task).to_frame()
    bits = "the same" if found.equals(expected) else "OTHER"
    return f"{ratio:7.2f} × the time; {bits} bits"


def the_plain_one() -> None:
    """PlainXCS, on the first workload with a tenth of the problems"""
    schedule = SCHEDULE.replace(problems=SCHEDULE.problems // 10)
    plain = time_ours(xc.PlainXCS(XCSLIB), MAZE4, schedule, 1)
    engine = time_ours(XCSLIB, MAZE4, schedule, 50)
    report("PlainXCS", plain)
    report("ratio to the engine", f"{plain.microseconds / engine.microseconds:7.0f}")


def scaling() -> None:
    """Ten times the work"""
    longer = SCHEDULE.replace(problems=10 * SCHEDULE.problems)
    workloads = (
        (XCSLIB, MAZE4, SCHEDULE, 10),
        (XCSLIB.replace(population_size=16_000), MAZE4, SCHEDULE, 5),
        (XCSLIB, MAZE4, longer, 10),
        (XCSLIB, MAZE4, SCHEDULE, 100),
    )
    # By turns, since the first is so short that a busy moment would skew every ratio.
    rounds = [[time_ours(*each) for each in workloads] for _ in range(5)]
    base, more_rules, more_problems, more_runs = (
        combined(list(timings)) for timings in zip(*rounds, strict=True)
    )
    per_step = more_rules.microseconds / base.microseconds
    report("population: time per step", f"{per_step:7.1f} ×")
    report("problems: time", f"{more_problems.seconds / base.seconds:7.1f} ×")
    report("runs: time", f"{more_runs.seconds / base.seconds:7.1f} ×")
    added_bytes = _peak_bytes_per_run(longer) - _peak_bytes_per_run(SCHEDULE)
    per_problem = added_bytes / (longer.problems - SCHEDULE.problems)
    report("peak memory per added problem", f"{per_problem:7.1f} bytes")


def cores_and_start() -> None:
    """Wall-clock time"""
    seconds = {1: 0.0, 2: 0.0}
    for n_jobs in (1, 2) * 3:
        started = time.perf_counter()
        xc.run(XCSLIB, MAZE4, SCHEDULE, runs=30, n_jobs=n_jobs, progress=False)
        seconds[n_jobs] += time.perf_counter() - started
    report("two cores against one", f"{seconds[1] / seconds[2]:7.2f} ×")
    with TemporaryDirectory() as cache:
        report("first result, with compilation", f"{_time_first_result(cache):7.1f} s")
        ever_after = median(_time_first_result(cache) for _ in range(5))
        report("first result, ever after", f"{ever_after:7.1f} s")


def _time_first_result(compile_cache: str) -> float:
    environment = os.environ | {"NUMBA_CACHE_DIR": compile_cache}
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", FIRST_RESULT], env=environment, check=True)
    return time.perf_counter() - started


def _peak_bytes_per_run(schedule: xc.Schedule, runs: int = 4) -> float:
    tracemalloc.start()
    xc.run(XCSLIB, MAZE4, schedule, runs, n_jobs=1, progress=False)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / runs


def report_all() -> None:
    time_ours(XCSLIB, MAZE4, SCHEDULE, 1)  # so that no figure includes compiling
    for section in (
        beside_the_peer,
        harder_workloads,
        a_compiled_variant,
        the_plain_one,
        multiplexer,
        real_multiplexer,
        cartpole,
        frozen_lake,
        scaling,
        cores_and_start,
    ):
        print(section.__doc__)
        section()
