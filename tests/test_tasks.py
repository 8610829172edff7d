"""The engine in Gymnasium environments, against known answers."""

import itertools
import subprocess
import sys
import traceback

import gymnasium
import joblib
import numpy as np
import pandas as pd
import pytest
from gymnasium import spaces
from hypothesis import given, settings, strategies as st
from matplotlib import pyplot
from scipy.stats import mannwhitneyu

import xcs_core as xc
from xcs_core.settings import LEARNER_PRESETS

from .test_invariants import SEEDED, learners
from .test_plain_rewards import Echo, Ledge

SHORT = xc.Schedule(problems=200, max_steps=30)
LAKE = gymnasium.make("FrozenLake-v1")


def once(learner, task, schedule=SHORT, **options):
    return xc.run(learner, task, schedule, 1, **options)


class Chain(gymnasium.Env):
    """Whatever is done, step k pays `rewards[k]`, and the last ends the problem."""

    def __init__(self, rewards=(1,), truncates=False, actions=2, first=0):
        self.rewards = rewards
        self.truncates = truncates
        self.observation_space = spaces.Discrete(len(rewards) + 1)
        self.action_space = spaces.Discrete(actions, start=first)

    def reset(self, *, seed=None, options=None):
        self.cell = 0
        return 0, {}

    def step(self, action):
        assert action in self.action_space
        self.cell += 1
        is_last = self.cell == len(self.rewards)
        ends = is_last and not self.truncates, is_last and self.truncates
        return self.cell, self.rewards[self.cell - 1], *ends, {}


class Multiplexer(gymnasium.Env):
    observation_space = spaces.MultiBinary(6)
    action_space = spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.bits = self.np_random.integers(2, size=6)
        return self.bits, {}

    def step(self, action):
        answer = self.bits[2 + 2 * self.bits[0] + self.bits[1]]
        return self.bits, action == answer, True, False, {}


class Cautious(xc.CompiledXCS):
    def update_prediction(self, rule, payoff, rate, action_set):
        rule.prediction += rate * (payoff - rule.prediction)


TABLE = xc.XCS(wildcards=0, ga_threshold=10**9, gamma=0.5, beta=0.5)
EVERY_KIND = {
    "XCS": TABLE,
    "λ-returns": TABLE.replace(lambda_returns=True, return_horizon=2),
    "CompiledXCS": Cautious(TABLE),
    "Q-learning": xc.QLearning(gamma=0.5, beta=0.5),
}


@pytest.mark.parametrize("learner", EVERY_KIND.values(), ids=EVERY_KIND)
def test_every_step_is_paid_its_reward_whatever_its_sign(learner):
    """−8; then 2 + 0.5 × −8; then −4 + 0.5 × −2."""
    result = once(learner, xc.Task(Chain([-4, 2, -8]), reward_unit=2))
    values = [result.agent().predictions(cell)["prediction"] for cell in range(3)]
    assert np.ravel(values) == pytest.approx([-5, -5, -2, -2, -8, -8])
    assert result.final_returns() == -10
    assert result.to_frame()["system_error"].iloc[-1] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("learner", EVERY_KIND.values(), ids=EVERY_KIND)
@pytest.mark.parametrize("by", ["the environment", "max_steps"])
def test_a_truncated_step_is_paid_the_discounted_prediction_too(learner, by):
    """The step pays 1 and leads to a cell worth −6, so it is worth 1 − 3."""
    chain = Chain([1], truncates=True) if by == "the environment" else Chain([1, 5, 5])
    ahead = f"{1:0{xc.Task(chain).input_bits}b}"
    rules = [{"condition": ahead, "action": move, "prediction": -6} for move in (0, 1)]
    schedule = SHORT.replace(max_steps=1 if by == "max_steps" else 9)
    result = once(learner, chain, schedule, rules=rules)
    assert result.agent().predictions(0)["prediction"].tolist() == pytest.approx(
        [-2] * 2
    )
    assert result.to_frame()["capped"].all()


def test_the_system_error_is_the_mean_miss_of_a_problems_steps():
    """From a table of zeros the two steps miss by 3 and 1."""
    one_test = xc.Schedule(problems=0, final_tests=1)
    for learner in (xc.QLearning(), TABLE.replace(initial_prediction=0)):
        frame = once(learner, Chain([3, -1]), one_test).to_frame()
        assert frame[["return", "system_error"]].to_numpy().tolist() == [[2, 2]]


@pytest.mark.parametrize("preset", LEARNER_PRESETS)
def test_every_preset_learns_a_task(preset):
    schedule = xc.Schedule(problems=3000, final_tests=100)
    assert once(xc.XCS.preset(preset), Echo(0, 1), schedule).final_returns() > 0.9


@settings(SEEDED, max_examples=80)
@given(learners(), st.sampled_from([2, 3, 6, 9, 60]), st.integers(-3, 3))
def test_any_settings_keep_to_the_tasks_actions(learner, actions, first):
    learner = learner.replace(phi=0, covering="empty")
    result = once(learner, Chain([1, -2, 0.5], actions=actions, first=first))
    rules = result.population()
    assert rules["action"].isin(range(first, first + actions)).all()
    assert np.isfinite(rules[["prediction", "error", "fitness"]]).all(axis=None)


def test_memory_carries_a_cue_to_the_next_step():
    class Recall(Echo):
        def reset(self, *, seed=None, options=None):
            self.is_blank = False
            return [super().reset(seed=seed)[0][0], 0], {}

        def step(self, action):
            if self.is_blank:
                return super().step(action)
            self.is_blank = True
            return [1, 1], 0, False, False, {}

    schedule = xc.Schedule(problems=6000, final_tests=200)
    xcsm = xc.XCS.preset("xcsm_lambda")
    assert once(xcsm, Recall(0, 1), schedule).final_returns() == 1
    forgetful = xcsm.replace(memory_bits=0)
    assert once(forgetful, Recall(0, 1), schedule).final_returns() < 0.65


@pytest.mark.parametrize("learner", [xc.XCS(population_size=400), xc.QLearning()])
def test_our_maze_as_a_task_agrees_with_the_maze(learner):
    maze = xc.load_maze("woods1", slip=0.25)
    task = xc.Task(gymnasium.make("xcs_core.gym:XCSMaze-v0", maze=maze), 1000)
    schedule = xc.Schedule(problems=120)
    both = [xc.run(learner, each, schedule, 30, n_jobs=1) for each in (maze, task)]
    for last in (None, schedule.problems):
        assert mannwhitneyu(*(each.final_steps(last) for each in both)).pvalue > 0.01
    assert set(both[1].final_returns()) == {1000}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "beta", "problems", "tolerance"),
    [
        ("FrozenLake", 0.01, 25_000, 0.015),
        ("CliffWalking", 1, 1000, 1e-6),
        ("Taxi", 1, 5000, 1e-6),
    ],
)
def test_q_learning_reaches_the_values_of_value_iteration(
    name, beta, problems, tolerance
):
    versions = [each for each in gymnasium.registry if each.startswith(f"{name}-v")]
    environment = gymnasium.make(max(versions))
    table = environment.unwrapped.P
    exact = np.zeros((len(table), environment.action_space.n))
    for _ in range(200):
        best = exact.max(axis=1)
        for cell, move in np.ndindex(exact.shape):
            exact[cell, move] = sum(
                chance * (reward + 0.9 * best[target] * (not ends))
                for chance, target, reward, ends in table[cell][move]
            )

    learner = xc.QLearning(beta=beta, gamma=0.9)
    agent = once(learner, environment.unwrapped, xc.Schedule(problems=problems)).agent()
    for cell in np.flatnonzero(environment.unwrapped.initial_state_distrib):
        learnt = agent.predictions(cell).sort_values("action")["prediction"]
        assert learnt.tolist() == pytest.approx(exact[cell], abs=tolerance)


def test_the_multiplexers_rules_hold_the_optimal_set():
    learner = xc.XCS(population_size=400, mutation_rate=0.04)
    result = once(learner, Multiplexer(), xc.Schedule(problems=20_000))
    rules = result.population().set_index(["condition", "action"])["prediction"]
    for address, bit, action in itertools.product(range(4), (0, 1), (0, 1)):
        condition = f"{address:02b}" + "#" * address + str(bit) + "#" * (3 - address)
        assert rules[condition, action] == pytest.approx(int(action == bit), abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("learner", [xc.XCS(), Cautious()], ids=["XCS", "variant"])
def test_a_run_has_the_same_bits_on_any_workers_and_its_own_seed(learner):
    alone = xc.run(learner, LAKE, SHORT, 3, n_jobs=1)
    assert xc.run(learner, LAKE, SHORT, 3, n_jobs=2) == alone
    assert once(learner, LAKE)._logs[0] == alone._logs[0] != alone._logs[1]
    client = pytest.importorskip("distributed").Client
    with (
        client(n_workers=1, dashboard_address=None, host="127.0.0.1"),
        joblib.parallel_config(backend="dask"),
    ):
        assert xc.run(learner, LAKE, SHORT, 3) == alone


@pytest.mark.parametrize("learner", EVERY_KIND.values(), ids=EVERY_KIND)
@pytest.mark.parametrize("method", ["reset", "step"])
@pytest.mark.parametrize("kind", [KeyError, KeyboardInterrupt])
def test_an_environments_exception_arrives_as_it_is(learner, method, kind):
    def faulty(*_, **__):
        raise kind("mine")

    with pytest.raises(kind, match="mine") as caught:
        once(learner, type("Broken", (Chain,), {method: faulty})())
    assert traceback.extract_tb(caught.tb)[-1].name == "faulty"


def chain_with(**attributes):
    chain = Chain([1, 1])
    vars(chain).update(attributes)
    return chain


@pytest.fixture(scope="module")
def trained():
    learner = xc.XCS(wildcards=0, ga_threshold=100)
    return xc.run(learner, xc.Task(Ledge(), 2), SHORT, 5, n_jobs=1, snapshots=[9])


@pytest.mark.parametrize(
    ("environment", "learner", "words"),
    [
        (gymnasium.make("CartPole-v1"), xc.XCS(), "needs cuts"),
        (gymnasium.make("Pendulum-v1"), xc.XCS(), "Discrete actions"),
        (Chain(actions=61), xc.XCS(), "number of actions .* from 2 to 60"),
        (Chain(actions=60), xc.XCS(memory_bits=3), "needs 1,620 classifiers"),
        (chain_with(observation_space=spaces.Discrete(2)), xc.XCS(), "observation 2 "),
        (chain_with(observation_space=spaces.MultiBinary(63)), xc.XCS(), "limit of 62"),
        (
            chain_with(observation_space=spaces.Discrete(10**6)),
            xc.QLearning(),
            "20 bits, and at most 16",
        ),
        (Chain([np.nan]), xc.XCS(), "reward nan"),
        (Chain([-np.inf]), xc.QLearning(), "reward -inf"),
        (Chain([101]), xc.XCS(), "reward_unit"),
        (Chain([0.01]), xc.XCS(), "reward_unit"),
        (Chain([-1]), xc.XCS.preset("lanzi1999_v2"), "Set phi=0"),
    ],
)
def test_what_cannot_be_run_is_named(environment, learner, words):
    with pytest.raises(ValueError, match=words):
        once(learner, environment)


@pytest.mark.parametrize(
    "call",
    [
        lambda result: result.agent().policy(),
        lambda result: result.agent().walk((0, 0)),
        lambda result: xc.optimal_steps(result.maze),
        lambda result: xc.plot_policy(result.agent()),
        lambda result: xc.plot_rules(result.population().head()),
        lambda result: xc.measures.detours(result),
        lambda result: xc.sweep(xc.XCS(), result.maze, grid={"slip": [0.1]}),
        lambda result: xc.sweep(xc.XCS(), result.maze, grid={"sensors": [0.1]}),
    ],
)
def test_what_needs_a_grid_says_so(call, trained):
    with pytest.raises(ValueError, match="needs a maze's grid"):
        call(trained)


def test_mazes_and_tasks_are_not_mixed(trained):
    in_a_maze = once(xc.QLearning(), xc.load_maze("woods1"))
    for call, words in (
        (in_a_maze.final_returns, "Only a task"),
        (lambda: xc.plot({"a": in_a_maze, "b": trained}), "one kind"),
        (lambda: xc.compare({"a": in_a_maze, "b": trained}), "one kind"),
        (lambda: trained.agent().test(LAKE), "inputs differ"),
    ):
        with pytest.raises(ValueError, match=words):
            call()
    with pytest.raises(TypeError, match="use learn"):
        once(xc.PlainXCS(), LAKE)


def test_rules_go_on_from_a_file_and_an_agent_tests_them(trained, tmp_path):
    trained.population().to_csv(tmp_path / "rules.csv")
    rules = xc.load_rules(tmp_path / "rules.csv")
    one_test = xc.Schedule(problems=0, final_tests=1)
    learner = trained.learner.replace(update_in_tests=False)
    further = once(learner, trained.maze, one_test, rules=rules)
    pd.testing.assert_frame_equal(further.population(), trained.population())
    assert further.final_returns() == trained.agent().test().final_returns() == -4


def test_a_saved_result_opens_without_gymnasium_and_tests_with_it(trained, tmp_path):
    trained.save(tmp_path / "ledge.xcs")
    loaded = xc.load_result(tmp_path / "ledge.xcs")
    assert loaded == trained
    assert loaded.agent().test(Ledge()).final_returns() == -4
    with pytest.raises(ValueError, match="does not hold the environment"):
        loaded.agent().test()
    script = (
        "import sys; sys.modules['gymnasium'] = None; import xcs_core as xc;"
        "result = xc.load_result(sys.argv[1]); xc.plot(result); result.population();"
        "print(result)"
    )
    command = [sys.executable, "-c", script, tmp_path / "ledge.xcs"]
    assert subprocess.check_output(command, text=True).strip() == repr(trained)


def test_returns_are_compared_by_their_difference_in_results_and_in_sweeps():
    tasks = [xc.Task(Chain([reward]), name=str(reward)) for reward in (-3, 2)]
    options = {"runs": 5, "n_jobs": 1}
    results = {task.name: xc.run(TABLE, task, SHORT, **options) for task in tasks}
    table = xc.sweep(TABLE, tasks[0], SHORT, grid={"maze": tasks}, **options)
    summary = xc.compare(results, baseline="-3")
    assert summary.loc["2", "return":"difference_high"].tolist() == [2] * 3 + [5] * 3
    assert xc.compare(table, baseline="-3").rename_axis("label").equals(summary)


def test_a_folder_answers_only_for_the_same_environment(tmp_path):
    def returned(environment):
        table = xc.sweep(TABLE, environment, SHORT, runs=1, folder=tmp_path)
        return table["final_return"].item()

    def written(reward):
        names = {"Chain": Chain, "__name__": "notebook"}
        step = f"def step(self, action): return 0, {reward}, True, False, {{}}"
        exec(f"class Mine(Chain):\n {step}", names)
        return names["Mine"]()

    environments = Chain([1]), Chain([2]), written(3), written(4), Chain([1])
    assert list(map(returned, environments)) == [1, 2, 3, 4, 1]
    assert len(list(tmp_path.iterdir())) == 4


def test_plot_draws_the_return_the_classifiers_and_the_system_error(trained):
    panels = xc.plot(trained).figure.axes
    assert [each.get_ylabel() for each in panels] == [
        "return",
        "classifiers",
        "system error",
    ]
    assert panels[0].lines[0].get_ydata()[-1] == -4
    rules = xc.plot(trained, measure="macroclassifiers").lines[0].get_ydata()
    assert rules[-1] == panels[1].lines[0].get_ydata()[-1] >= 12  # 4 cells, 3 moves
    pyplot.close("all")


def test_returns_far_from_0_are_written_out_on_the_axis():
    result = once(TABLE, xc.Task(Chain([-199.9, -0.001]), 100))
    axes = xc.plot(result, measure="return")
    axes.set_ylim(-199.95, -199.85)
    axes.figure.canvas.draw()
    assert axes.yaxis.get_offset_text().get_text() == ""
    assert "−199.90" in [label.get_text() for label in axes.get_yticklabels()]
    pyplot.close("all")


def test_show_curves_draws_a_tasks_returns(trained, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("XCS_CORE_OUTPUT", str(tmp_path))
    xc.show.curves("ledge", "The ledge", {"XCS": trained})
    assert pd.read_csv(tmp_path / "figures/ledge.csv")["mean"].iloc[-1] == -4
    assert "final return" in capsys.readouterr().out
