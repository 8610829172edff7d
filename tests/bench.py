"""A learner built from given rules, to drive the engine's functions in plain Python."""

import numpy as np

import xcs_core as xc
from xcs_core.engine import layout
from xcs_core.engine.allocation import new_learner
from xcs_core.engine.chance import new_stream
from xcs_core.engine.matching import form_action_set, form_match_set
from xcs_core.engine.population import rebuild
from xcs_core.results.rules import copy_fields, rules_from_table, rules_to_frame
from xcs_core.runs.jobs import Job
from xcs_core.runs.simulation import _settings
from xcs_core.tasks.observations import encoder
from xcs_core.tasks.parts import parts_of

INPUT = "1010000000001011"
MAZE = xc.load_maze("woods1")
ANY = "#" * 16


def rule(fixed=0, action="N", **numbers):
    """A rule that matches INPUT, with its first `fixed` symbols specific."""
    return {"condition": INPUT[:fixed] + ANY[fixed:], "action": action, **numbers}


def learner_with(rules, holds=0, **settings):
    """With [M] for INPUT and what the register `holds`, and [A] for the first rule."""
    settings = xc.XCS(**settings)
    given = copy_fields(rules_from_table(rules, MAZE, settings), layout.RULE)
    learner = new_learner(
        _settings(Job(settings, MAZE, xc.Schedule(), 0)),
        np.array([int(INPUT, 2)]),
        16,
        new_stream("bench"),
        given,
        np.zeros((len(given), 0)),
    )
    rebuild(learner.population, learner.settings)
    form_match_set(learner, 0, holds)
    if rules:
        form_action_set(learner, given[0].action)
    return learner


def table(learner, rules=None):
    rules = learner.population.rules if rules is None else rules
    return rules_to_frame(
        rules[rules["numerosity"] > 0],
        MAZE,
        xc.XCS(memory_bits=int(learner.settings.memory_bits), covering="empty"),
    )


def prediction_array(learner):
    match_set = learner.match_set
    present = match_set.state.row, slice(match_set.state.actions)
    actions = match_set.actions[present].tolist()
    return dict(zip(actions, match_set.predictions[present].tolist(), strict=True))


def members(learner):
    return sorted(learner.action_set.slots[: learner.action_set.state.length])


def as_bits(space, observation):
    parts = parts_of(space, {})
    return f"{encoder(parts)(observation):0{sum(part.bits for part in parts)}b}"


def assert_frequencies(draws, probabilities):
    """Each count lies within four standard deviations of its expectation."""
    expected = np.array(probabilities) / np.sum(probabilities)
    counts = np.bincount(draws, minlength=len(expected))
    assert len(counts) == len(expected)
    spread = np.sqrt(len(draws) * expected * (1 - expected))
    assert np.all(np.abs(counts - len(draws) * expected) <= 4 * spread + 1e-6), (
        counts / len(draws),
        expected,
    )
