"""The numbers that go into a thesis: the window, the cap, intervals, and copies."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.stats import mannwhitneyu

import xcs_core as xc
from studies.coverage import coverage
from xcs_core.notebook.show.of_results import scores
from xcs_core.results import bootstrap

from .test_measures import MAZE, SCHEDULE, SPARSE

MAZE4 = xc.load_maze("maze4")
ONE_WAY = xc.Maze(("TTTTT", "T..FT", "TTTTT"))


def test_a_short_run_is_scored_without_its_untrained_start_everywhere():
    schedule = xc.Schedule(problems=500)
    result = xc.run(xc.XCS(), MAZE4, schedule, runs=10)
    halves = [steps[len(steps) // 2 :].mean() for steps in result.test_steps()]
    swept = xc.sweep(xc.XCS(), MAZE4, schedule, runs=10)
    assert result.final_steps().tolist() == halves
    assert swept["final_steps"].tolist() == halves
    assert xc.measures.window_mean(result).tolist() == halves
    assert xc.compare({"": result})["steps"].item() == pytest.approx(3.7, abs=0.1)
    assert scores({"": result})[0]["final steps"] == f"{np.mean(halves):.2f}"
    assert np.nanmean(xc.measures.detours(result)) < 0.5


@pytest.mark.parametrize(("tests", "scored"), [(1, 1), (998, 499), (1400, 500)])
def test_the_window_is_the_later_half_up_to_500(tests, scored):
    schedule = xc.Schedule(problems=0, final_tests=tests)
    result = xc.run(xc.QLearning(), MAZE4, schedule, runs=1)
    assert result.final_steps() == result.test_steps()[0][-scored:].mean()


@pytest.fixture(scope="module")
def cut_off():
    """The cap of one step cuts off the tests that start in the farther of two cells."""
    schedule = xc.Schedule(problems=400, alternate=True)
    return {
        "capped": xc.run(xc.QLearning(), ONE_WAY, schedule.replace(max_steps=1), 5),
        "free": xc.run(xc.QLearning(), ONE_WAY, schedule, 5),
    }


def test_a_mean_with_capped_tests_is_called_a_lower_bound(cut_off):
    tests = cut_off["capped"].to_frame().query("phase == 'test' and problem >= 200")
    share = (tests["start_column"] == 1).mean()
    table = xc.compare(cut_off)
    assert table["capped"].tolist() == pytest.approx([share, 0])
    assert table["note"].tolist() == [f"lower bounds: {share:.0%} capped", ""]
    words = f"at least 1.00 steps to food, with {share:.0%} of tests capped"
    assert words in repr(cut_off["capped"])
    assert "at least" not in repr(cut_off["free"])
    row = scores(cut_off)[0]
    assert [row["final steps"], row["median run"]] == ["≥ 1.00", "≥ 1.00"]
    assert [row["÷ exact optimum"], row["capped"]] == ["≥ 0.67", f"{share:.0%}"]


def test_a_ratio_to_a_capped_baseline_is_an_upper_bound_or_none(cut_off):
    notes = xc.compare(cut_off | {"twin": cut_off["capped"]}, "capped")["note"]
    assert notes["free"].startswith("ratio is an upper bound")
    assert "ratio is no bound" in notes["twin"]


@pytest.mark.parametrize(
    ("top", "bottom", "sign"),
    [
        ("capped", "free", "≥"),
        ("free", "capped", "≤"),
        ("capped", "capped", "≈"),
        ("free", "free", "="),
    ],
)
def test_a_claims_value_says_which_way_the_cap_pulls_it(cut_off, top, bottom, sign):
    judgement = xc.claim("S11").judge({"XCSμ": cut_off[top], "XCS": cut_off[bottom]})
    (sentence,) = judgement.sentences()
    assert sentence.startswith(f"XCSμ / XCS {sign} ")
    assert ("% capped" in sentence) == (sign != "=")


def test_without_an_exact_optimum_the_ratio_is_to_the_lower_bound_and_says_so():
    result = xc.run(xc.QLearning(), MAZE, SCHEDULE, 1)
    row = xc.compare({"": result}).iloc[0]
    assert row["ratio_to"] == "lower bound"
    assert row["ratio"] == result.final_steps()[0] / xc.lower_bound(MAZE)
    assert np.isnan(row["optimum"])


@pytest.mark.parametrize("runs", [10, 30])
def test_on_normal_scores_the_interval_is_about_students(runs):
    values = stats.norm.ppf((np.arange(runs) + 0.5) / runs, loc=10)
    _, low, high = bootstrap.mean_and_interval(values)
    half_width = stats.t.ppf(0.975, runs - 1) * stats.sem(values)
    assert [10 - low, high - 10] == pytest.approx([half_width] * 2, rel=0.06)


def test_an_interval_reaches_towards_a_collapse_and_stays_finite_and_positive():
    mean, low, high = bootstrap.mean_and_interval(np.array([6, 6, 6, 6, 60.0]))
    assert 6 == low < mean < high <= 60
    assert high - mean > mean - low
    assert bootstrap.mean_and_interval(np.full(5, 2.0)) == (2, 2, 2)


def test_the_intervals_cover_real_scores_as_often_as_the_docs_say():
    measured = coverage(samples=200, resamples=500).mean()
    assert measured[[5, 10, 30, 1000]].tolist() == pytest.approx(
        [0.84, 0.87, 0.87, 0.95], abs=0.015
    )


def test_a_run_counts_once():
    def sweep(runs, seed, learner=SPARSE):
        return xc.sweep(learner, MAZE, SCHEDULE, runs=runs, seed=seed)

    few, more = sweep(5, seed=[0, 1]), sweep(7, seed=[1])
    assert xc.compare(pd.concat([few, few])).equals(xc.compare(few))
    joined = pd.concat([few, more])
    assert xc.compare(joined)["runs"].tolist() == [5, 7]
    assert xc.compare(joined.drop(columns="seed"))["runs"].tolist() == [12]
    with pytest.raises(ValueError, match="do not tell the experiments apart"):
        xc.compare(pd.concat([more, sweep(7, [1], xc.QLearning())]))


def test_runs_of_other_experiments_are_never_pooled():
    def sweep(learner, seed, **options):
        return xc.sweep(learner, MAZE, SCHEDULE, runs=5, seed=seed, **options)

    first = sweep(SPARSE, 0)
    assert xc.compare(pd.concat([first, sweep(SPARSE, 1)]))["runs"].item() == 10
    for other in (
        sweep(SPARSE.replace(beta=0.1), 1),
        sweep(SPARSE, 1, last=3),
        first.drop(columns="run_id"),
    ):
        with pytest.raises(ValueError, match="do not tell the experiments apart"):
            xc.compare(pd.concat([first, other]))


def test_a_table_compares_alike_after_a_csv_file_and_finds_a_baseline_from_arange(
    tmp_path,
):
    grid = {"beta": np.arange(0.1, 0.45, 0.1)}
    table = xc.sweep(xc.QLearning(), MAZE, SCHEDULE, grid=grid, runs=5)
    table.to_csv(tmp_path / "sweep.csv")
    read = pd.read_csv(tmp_path / "sweep.csv")
    summary = xc.compare(table, baseline=0.3)
    assert summary.loc[0.3, "ratio"] == 1
    for same in (read, pd.concat([table, read])):
        pd.testing.assert_frame_equal(xc.compare(same, baseline={"beta": 0.3}), summary)


def test_a_baseline_with_one_collapse_gives_finite_intervals_within_the_runs():
    samples = {("a", 0): [6, 6, 6, 60, 60.0], ("b", 0): [7, 7, 7, 7, 90.0]}
    table = xc.compare(table_of(samples), baseline="a")
    assert table["steps_low"].min() == 6
    assert np.isfinite(table[["ratio_low", "ratio_high"]]).all(axis=None)


def test_the_score_stays_within_the_final_tests_and_an_agents_test_counts_all():
    maze = xc.load_maze("woods1", slip=0.5)
    result = xc.run(xc.XCS(), maze, xc.Schedule(problems=1000, final_tests=100), 1)
    expected = result.test_steps()[0][-100:].mean()
    assert result.final_steps() == xc.measures.window_mean(result) == expected

    tested = result.agent().test(problems=1200, max_steps=5)
    frame = tested.to_frame()
    assert tested.final_steps() == frame["steps"].mean()
    assert xc.compare({"": tested})["capped"].item() == frame["capped"].mean() > 0


def test_different_runs_with_equal_scores_all_count():
    one_cell = xc.Maze(("TTTT", "T.FT", "TTTT"))
    schedule = xc.Schedule(problems=400, alternate=True)
    table = xc.sweep(xc.QLearning(), one_cell, schedule, runs=2, seed=[0, 1, 2])
    assert set(table["final_steps"]) == {1}
    assert xc.compare(table.drop(columns="seed"))["runs"].tolist() == [6]


def table_of(samples):
    rows = [
        {
            "learner": learner,
            "slip": slip,
            "run": run,
            "final_steps": steps,
            "optimum": 2 + slip,
        }
        for (learner, slip), values in samples.items()
        for run, steps in enumerate(values)
    ]
    return pd.DataFrame(rows).assign(
        capped=0.0, macroclassifiers=1, lower_bound=lambda each: each["optimum"]
    )


def test_a_sweep_meets_its_baseline_at_the_same_settings_with_holms_correction():
    base, shifts = (
        np.arange(10.0, 16),
        {("a", 0): 0, ("a", 1): 10, ("b", 0): 7, ("b", 1): 12.5, ("c", 0): 0.5},
    )
    table = xc.compare(
        table_of({key: base + shift for key, shift in shifts.items()}), baseline="a"
    )
    assert table["ratio"].tolist() == pytest.approx(
        [1, 1, 19.5 / 12.5, 25 / 22.5, 13 / 12.5]
    )
    middling = mannwhitneyu(base + 2.5, base).pvalue
    apart = 2 / len(list(itertools.combinations(range(12), 6)))
    expected = [
        np.nan,
        np.nan,
        3 * apart,
        2 * middling,
        mannwhitneyu(base + 0.5, base).pvalue,
    ]
    assert table["p_value"].tolist() == pytest.approx(expected, nan_ok=True)
    by_slip = xc.compare(
        table_of({("a", 0): base, ("a", 1): 2 * base}), baseline={"slip": 0}
    )
    assert by_slip.loc[("a", 1), "ratio"] == 2


def test_a_sweeps_table_compares_as_its_results_do_and_a_wrong_one_is_refused():
    learners = {"XCS": SPARSE, "Q": xc.QLearning()}
    table = xc.sweep(learners, MAZE, SCHEDULE, runs=5)
    results = {
        label: xc.run(each, MAZE, SCHEDULE, 5) for label, each in learners.items()
    }
    assert xc.compare(table, "Q").rename_axis("label").equals(xc.compare(results, "Q"))
    assert "p_value" not in xc.compare(table)
    for wrong, baseline, words in (
        (table, "QQ", "Did you mean 'Q'"),
        (table, {"lerner": "Q"}, "Did you mean 'learner'"),
        (table.assign(mine=np.arange(10)), None, "do not tell the experiments apart"),
        (table[["run", "final_steps"]], None, "that sweep gives"),
    ):
        with pytest.raises(ValueError, match=words):
            xc.compare(wrong, baseline)


def test_no_interval_reaches_where_no_run_could():
    """One run of ten collapses, which would stretch the interval below the optimum."""
    steps = [5.0] * 5 + [5.1] * 4 + [40.0]
    runs = {"run": range(10), "final_steps": steps, "capped": 0.0}
    table = pd.DataFrame(runs).assign(optimum=5.0, lower_bound=5.0)
    low, high = xc.compare(table).iloc[0][["ratio_low", "ratio_high"]]
    assert low == 1 < 2 < high <= 8


@pytest.mark.parametrize(("comparisons", "is_noted"), [(6, False), (7, True)])
def test_runs_that_cannot_show_a_difference_say_so(comparisons, is_noted):
    """Five runs against five have a p of 2 / 252 at best, before the correction."""
    rows = [
        {"learner": learner, "run": run, "final_steps": 10 * learner + run + 1.0}
        for learner in range(comparisons + 1)
        for run in range(5)
    ]
    table = pd.DataFrame(rows).assign(capped=0.0, optimum=1.0, lower_bound=1.0)
    notes = xc.compare(table, baseline=0)["note"].tolist()
    note = "too few runs for p to show a difference" * is_noted
    assert notes == ["", *[note] * comparisons]


def test_a_float32_in_the_grid_is_the_number_that_was_typed():
    grid = {"beta": np.array([0.1, 0.3], np.float32)}
    maze, schedule = xc.load_maze("woods1"), xc.Schedule(problems=20)
    table = xc.sweep(xc.QLearning(), maze, schedule, grid=grid, runs=2)
    assert xc.compare(table, baseline=0.3).loc[0.3, "ratio"] == 1
