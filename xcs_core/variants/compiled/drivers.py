"""What the engine's hooks call.

Each driver hands a copy of [A] to the user's methods, and checks what they did with it.
On a copy, no mistake can break the engine's indexes.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numba
import numpy as np
from numba.experimental import structref
from numba.extending import register_jitable
from numpy.lib.stride_tricks import as_strided

from ...engine import update
from ...engine.arithmetic import count_ones
from ...engine.compiling import Function
from ...engine.layout import Array, Learner, Record
from .selves import Layout
from .xcs import METHODS

Driver = Callable[[Learner, float, float, float, int], Any]

UPDATE_PREDICTION, UPDATE_ERROR, ACCURACY, SELECT, CHOOSE_ACTION = range(len(METHODS))
LARGEST = 1e100
# Every field has eight bytes, so that the copy of [A] is also a table of floats,
# called `numbers` below. The variant's own fields are its last columns.
MEMBER = {
    "member": "i8",  # the rule's place in [A]
    "numerosity": "i8",
    "experience": "i8",
    "action": "i8",
    "wildcards": "i8",
    "fitness": "f8",
    "set_size": "f8",
    "prediction": "f8",
    "error": "f8",
    "noise": "f8",
}
FIRST_FLOAT = list(MEMBER).index("fitness")
FIRST_OWN = len(MEMBER)


def inlined(function: Function) -> Function:
    """Unlike the engine's loops, those over a rule's fields gain by being unrolled."""
    options = {"forceinline": True, "_nrt": False, "no_cfunc_wrapper": True}
    return register_jitable(**options)(function)


def drivers(
    self_type: Any, layout: Layout, methods: Mapping[str, Any]
) -> dict[str, Driver]:
    """The drivers that these methods need, by the name of their hook."""
    unpack = _unpacker(self_type, layout)
    needed = {}
    of_prediction = methods.get("update_prediction")
    of_error = methods.get("update_error")
    if of_prediction or of_error:
        needed["update"] = _update(unpack, of_prediction, of_error)
    makers = {"accuracy": _accuracy, "select": _select, "choose_action": _choose_action}
    for name, make in makers.items():
        if name in methods:
            needed[name] = make(unpack, methods[name])
    return needed


def _unpacker(self_type: Any, layout: Layout) -> Any:
    """The workspace holds the settings, then the parameters, then the copy of [A]."""
    settings_type, parameters_type, rule_type = layout
    parameters_start = settings_type.itemsize
    rules_start = parameters_start + parameters_type.itemsize
    rule_bytes = rule_type.itemsize
    new: Any = structref.new

    # Taking the whole learner in place of these parts would cost a fifth more time.
    @numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)  # type: ignore[call-overload, untyped-decorator]
    def from_parts(workspace: Array, stream: Array, problem: int, size: int) -> Any:
        self = new(self_type)
        self.settings = workspace[:parameters_start].view(settings_type)[0]
        parameters = workspace[parameters_start:rules_start]
        self.parameters_ = parameters.view(parameters_type)[0]
        self.stream_ = stream
        self.problem_ = problem
        rules = workspace[rules_start : rules_start + size * rule_bytes]
        shape = size, rule_bytes // 8
        numbers = as_strided(rules.view(np.float64), shape, (rule_bytes, 8))
        return self, rules.view(rule_type), numbers

    @numba.njit(inline="always")
    def unpack(learner: Learner) -> Any:
        size = learner.action_set.state.length
        problem = learner.hooks.problem
        return from_parts(learner.workspace, learner.stream, problem, size)

    return unpack


def _update(unpack: Any, of_prediction: Any, of_error: Any) -> Driver:
    def driver(
        learner: Learner, payoff: float, least_error: float, consensus: float, size: int
    ) -> float:
        self, members, numbers = unpack(learner)
        settings = learner.settings
        _gather(learner, members, numbers)
        for place, rule in enumerate(members):
            rate = update.begin_update(settings, rule, least_error)
            for turn in range(2):
                if turn == settings.update_order_error_first:
                    if of_prediction is None:
                        update.update_prediction(rule, payoff, rate)
                    else:
                        learner.hooks.running = UPDATE_PREDICTION
                        of_prediction(self, rule, payoff, rate, members)
                elif of_error is None:
                    update.update_error(settings, rule, payoff, rate, consensus)
                else:
                    learner.hooks.running = UPDATE_ERROR
                    of_error(self, rule, payoff, rate, members)
                _check(learner, members, numbers, place)
            update.end_update(settings, rule, least_error, size, rate)
        return _scatter(learner, members, numbers)

    return driver


def _accuracy(unpack: Any, method: Any) -> Driver:
    def driver(learner: Learner, _x: float, _y: float, _z: float, _count: int) -> float:
        self, members, numbers = unpack(learner)
        _gather(learner, members, numbers)
        learner.hooks.running = ACCURACY
        weights = learner.action_set.weights
        total = 0.0
        for place, rule in enumerate(members):
            weights[place] = method(self, rule) * rule.numerosity
            if not 0 <= weights[place] <= LARGEST:
                raise ValueError(
                    "it gave an accuracy that is negative, a NaN or beyond 1e100."
                )
            total += weights[place]
        if total < 1e-300:
            raise ValueError(
                "it gave every rule in an action set the accuracy 0, "
                "so none has a share."
            )
        # A fitness of 0 would leave a prediction undefined.
        for place in range(len(members)):
            weights[place] = max(weights[place], total * 1e-200, 5e-324)
        _scatter(learner, members, numbers)
        return total

    return driver


def _select(unpack: Any, method: Any) -> Driver:
    def driver(learner: Learner, _x: float, _y: float, _z: float, _count: int) -> Any:
        self, members, numbers = unpack(learner)
        _gather(learner, members, numbers)
        learner.hooks.running = SELECT
        place = method(self, members).member
        _scatter(learner, members, numbers)
        return learner.action_set.slots[place]

    return driver


def _choose_action(unpack: Any, method: Any) -> Driver:
    def driver(learner: Learner, _x: float, _y: float, _z: float, learning: int) -> Any:
        self = unpack(learner)[0]
        match_set = learner.match_set
        actions = match_set.actions[match_set.state.row]
        predictions = {}
        for place in range(match_set.state.actions):
            action = np.int64(actions[place])
            predictions[action] = match_set.predictions[match_set.state.row, place]
        learner.hooks.running = CHOOSE_ACTION
        chosen = method(self, predictions, learning != 0)
        for place in range(match_set.state.actions):  # it may have changed the dict
            if actions[place] == chosen:
                return actions[place]
        raise ValueError("it chose an action that is not among the predictions' keys.")

    return driver


@inlined
def _gather(learner: Learner, members: Array, numbers: Array) -> None:
    """Copy [A] from the population."""
    for place in range(len(members)):
        slot = learner.action_set.slots[place]
        rule = learner.population.rules[slot]
        copy = members[place]
        copy.member = place
        copy.numerosity = rule.numerosity
        copy.experience = rule.experience
        copy.action = rule.action
        copy.wildcards = _wildcards(learner.settings, rule)
        copy.fitness = rule.fitness
        copy.set_size = rule.set_size
        copy.prediction = rule.prediction
        copy.error = rule.error
        copy.noise = rule.noise
        for field in range(numbers.shape[1] - FIRST_OWN):
            numbers[place, FIRST_OWN + field] = learner.population.own[slot, field]


@inlined
def _wildcards(settings: Record, rule: Record) -> int:
    return int(settings.condition_bits - count_ones(rule.care))


@inlined
def _check(learner: Learner, members: Array, numbers: Array, place: int) -> None:
    rule = learner.population.rules[learner.action_set.slots[place]]
    copy = members[place]
    for field in range(FIRST_FLOAT, numbers.shape[1]):
        if not abs(numbers[place, field]) <= LARGEST:
            raise ValueError("it left a rule with a NaN, or a number beyond 1e100.")
    if copy.member != place:
        raise ValueError("it changed the order of action_set.")
    if (
        copy.numerosity != rule.numerosity
        or copy.action != rule.action
        or copy.fitness != rule.fitness
        or copy.wildcards != _wildcards(learner.settings, rule)
    ):
        raise ValueError(
            "it changed a rule's numerosity, action, fitness or wildcards, "
            "which are read-only."
        )
    if copy.set_size < 1e-3 or copy.experience < 0:
        raise ValueError("it left a rule with no set_size, or a negative experience.")


@inlined
def _scatter(learner: Learner, members: Array, numbers: Array) -> float:
    """Copy [A] back into the population, and return its least error."""
    totals = learner.population.totals
    least_error = 1e300
    for place in range(len(members)):
        _check(learner, members, numbers, place)
        slot = learner.action_set.slots[place]
        rule = learner.population.rules[slot]
        copy = members[place]
        totals.prediction += rule.numerosity * (copy.prediction - rule.prediction)
        totals.error += rule.numerosity * (copy.error - rule.error)
        rule.prediction = copy.prediction
        rule.error = copy.error
        rule.noise = copy.noise
        rule.experience = copy.experience
        rule.set_size = copy.set_size
        least_error = min(least_error, rule.error)
        for field in range(numbers.shape[1] - FIRST_OWN):
            learner.population.own[slot, field] = numbers[place, FIRST_OWN + field]
    return least_error
