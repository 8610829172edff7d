"""One run's time in an environment: its steps, and what they leave to be logged."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..settings import PHI_NEEDS
from .observations import encoder, numbers_of
from .rewards import as_reward, check_size
from .task import Task

# From a move to the input, the reward, and whether it terminates or truncates.
Step = Callable[[int], tuple[int, float, bool, bool]]


@dataclass
class Visit:
    """The engine steps through a maze by itself, and so leaves all this empty."""

    step: Step | None = None
    largest_reward: float = 0.0
    observed: list[tuple[float, ...]] = field(default_factory=list)


def visit_to(
    task: Task, environment: Any, seed: int, uses_phi: bool, unrecorded: float
) -> Visit:
    """A move below 0 begins a problem. After `unrecorded` problems, steps are kept."""
    encode = encoder(task._parts)
    moves = list(task._moves)
    seeds = [seed]  # later problems go on with the same random numbers
    latest = None

    def step(move: int) -> tuple[int, float, bool, bool]:
        nonlocal latest, unrecorded
        if move < 0:
            unrecorded -= 1
            latest, _ = environment.reset(seed=seeds.pop() if seeds else None)
            return encode(latest), 0.0, False, False
        seen = numbers_of(task._parts, latest) if unrecorded < 0 else None
        observation, reward, ended, given_up, _ = environment.step(moves[move])
        if type(reward) not in (int, float) or not 0 <= reward <= visit.largest_reward:
            reward = check(as_reward(reward))
        if seen:
            visit.observed.append((*seen, reward))
        # Nothing reads the last input, so one that was checked need not be encoded.
        bits = 0 if ended and observation is latest else encode(observation)
        latest = observation
        return bits, reward, ended, given_up

    def check(reward: float) -> float:
        if abs(reward) > visit.largest_reward:
            visit.largest_reward = abs(reward)
            check_size(abs(reward), task.reward_unit, is_final=False)
        if uses_phi and reward < 0:
            raise ValueError(f"The reward {reward:g} is negative. {PHI_NEEDS}")
        return reward

    visit = Visit(step)
    return visit
