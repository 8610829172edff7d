"""What the engine's hooks call: each hands a copy of [A] to the user's methods, and checks what they do.

On a copy, no mistake can break the engine's indexes.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...engine import update
from ...engine.arithmetic import count_ones
from ...engine.compiling import inlined
from ...engine.layout import Learner
from .xcs import METHODS

UPDATE_PREDICTION, UPDATE_ERROR, ACCURACY, SELECT, CHOOSE_ACTION = range(len(METHODS))
LARGEST = 1e100
# Every field has eight bytes, so that [A] is also a table of floats, with the variant's own at the right.
MEMBER = {
    "member": "i8",
    "numerosity": "i8",
    "experience": "i8",
    "action": "i8",
    "wildcards": "i8",
    "fitness": "f8",
}
MEMBER |= {"set_size": "f8", "prediction": "f8", "error": "f8", "noise": "f8"}
FITNESS, FIRST_OWN = list(MEMBER).index("fitness"), len(MEMBER)


@inlined
def gather(learner: Any, members: Any, numbers: Any) -> None:
    for i in range(len(members)):
        slot = learner.action_set.slots[i]
        rule, copy = learner.population.rules[slot], members[i]
        copy.member, copy.numerosity, copy.experience = (
            i,
            rule.numerosity,
            rule.experience,
        )
        copy.action, copy.fitness, copy.set_size = (
            rule.action,
            rule.fitness,
            rule.set_size,
        )
        copy.wildcards = learner.settings.condition_bits - count_ones(rule.care)
        copy.prediction, copy.error, copy.noise = (
            rule.prediction,
            rule.error,
            rule.noise,
        )
        for field in range(numbers.shape[1] - FIRST_OWN):
            numbers[i, FIRST_OWN + field] = learner.population.own[slot, field]


@inlined
def check(learner: Any, members: Any, numbers: Any, i: int) -> None:
    rule, copy = learner.population.rules[learner.action_set.slots[i]], members[i]
    for field in range(FITNESS, numbers.shape[1]):
        if not abs(numbers[i, field]) <= LARGEST:
            raise ValueError("it left a rule with a NaN, or a number beyond 1e100.")
    if (
        copy.member != i
        or copy.numerosity != rule.numerosity
        or copy.action != rule.action
    ):
        raise ValueError(
            "it changed a rule's numerosity or action, or the order of action_set."
        )
    if copy.fitness != rule.fitness or copy.set_size < 1e-3 or copy.experience < 0:
        raise ValueError(
            "it changed a rule's fitness, or left no set_size or experience."
        )


@inlined
def scatter(learner: Any, members: Any, numbers: Any) -> float:
    """Returns the least error."""
    totals, least_error = learner.population.totals, 1e300
    for i in range(len(members)):
        check(learner, members, numbers, i)
        slot = learner.action_set.slots[i]
        rule, copy = learner.population.rules[slot], members[i]
        totals.prediction += rule.numerosity * (copy.prediction - rule.prediction)
        totals.error += rule.numerosity * (copy.error - rule.error)
        rule.prediction, rule.error, rule.noise = (
            copy.prediction,
            copy.error,
            copy.noise,
        )
        rule.experience, rule.set_size = copy.experience, copy.set_size
        least_error = min(least_error, rule.error)
        for field in range(numbers.shape[1] - FIRST_OWN):
            learner.population.own[slot, field] = numbers[i, FIRST_OWN + field]
    return least_error


def drivers(unpack: Any, methods: Any) -> dict[str, Callable[..., Any]]:
    """The hooks that these methods need. `unpack` gives `self`, and the copy of [A] in both its forms."""
    of_prediction, of_error, of_accuracy, of_selection, of_choice = (
        methods.get(name) for name in METHODS
    )

    def update_rules(
        learner: Learner, payoff: float, least: float, consensus: float, size: int
    ) -> float:
        self, members, numbers = unpack(
            learner.workspace,
            learner.stream,
            learner.action_set.state,
            learner.hooks.problem,
        )
        settings = learner.settings
        gather(learner, members, numbers)
        for i, rule in enumerate(members):
            rate = update.begin_update(settings, rule, least)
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
                check(learner, members, numbers, i)
            update.end_update(settings, rule, least, size, rate)
        return scatter(learner, members, numbers)

    def accuracy(
        learner: Learner, _x: float, _y: float, _z: float, _count: int
    ) -> float:
        self, members, numbers = unpack(
            learner.workspace,
            learner.stream,
            learner.action_set.state,
            learner.hooks.problem,
        )
        weights, total = learner.action_set.weights, 0.0
        gather(learner, members, numbers)
        learner.hooks.running = ACCURACY
        for i, rule in enumerate(members):
            weights[i] = of_accuracy(self, rule) * rule.numerosity
            if not 0 <= weights[i] <= LARGEST:
                raise ValueError(
                    "it gave an accuracy that is negative, a NaN or beyond 1e100."
                )
            total += weights[i]
        if total < 1e-300:
            raise ValueError(
                "it gave every rule in an action set the accuracy 0, so none has a share."
            )
        for i in range(
            len(members)
        ):  # a fitness of 0 would leave a prediction undefined
            weights[i] = max(weights[i], total * 1e-200, 5e-324)
        scatter(learner, members, numbers)
        return total

    def select(learner: Learner, _x: float, _y: float, _z: float, _count: int) -> float:
        self, members, numbers = unpack(
            learner.workspace,
            learner.stream,
            learner.action_set.state,
            learner.hooks.problem,
        )
        gather(learner, members, numbers)
        learner.hooks.running = SELECT
        chosen = of_selection(self, members).member
        scatter(learner, members, numbers)
        return learner.action_set.slots[: len(members)][chosen]  # type: ignore[no-any-return]

    def choose_action(
        learner: Learner, _x: float, _y: float, _z: float, learning: int
    ) -> float:
        match_set, predictions = learner.match_set, {}
        for i in range(match_set.state.actions):
            predictions[np.int64(match_set.actions[i])] = match_set.predictions[i]
        learner.hooks.running = CHOOSE_ACTION
        self = unpack(
            learner.workspace,
            learner.stream,
            learner.action_set.state,
            learner.hooks.problem,
        )[0]
        action = of_choice(self, predictions, learning != 0)
        for i in range(match_set.state.actions):
            if match_set.actions[i] == action:
                return match_set.actions[i]  # type: ignore[no-any-return]
        raise ValueError("it chose an action that is not among the predictions' keys.")

    found = {"accuracy": accuracy, "select": select, "choose_action": choose_action}
    needed: dict[str, Any] = {
        name: driver for name, driver in found.items() if name in methods
    }
    return needed | ({"update": update_rules} if of_prediction or of_error else {})
