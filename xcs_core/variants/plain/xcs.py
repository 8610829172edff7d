"""XCS, XCSμ and XCSM with Specify, from top to bottom.

Sums use `fsum`, powers are products, and all chance comes from `Random.random`, because these give the
same bits on every machine and in every version of Python.
"""

from collections.abc import Sequence
from copy import copy
from itertools import product
from math import fsum, prod

from .base import PlainLearner
from .rules import Action, Rule
from .worlds import World


class PlainXCS(PlainLearner):
    """XCS with a method per idea. Override any of them, and give an instance to `xcs_core.run`."""

    def solve(self, world: World, learning: bool) -> None:
        """One problem, from its first input to its end."""
        sensors, register, reward = world.begin(), "0" * self.settings.memory_bits, 0.0
        self.action_set = []
        while not world.is_over:
            situation = sensors + register
            match_set = self.match(situation)
            predictions = self.prediction_array(match_set)
            action = self.choose_action(predictions, learning)
            # Only now do we know what the previous step has led to.
            self.reinforce(
                reward + self.settings.gamma * max(predictions.values()), learning
            )

            self.situation, self.action = situation, action
            self.action_set = [rule for rule in match_set if rule.action == action]
            move, written = action
            sensors, reward = world.step(move)
            register = "".join(
                old if new == "#" else new
                for old, new in zip(register, written, strict=True)
            )
            if world.is_solved:
                self.reinforce(reward, learning)
            elif (
                world.is_cut_short
            ):  # the task would go on, so what lies ahead still counts
                ahead = self.prediction_array(self.match(sensors + register))
                self.reinforce(
                    reward + self.settings.gamma * max(ahead.values()), learning
                )
            self.time += learning

    def match(self, situation: str) -> list[Rule]:
        """The match set [M], after covering any action that it lacks."""
        match_set = [rule for rule in self.population if rule.matches(situation)]
        present = {rule.action for rule in match_set}
        for written in map("".join, product("#01", repeat=self.settings.memory_bits)):
            for move in self.moves:
                if (move, written) not in present:
                    self.delete_down_to(self.settings.population_size - 1)
                    match_set.append(self.cover(situation, (move, written)))
                    self.population.append(match_set[-1])
                    for name in self.rule_fields:  # a variant's own numbers
                        vars(match_set[-1]).setdefault(name, 0.0)
        return [
            rule for rule in match_set if rule.numerosity > 0
        ]  # making room may have cost some

    def cover(self, situation: str, action: Action) -> Rule:
        """A new rule for this situation, with each bit turned to # by the chance P#."""
        settings, bits = self.settings, self.settings.memory_bits
        chances = [settings.wildcards] * (len(situation) - bits) + [
            settings.internal_wildcards
        ] * bits
        symbols = [
            "#" if self.chance(p) else bit
            for bit, p in zip(situation, chances, strict=True)
        ]
        return Rule(
            "".join(symbols), action, settings.initial_prediction, last_ga=self.time
        )

    def prediction_array(self, match_set: list[Rule]) -> dict[Action, float]:
        """For each action, the mean of its rules' predictions, weighted by their fitness."""
        advocates: dict[Action, list[Rule]] = {}
        for rule in match_set:
            advocates.setdefault(rule.action, []).append(rule)
        return {
            action: fsum(r.prediction * r.fitness for r in rules)
            / fsum(r.fitness for r in rules)
            for action, rules in advocates.items()
        }

    def choose_action(self, predictions: dict[Action, float], learning: bool) -> Action:
        """While learning, sometimes any action. Otherwise one of the best."""
        if learning and self.chance(self.settings.exploration_rate):
            return self.any_of(list(predictions))
        best = max(predictions.values())
        return self.any_of(
            [action for action in predictions if predictions[action] == best]
        )

    def reinforce(self, payoff: float, learning: bool) -> None:
        """Pay the action set [A]. In a learning problem it may then breed."""
        action_set = [
            rule for rule in self.action_set if rule.numerosity > 0
        ]  # not deleted meanwhile
        if not action_set:
            return
        self.update(action_set, payoff)
        self.update_fitness(action_set)
        if learning:
            if self.settings.specify and self.specify_is_due(action_set):
                self.insert(self.specify(action_set))
            if self.time - mean(action_set, "last_ga") > self.settings.ga_threshold:
                self.run_ga(action_set)
            self.delete_down_to(self.settings.population_size)

    def update(self, action_set: list[Rule], payoff: float) -> None:
        """Move each rule's error and prediction towards what has just happened."""
        settings = self.settings
        size = sum(rule.numerosity for rule in action_set)
        least_error = min(rule.error for rule in action_set)
        for rule in action_set:
            rule.experience += 1
            rate = max(
                settings.beta, 1 / rule.experience
            )  # a young rule takes the plain mean (MAM)
            miss = abs(payoff - rule.prediction)
            if settings.estimate_noise:  # XCSμ
                rule.noise += settings.noise_beta * (least_error - rule.noise)
                miss = (
                    miss - rule.noise
                    if miss >= rule.noise
                    else settings.error_threshold
                )
            rule.error += rate * (miss - rule.error)
            rule.prediction += rate * (payoff - rule.prediction)
            rule.set_size += rate * (size - rule.set_size)

    def accuracy(self, rule: Rule) -> float:
        """κ is 1 up to the error ε0, and α (ε0 / ε)^ν above it."""
        settings = self.settings
        if rule.error <= settings.error_threshold:
            return 1.0
        return max(
            settings.alpha
            * prod([settings.error_threshold / rule.error] * settings.nu),
            1e-150,
        )

    def update_fitness(self, action_set: list[Rule]) -> None:
        """Fitness follows a rule's share of the accuracy in [A]."""
        accuracies = [self.accuracy(rule) * rule.numerosity for rule in action_set]
        total = fsum(accuracies)
        for rule, accuracy in zip(action_set, accuracies, strict=True):
            share = accuracy / total if total else 0.0
            # A fitness of 0 would leave an action's prediction undefined.
            rule.fitness = max(
                rule.fitness + self.settings.beta * (share - rule.fitness), 1e-150
            )

    def run_ga(self, action_set: list[Rule]) -> None:
        """The genetic algorithm: two parents from [A] have two children."""
        for rule in action_set:
            rule.last_ga = self.time
        parents = [self.select(action_set), self.select(action_set)]
        children = [self.offspring(parent, "GA") for parent in parents]
        if self.chance(self.settings.crossover_rate):
            self.crossover(*children)
        for child in children:
            self.mutate(child)
            subsumers = [
                rule for rule in parents + action_set if self.subsumes(rule, child)
            ]
            if subsumers:
                subsumers[0].numerosity += 1
            else:
                self.insert(child)

    def select(self, action_set: list[Rule]) -> Rule:
        """A parent, with a chance in proportion to its fitness."""
        return self.roulette(action_set, [rule.fitness for rule in action_set])

    def offspring(self, parent: Rule, origin: str) -> Rule:
        """A copy that has yet to prove itself."""
        child = copy(parent)
        child.numerosity, child.experience, child.origin = (
            1,
            self.settings.child_experience,
            origin,
        )
        child.fitness *= 0.1
        child.noise *= self.settings.inherited_noise
        return child

    def crossover(self, one: Rule, other: Rule) -> None:
        """Swap the conditions' ends after a random cut, and average the numbers."""
        first, second = one.condition, other.condition
        cut = self.any_of(range(1, len(first)) or [0])
        one.condition, other.condition = (
            first[:cut] + second[cut:],
            second[:cut] + first[cut:],
        )
        for name in (
            "prediction",
            "error",
            "fitness",
            "noise",
            "set_size",
            *self.rule_fields,
        ):
            average = (getattr(one, name) + getattr(other, name)) / 2
            setattr(one, name, average)
            setattr(other, name, average)

    def mutate(self, child: Rule) -> None:
        """A symbol of the condition may turn to #, or from # to the situation's bit. So it still matches."""
        rate = self.settings.mutation_rate
        child.condition = "".join(
            (bit if symbol == "#" else "#") if self.chance(rate) else symbol
            for symbol, bit in zip(child.condition, self.situation, strict=True)
        )
        child.action = self.mutate_action(child.action)

    def mutate_action(self, action: Action) -> Action:
        """A move's number is written in bits, or for XCSM's nine moves in two ternary symbols."""
        rate, base = self.settings.mutation_rate, 3 if len(self.moves) == 9 else 2
        number, place = self.moves.index(action[0]), 1
        while place < len(self.moves):
            if self.chance(rate):
                digit = number // place % base
                number += place * (
                    self.any_of([d for d in range(base) if d != digit]) - digit
                )
            place *= base
        written = [
            self.any_of("#01".replace(s, "")) if self.chance(rate) else s
            for s in action[1]
        ]
        return self.moves[number] if number < len(self.moves) else action[0], "".join(
            written
        )

    def subsumes(self, rule: Rule, child: Rule) -> bool:
        """An experienced, accurate rule absorbs a child that says nothing new."""
        proven = rule.experience > self.settings.subsumption_experience
        accurate = rule.error < self.settings.error_threshold
        return (
            proven
            and accurate
            and rule.action == child.action
            and rule.matches(child.condition)
        )

    def specify_is_due(self, action_set: list[Rule]) -> bool:
        """Is [A] experienced, and its error at least twice the population's?"""
        error = mean(action_set, "error")
        experienced = mean(action_set, "experience") > self.settings.specify_experience
        return experienced and error > 0 and error >= 2 * mean(self.population, "error")

    def specify(self, action_set: list[Rule]) -> Rule:
        """A copy of a rule that errs, with some of its # filled in from the situation."""
        parent = self.roulette(
            action_set, [rule.error * rule.numerosity for rule in action_set]
        )
        child = self.offspring(parent, "Specify")
        child.last_ga = self.time
        child.condition = "".join(
            bit if symbol == "#" and self.chance(self.settings.specify_rate) else symbol
            for symbol, bit in zip(child.condition, self.situation, strict=True)
        )
        return child

    def insert(self, new: Rule) -> None:
        """Add a rule to the population, or one copy to its twin."""
        for rule in self.population:
            if rule.condition == new.condition and rule.action == new.action:
                rule.numerosity += 1
                return
        self.population.append(new)

    def delete_down_to(self, size: int) -> None:
        """Remove one copy at a time, each with a chance in proportion to its rule's vote."""
        while (count := sum(rule.numerosity for rule in self.population)) > size:
            mean_fitness = fsum(rule.fitness for rule in self.population) / count
            votes = [self.deletion_vote(rule, mean_fitness) for rule in self.population]
            victim = self.roulette(self.population, votes)
            victim.numerosity -= 1
            if victim.numerosity == 0:
                self.population.remove(victim)

    def deletion_vote(self, rule: Rule, mean_fitness: float) -> float:
        """Rules in crowded action sets go first, and so do experienced rules of very low fitness."""
        vote, fitness = rule.set_size * rule.numerosity, rule.fitness / rule.numerosity
        experienced = rule.experience > self.settings.deletion_experience
        if experienced and fitness < self.settings.low_fitness * mean_fitness:
            vote *= mean_fitness / fitness
        return vote


def mean(rules: Sequence[Rule], name: str) -> float:
    """The mean of one of the rules' numbers, with each copy counted."""
    return fsum(getattr(rule, name) * rule.numerosity for rule in rules) / sum(
        r.numerosity for r in rules
    )
