"""From runs to verdicts."""

import dataclasses
import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import xcs_core as xc
from xcs_core import measures
from xcs_core.notebook.show import of_claims
from xcs_core.replication import CLAIMS
from xcs_core.replication.choices import OPEN_CHOICES
from xcs_core.replication.claims import Judgement
from xcs_core.replication.criteria import BEATS, EQUALS, FAILS, MOST, OPTIMAL, above
from xcs_core.replication.parts import Measure, Part, ratio

BRIEF = {"problems": 150, "final_tests": 40, "max_steps": 20}


def measured(criterion, values):
    return Part("", "It takes {} steps", criterion, [("a", Measure("", None))]).measure(
        [np.array(values, float)], 0
    )


@pytest.mark.parametrize(
    ("criterion", "low", "high", "verdict"),
    [
        (OPTIMAL, 1.0, 1.05, "replicated"),
        (OPTIMAL, 1.05, 1.1, "inconclusive"),
        (OPTIMAL, 1.051, 1.1, "not replicated"),
        (FAILS, 1.25, 2.0, "inconclusive"),
        (FAILS, 1.0, 1.25, "not replicated"),
        (BEATS, 0.9, 1.0, "inconclusive"),
        (BEATS, 1.0, 1.0, "not replicated"),
        (EQUALS, 0.95, 1.05, "replicated"),
        (EQUALS, 0.9, 1.1, "inconclusive"),
        (EQUALS, 0.8, 0.94, "not replicated"),
        (OPTIMAL, np.nan, np.nan, "inconclusive"),
    ],
)
def test_the_whole_interval_decides(criterion, low, high, verdict):
    assert criterion.verdict(low, high) == verdict


def test_four_runs_decide_nothing():
    assert [measured(OPTIMAL, [1] * runs).verdict for runs in (4, 5)] == [
        "inconclusive",
        "replicated",
    ]


def test_a_claim_takes_its_worst_part():
    good, unsure, bad = (
        measured(BEATS, values * 3) for values in ([0, 0.5], [0, 2], [2, 3])
    )

    def verdict(name, *parts):
        return Judgement(xc.claim(name), "lanzi1999", parts, (), 0, 6).verdict

    assert verdict("S12", good) == "replicated"
    assert verdict("S12", good, unsure) == "inconclusive"
    assert verdict("S12", bad, unsure, good) == "not replicated"
    assert verdict("S13", bad) == "not testable"


@pytest.mark.parametrize(
    ("criterion", "value", "distance"),
    [
        (OPTIMAL, 1.05, 0),
        (OPTIMAL, 2.1, math.log(2)),
        (FAILS, 30, 0),
        (FAILS, 1, math.log(1.25)),
        (EQUALS, 0.475, math.log(2)),
        (MOST, 0, math.log(10)),
        (above(0), -1, math.log(2)),
        (above(0), 0.1, 0),
    ],
)
def test_the_distance_counts_only_misses(criterion, value, distance):
    assert measured(criterion, [value] * 10).distance == pytest.approx(distance)


@pytest.mark.parametrize("paired", [False, True])
def test_a_ratios_interval_is_a_little_wider_than_scipys_percentile_one(paired):
    draw = np.random.default_rng(1)
    top = draw.gamma(4, size=30)
    bottom = top + draw.gamma(1, size=30)
    ours = ratio("", BEATS, "a", "a" if paired else "b").measure([top, bottom], seed=0)
    low, high = stats.bootstrap(
        (top, bottom),
        lambda a, b, axis: a.mean(axis) / b.mean(axis),
        paired=paired,
        method="percentile",
        random_state=draw,
    ).confidence_interval
    assert (ours.low, ours.high) == pytest.approx((low, high), rel=0.04)
    assert 1 < (ours.high - ours.low) / (high - low) < 1.25
    assert ours.value == top.mean() / bottom.mean()


def test_windows_count_tests_and_find_where_exploration_stops():
    schedule = xc.Schedule(problems=1300, final_tests=250, max_steps=30)
    result = xc.run(
        xc.XCS.preset("lanzi1998", memory_bits=1), xc.load_maze("maze7"), schedule, 1
    )
    (before,), (m14,) = (
        xc.claim(name).judge({"XCSM with Specify": result}).parts
        for name in ("M9", "M14")
    )
    tests = result.to_frame().query("phase == 'test'")
    exploring = tests.query("problem < 1300").steps
    exploring = exploring.iloc[len(exploring) // 2 :]
    after = tests.query("1300 <= problem < 1400").steps
    assert before.value == pytest.approx(exploring.mean() / (39 / 9))
    assert (m14.capped, m14.to_optimum) == (before.capped, before.to_optimum)
    assert m14.value == pytest.approx(exploring.mean() / after.mean())


@pytest.fixture(scope="module")
def s11():
    return xc.claim("s11").run(runs=5, seed=7, preset="lanzi1999_departure")


def test_a_claim_judges_the_papers_experiment_however_it_was_run(s11):
    learner = xc.XCS.preset(
        "lanzi1999_departure", population_size=400, estimate_noise=True
    )
    own = xc.run(learner, xc.load_maze("woods1", slip=0.5), runs=5, seed=7)
    assert own == s11["XCSμ"]
    judgement = xc.claim("S11").judge(s11 | {"XCSμ": own, "another": own})
    assert (judgement.preset, judgement.differences, judgement.seed) == (
        "lanzi1999_departure",
        (),
        7,
    )
    mu, xcs, q = (s11[label].final_steps() for label in ("XCSμ", "XCS", "Q-learning"))
    assert mu.max() < xcs.mean()
    assert mu.max() < 1.15 * q.mean()
    assert judgement.verdict == "replicated"
    assert (
        judgement.to_frame().value[0]
        == own.final_steps().mean() / s11["XCS"].final_steps().mean()
    )
    assert xc.claim("S11").judge(s11, preset="lanzi1999").verdict == "not applicable"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (
            lambda mu: {"learner": mu.learner.replace(noise_beta=0)},
            "noise_beta is 0.0, not 0.05",
        ),
        (lambda _: {"learner": xc.QLearning()}, "the learner is Q-learning, not XCSμ"),
        (lambda mu: {"maze": mu.maze.with_slip(0.3)}, "slip 0.3, not slip 0.5"),
        (
            lambda mu: {"maze": mu.maze.with_slip(0.5, model="uniform")},
            "uniform slip 0.5, not slip 0.5",
        ),
        (
            lambda _: {"maze": xc.load_maze("maze7", 0.5)},
            "the maze Maze7 is not the paper's Woods1",
        ),
        (
            lambda _: {"schedule": xc.Schedule(problems=10, max_steps=500)},
            "problems is 10, not 6000",
        ),
        (lambda _: {"kind": "continued"}, "the runs are continued, not fresh"),
    ],
)
def test_anything_else_is_measured_and_named_but_gets_no_verdict(s11, change, words):
    judgement = xc.claim("S11").judge(
        s11 | {"XCSμ": replace(s11["XCSμ"], **change(s11["XCSμ"]))}
    )
    assert (judgement.verdict, judgement.differences) == (
        "not applicable",
        (f"XCSμ: {words}",),
    )
    assert len(judgement.parts) == 2
    assert xc.claim("S11").judge(s11).differences == ()


def test_what_is_missing_is_named(s11):
    judgement = xc.claim("S11").judge({label: s11[label] for label in ("XCS", "XCSμ")})
    assert (judgement.differences, len(judgement.parts)) == (
        ("there is no result labelled 'Q-learning'",),
        1,
    )
    assert xc.claim("S10").judge(s11).differences == (
        "XCS: record_steps is 0, not 1000",
    )
    with pytest.raises(ValueError, match="Unknown claim 'S99'"):
        xc.claim("S99")
    with pytest.raises(ValueError, match="Unknown 1999 preset"):
        xc.claim("S11").run(preset="lanzi1998")


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", CLAIMS)
def test_every_part_of_a_claim_is_measured_and_put_into_words(name):
    claim = CLAIMS[name]
    judgement = claim.judge(claim.run(2, 3, **BRIEF))
    assert len(judgement.parts) == len(claim.parts)
    for part in judgement.parts:
        assert f"{part.value:z.2f}" in part.sentence()


def test_a_finding_says_what_was_measured_and_calls_a_notable_bound_one():
    part = measured(OPTIMAL, [1, 1.5])
    assert part.sentence() == "It takes 1.25 steps; optimal is at most 1.05."
    seldom, often = (
        replace(part, bound="≥", capped_shares=(share,)) for share in (0.009, 0.01)
    )
    assert (seldom.in_words, often.in_words) == ("1.25", "at least 1.25")
    assert seldom.shown(2) == "≥ 1.25"
    assert BEATS.in_words == "the claim needs under 1"


def test_a_verdict_stands_beside_the_published_one(s11, monkeypatch):
    shown = []
    monkeypatch.setattr(
        of_claims, "show_with_tables", lambda text, **_: shown.append(text)
    )
    xc.show.verdict(xc.claim("S11"), s11)
    ratio = s11["XCSμ"].final_steps().mean() / s11["Q-learning"].final_steps().mean()
    assert "Published, on 1000 runs: **replicated**." in shown[0]
    assert "Here, on 5, with lanzi1999_departure: **replicated**." in shown[0]
    assert f"XCSμ takes {ratio:.2f} times Q-learning's steps (published: " in shown[0]


def test_a_claim_runs_with_a_readers_changes_and_keeps_its_own():
    changes = {"slip": 0.2, "mutation": "niche", "estimate_noise": False, **BRIEF}
    results = xc.claim("S11").run(1, **changes)
    assert results["XCSμ"].learner == xc.XCS.preset(
        "lanzi1999_v3", population_size=400, mutation="niche", estimate_noise=True
    )
    assert {max(each.maze.slips) for each in results.values()} == {0.2}
    assert {each.schedule for each in results.values()} == {xc.Schedule(**BRIEF)}
    with pytest.raises(TypeError, match="no setting 'mutatoin'"):
        xc.claim("S11").run(1, mutatoin="niche")
    with pytest.raises(TypeError, match="S1 has no parameter 'slip'"):
        xc.claim("S1").run(1, slip=0.3)


def test_measures_of_an_optimal_policy():
    result = xc.run(xc.QLearning(), xc.load_maze("maze4"), runs=1, record_steps=400)
    assert not measures.lacks_optimal_move(result).any()
    assert measures.detours(result) == pytest.approx(0)
    assert measures.move_shares(result, [(1, 5)]).E[0] == 1


STATED_1999 = {
    "beta": 0.2,
    "gamma": 0.71,
    "ga_threshold": 25,
    "crossover_rate": 0.8,
    "mutation_rate": 0.01,
}
STATED_1999 |= {
    "noise_beta": 0.05,
    "accuracy": "exponential",
    "exploration_rate": 1,
    "phi": 0.5,
}
ONE_STEP = {
    "covering": "empty",
    "lambda_returns": False,
    "untried_action_rate": 0,
    "write_on_change": False,
}


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("lanzi1999_v3", STATED_1999 | ONE_STEP),
        ("lanzi1999_v2", STATED_1999 | ONE_STEP),
        (
            "lanzi1999_departure_v2",
            STATED_1999 | ONE_STEP | {"covering": "all_actions", "phi": 0},
        ),
        ("lanzi1998", ONE_STEP | {"exploration_rate": 0.3}),
        ("lanzi1998_departure", {"exploration_rate": 0.3}),
    ],
)
def test_a_preset_keeps_what_its_paper_states(name, kept):
    preset = vars(xc.XCS.preset(name))
    assert preset == preset | kept | {"population_size": 1600, "register": "rules"}


@pytest.mark.parametrize("name", ["S1", "M1"])
def test_a_papers_preset_is_one_of_its_readings(name):
    claim = xc.claim(name)
    preset = vars(xc.XCS.preset(claim.preset))
    for choice, readings in OPEN_CHOICES[claim.year].items():
        assert preset[choice] in readings


def test_results_from_different_seeds_get_no_verdict(s11):
    usual = s11["XCS"]
    other = xc.run(usual.learner, usual.maze, usual.schedule, 5, seed=8)
    judgement = xc.claim("S11").judge(s11 | {"XCS": other})
    assert (judgement.verdict, judgement.differences) == (
        "not applicable",
        ("the results have the seeds [7, 8]",),
    )


def test_a_plain_learner_with_the_papers_settings_gets_no_verdict(s11):
    disguised = dataclasses.replace(s11["XCS"], implementation="PlainXCS")
    assert xc.claim("S11").judge(s11 | {"XCS": disguised}).verdict == "not applicable"


@pytest.mark.parametrize("preset", [None, "lanzi1999", "lanzi1999_departure_v2"])
def test_a_claim_runs_todays_preset_and_judges_every_released_one(preset):
    claim = xc.claim("S9")
    judgement = claim.judge(claim.run(runs=1, preset=preset))
    assert (judgement.preset, judgement.differences) == (preset or "lanzi1999_v3", ())


def test_the_split_of_a_rules_error_by_hand():
    # Eastwards pays 1000 half of the time, and else bumps and pays 0.71 × its value.
    maze = xc.Maze(("TTTT", "T.FT", "TTTT")).with_slip(0.5)
    value = 500 / (1 - 0.5 * 0.71)
    noise = (1000 - 0.71 * value) / 2
    rule = {"condition": "#" * 16, "action": "E", "experience": 41}
    rules = [
        rule | {"prediction": 400, "error": 100, "noise": 50, "numerosity": 3},
        rule | {"condition": "1" + "#" * 15, "prediction": 800, "error": 20},
        rule | {"action": "N", "experience": 40, "error": 900},
    ]
    learner = xc.XCS(covering="empty", update_in_tests=False)
    schedule = xc.Schedule(problems=0, final_tests=1)
    result = xc.run(learner, maze, schedule, 1, rules=rules)
    (errors,) = xc.claim("S19").judge({"XCS after 1000 problems": result}).parts
    (estimate,) = xc.claim("S20").judge({"XCSμ": result}).parts
    assert errors.value == pytest.approx(320 / (3 * (value - 400) + noise))
    assert estimate.value == pytest.approx(150 / 4 / noise)


@pytest.mark.slow
def test_blind_parents_are_known_by_their_code_and_not_by_their_name():
    class Mine(xc.CompiledXCS):
        def select(self, action_set):
            return self.roulette(action_set, action_set.numerosity)

    class BlindParents(xc.CompiledXCS):
        def select(self, action_set):
            return self.roulette(action_set, action_set.fitness)

    maze = xc.load_maze("maze4", slip=0.5)
    settings = xc.XCS.preset("lanzi1999_v3", estimate_noise=True)
    yardstick = {"Q-learning": xc.run(xc.QLearning(), maze, runs=1)}

    def differences(learner):
        results = yardstick | {"XCSμ, blind parents": xc.run(learner, maze, runs=1)}
        return xc.claim("S18").judge(results).differences

    assert differences(Mine(settings)) == ()
    assert "not written as BlindParents" in differences(BlindParents(settings))[0]


@pytest.mark.parametrize("name", ["lanzi1999_v3", "lanzi1998", "lanzi1998_departure"])
def test_a_papers_preset_names_its_schedule_too(name):
    tests = 2500 if "1998" in name else 0
    assert xc.Schedule.preset(name, problems=7) == xc.Schedule(
        problems=7, max_steps=500, final_tests=tests
    )
