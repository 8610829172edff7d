"""Gymnasium's toy problems as tables: exact returns, and copies that step faster."""

from bisect import bisect
from collections.abc import Callable, Iterable
from functools import cache
from itertools import accumulate, product
from random import Random
from statistics import fmean
from typing import Any

import gymnasium

# For each state and action: each outcome's chance, next state, reward and end.
Table = dict[Any, dict[int, list[tuple[float, Any, float, bool]]]]
Policy = Callable[[Any], Iterable[int]]  # the actions to choose among

CARDS = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}
LONGEST = 200  # where Gymnasium sets no limit


class Tabled(gymnasium.Env[Any, Any]):
    """The same observations, actions and chances, at a fraction of the time a step."""

    def __init__(self, name: str, **options: Any) -> None:
        original: Any = gymnasium.make(name, **options)
        self.observation_space = original.observation_space
        self.action_space = original.action_space
        self.max_steps = original.spec.max_episode_steps or LONGEST
        if name.startswith("Blackjack"):
            self.table, self.starts = _blackjack()
        else:
            self.table = original.unwrapped.P
            chances = original.unwrapped.initial_state_distrib
            self.starts = {state: each for state, each in enumerate(chances) if each}
        self._wheels = {
            (state, action): _wheel((chance, rest) for chance, *rest in outcomes)
            for state, actions in self.table.items()
            for action, outcomes in actions.items()
        }
        self._first = _wheel((chance, state) for state, chance in self.starts.items())

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        if seed is not None:
            self._uniform = Random(seed).random
        ends, states = self._first
        self._state = states[bisect(ends, self._uniform())]
        return self._state, {}

    def step(self, action: Any) -> Any:
        ends, outcomes = self._wheels[self._state, action]
        self._state, reward, ended = outcomes[bisect(ends, self._uniform())]
        return self._state, reward, ended, False, {}

    def exact_return(self, policy: Policy, choose: Any = max) -> float:
        """Within the limit on steps. `choose` takes the values of a state's actions."""
        values = dict.fromkeys(self.table, 0.0)
        actions = {state: list(policy(state)) for state in self.table}

        def worth(state: Any, action: int) -> float:
            return sum(
                chance * (reward if ended else reward + values[target])
                for chance, target, reward, ended in self.table[state][action]
            )

        for _ in range(self.max_steps):
            new = {
                state: choose([worth(state, action) for action in actions[state]])
                for state in self.table
            }
            if new == values:
                break
            values = new
        return float(sum(each * values[state] for state, each in self.starts.items()))


@cache
def yardsticks(name: str, **options: Any) -> tuple[float, float]:
    """The exact returns of a random policy and of the best, in the table."""
    task = Tabled(name, **options)
    every_action = task.table.__getitem__
    return task.exact_return(every_action, fmean), task.exact_return(every_action)


def _wheel(items: Iterable[tuple[float, Any]]) -> tuple[list[float], list[Any]]:
    chances, things = zip(*items, strict=True)
    return list(accumulate(chances))[:-1], list(things)


def _add(total: int, is_soft: bool, card: int) -> tuple[int, bool]:
    """A hand is soft while an ace in it counts as 11."""
    least = total - 10 * is_soft + card
    is_soft = (is_soft or card == 1) and least <= 11
    return least + 10 * is_soft, is_soft


@cache
def _against_dealer(mine: int, total: int, is_soft: bool) -> dict[float, float]:
    """The chance of each reward for sticking."""
    if total >= 17:
        return {1.0 if total > 21 else float((mine > total) - (mine < total)): 1.0}
    chances = dict.fromkeys((-1.0, 0.0, 1.0), 0.0)
    for card, chance in CARDS.items():
        for reward, each in _against_dealer(mine, *_add(total, is_soft, card)).items():
            chances[reward] += chance * each
    return chances


def _blackjack() -> tuple[Table, dict[Any, float]]:
    """Blackjack-v1, but a natural 21 counts as any other."""
    table: Table = {}
    for total, shown, soft in product(range(4, 22), CARDS, (0, 1)):
        state = total, shown, soft
        rewards = _against_dealer(total, *_add(0, False, shown))
        table[state] = {
            0: [(each, state, paid, True) for paid, each in rewards.items()]
        }
        table[state][1] = []
        for card, chance in CARDS.items():
            new, is_soft = _add(total, bool(soft), card)
            busts = new > 21
            target = state if busts or new < 4 else (new, shown, int(is_soft))
            table[state][1].append((chance, target, -float(busts), busts))
    starts: dict[Any, float] = {}
    for first, second, shown in product(CARDS, repeat=3):
        total, is_soft = _add(*_add(0, False, first), second)
        state = total, shown, int(is_soft)
        chance = CARDS[first] * CARDS[second] * CARDS[shown]
        starts[state] = starts.get(state, 0) + chance
    return table, starts
