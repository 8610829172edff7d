"""An agent acts as its learner would in a test."""

import json
from zipfile import ZipFile

import pytest

import xcs_core as xc

# One rule says east, and predicts more. Another says west, where the food is.
CORRIDOR = xc.Maze(("TTTTTT", "TF...T", "TTTTTT"))
RULES = [
    {"condition": "#" * 16, "action": "E", "prediction": 900},
    {"condition": "#" * 16, "action": "W", "prediction": 800},
]
GIVEN_PROBLEMS = 3


class Contrary(xc.CompiledXCS):
    """Takes the worse action, in so many problems."""

    until = 1000

    def choose_action(self, predictions, learning):
        return 6 if self.problem < self.until and not learning else 2


class Stubborn(xc.PlainXCS):
    """Keeps its predictions as they are."""

    def update(self, action_set, payoff):
        pass


class PlainContrary(Stubborn):
    until = 1000

    def choose_action(self, predictions, learning):
        return ("W" if self.problem < self.until and not learning else "E", "")


class Pessimist(Stubborn):
    def prediction_array(self, match_set):
        usual = super().prediction_array(match_set)
        return {action: -abs(800 - usual[action]) for action in usual}


class Blinkered(Stubborn):
    def match(self, situation):
        return [rule for rule in super().match(situation) if rule.action[0] != "E"]


def learned(kind, **parameters):
    settings = xc.XCS()
    if issubclass(kind, xc.CompiledXCS):
        settings = xc.XCS(covering="empty", update_in_tests=False)
    learner = kind(settings, **parameters)
    schedule = xc.Schedule(problems=0, final_tests=GIVEN_PROBLEMS, max_steps=5)
    return learner, xc.run(learner, CORRIDOR, schedule, 1, rules=RULES)


@pytest.mark.parametrize("kind", [Contrary, PlainContrary, Pessimist, Blinkered])
def test_an_agent_takes_its_learners_actions_and_needs_its_class(kind, tmp_path):
    _, result = learned(kind)
    agent = result.agent()
    assert agent.policy()["action"].tolist() == ["W"] * 3
    assert agent.walk((1, 4))["column"].tolist() == [4, 3, 2]
    tested = agent.test(problems=30, record_steps=2)
    frame = tested.to_frame()
    assert frame["steps"].tolist() == (frame["start_column"] - 1).tolist()
    assert set(tested.recorded_steps()["problem"]) == {28, 29}
    assert tested.population().equals(result.population())
    assert tested.agent().policy().equals(agent.policy())

    tested.save(tmp_path / "tested.xcs")
    loaded = xc.load_result(tmp_path / "tested.xcs").agent()
    for call in (loaded.test, loaded.policy, lambda: loaded.walk((1, 4))):
        with pytest.raises(ValueError, match=f"{kind.__name__} has its own"):
            call()


@pytest.mark.parametrize("kind", [Contrary, Blinkered])
def test_a_file_of_format_3_tells_its_own_methods_by_their_text(kind, tmp_path):
    result = learned(kind)[1]
    result.save(tmp_path / "new")
    with ZipFile(tmp_path / "new") as new, ZipFile(tmp_path / "old", "w") as old:
        header = json.loads(new.read("header.json")) | {"format_version": 3}
        del header["own_methods"]
        old.writestr("header.json", json.dumps(header))
        for name in set(new.namelist()) - {"header.json"}:
            old.writestr(name, new.read(name))
    assert xc.load_result(tmp_path / "old") == result


def test_a_method_that_is_only_mentioned_is_not_ones_own(tmp_path):
    class Wordy(Stubborn):
        def start(self, *arguments):
            def match(situation):
                """Not the learner's."""

            super().start(*arguments)

    learned(Wordy)[1].save(tmp_path / "wordy")
    assert len(xc.load_result(tmp_path / "wordy").agent().policy()) == 3


def test_an_agent_shows_its_learners_match_set_and_predictions():
    best = learned(Pessimist)[1].agent().predictions((1, 2)).iloc[0]
    assert (best["action"], best["prediction"]) == ("W", pytest.approx(0))
    actions = set(learned(Blinkered)[1].agent().match_set((1, 2))["action"])
    assert "W" in actions
    assert "E" not in actions


def test_a_loaded_agent_answers_what_its_class_has_no_say_in(tmp_path):
    for kind in (Stubborn, PlainContrary):
        learned(kind)[1].save(tmp_path / kind.__name__)
    stubborn = xc.load_result(tmp_path / "Stubborn").agent()
    assert stubborn.policy()["action"].tolist() == ["E"] * 3
    contrary = xc.load_result(tmp_path / "PlainContrary").agent()
    assert contrary.predictions((1, 2))["action"][0] == "E"


@pytest.mark.parametrize("kind", [Contrary, PlainContrary])
def test_an_agents_problems_follow_the_runs_and_later_changes_pass_it_by(kind):
    learner, result = learned(kind, until=GIVEN_PROBLEMS + 2)
    learner.until = 0
    tested = result.agent().test(problems=4, max_steps=5)
    assert tested.to_frame()["capped"].tolist() == [False, False, True, True]


def test_a_result_from_a_folder_has_its_learner_too(tmp_path, monkeypatch):
    monkeypatch.setenv("XCS_CORE_CACHE", str(tmp_path))
    for _ in range(2):
        result = xc.run(Contrary(), CORRIDOR, xc.Schedule(problems=2, max_steps=5), 1)
    assert result.agent().policy()["action"][0] == "W"


def test_where_no_rule_matches_a_plain_agent_moves_at_random():
    schedule = xc.Schedule(problems=0, final_tests=1, max_steps=1)

    class Usual(xc.PlainXCS):
        def choose_action(self, predictions, learning):
            return next(iter(predictions))

    agent = xc.run(Usual(xc.XCS(wildcards=0)), CORRIDOR, schedule, 1).agent()
    assert len(agent.policy()) == 1
    tested = agent.test(xc.load_maze("woods1"), problems=10, record_steps=10)
    assert tested.recorded_steps()["action"].nunique() == 8


FAVOURITE = "E"


def test_a_plain_agent_keeps_the_globals_that_it_ran_with(monkeypatch):
    class Stubborn(xc.PlainXCS):
        def choose_action(self, predictions, learning):
            return FAVOURITE, ""

    corridor = xc.Maze(("TTTT", "T.FT", "TTTT"))
    result = xc.run(Stubborn(), corridor, xc.Schedule(problems=8), 1)
    monkeypatch.setitem(globals(), "FAVOURITE", "W")
    assert result.agent().test(problems=2).final_steps() == 1
