"""A Gymnasium environment, to stand wherever a maze does."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .. import checks, limits
from ..mazes import Maze
from ..settings import USUAL_MAX_STEPS
from .environments import Make, opened, with_registration
from .observations import encoder
from .parts import Cuts, Part, parts_of

EXAMPLE = 'gymnasium.make("FrozenLake-v1"), or a function that makes that'


class NoGridError(ValueError, AttributeError):
    """It is an AttributeError too, so that `hasattr` can answer."""

    def __str__(self) -> str:
        return f"This needs a maze's grid, and {self.args[0]} is a task."


@dataclass(frozen=True, repr=False)
class Task:
    """An environment with discrete actions, scored by its return.

    Args:
        environment: a Gymnasium environment, which each run copies, or a function
            that makes one. A loaded result's task has None.
        reward_unit: the reward that the learner sees as 1000. It is 1 if left out.
        name: for tables and plots. By default it is the environment's.
        cuts: for each real number in an observation, in order, a name and the values
            at which rules may tell it apart: {"speed": [-0.5, 0, 0.5]}.
    """

    environment: Any = field(compare=False)
    reward_unit: float | None = None
    name: str = ""
    cuts: Cuts | None = field(default=None, compare=False)
    input_bits: int = field(init=False)
    _moves: range = field(init=False)
    _parts: tuple[Part, ...] = field(init=False)  # none in a result saved by 1.4
    _max_steps: int = field(init=False)
    _make: Make | None = field(default=None, init=False, compare=False)

    def __post_init__(self) -> None:
        from gymnasium import Env

        if self.reward_unit is not None:
            unit = checks.number("reward_unit", self.reward_unit, 1e-100, 1e100)
            vars(self).update(reward_unit=unit)
        make = self.environment
        if not callable(make):
            checks.of_kind("environment", make, Env, EXAMPLE)
            self._read(make)
            return
        with opened(make, 0) as first, opened(make, 0) as second:
            if first.unwrapped is second.unwrapped:
                raise ValueError(
                    "Each run needs an environment of its own, and this function "
                    "gave the same one twice. Make it inside the function."
                )
            self._read(first)
            vars(self).update(_make=with_registration(make, first))

    def __repr__(self) -> str:
        facts = f"{self.input_bits} bits, actions in {self._moves}"
        return f"<Task {self.name}: {facts}, unit {self.reward_unit or 1:g}>"

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """Whatever asks for a maze's cells or slips is told why there are none."""
            is_of_a_maze = name in vars(Maze) | Maze.__annotations__
            if is_of_a_maze and not name.startswith("__"):
                raise NoGridError(self.name)
            raise AttributeError(name)

    def sensors(self, observation: Any) -> str:
        """Turn an observation into the bits that conditions are held against.

        Args:
            observation: as the environment gives it.

        Returns:
            The bits, as text.
        """
        if not self._parts:
            raise ValueError(
                "This result's file does not say how to read an observation. Give its "
                "bits, which are xc.Task(environment).sensors(observation)."
            )
        return f"{encoder(self._parts)(observation):0{self.input_bits}b}"

    def _read(self, environment: Any) -> None:
        from gymnasium.spaces import Discrete

        actions = environment.action_space
        if not isinstance(actions, Discrete):
            raise ValueError(
                f"XCS needs Discrete actions, and this environment has {actions}."
            )
        parts = parts_of(
            environment.observation_space, {} if self.cuts is None else self.cuts
        )
        max_steps = USUAL_MAX_STEPS
        with suppress(AttributeError):  # only a TimeLimit has it
            max_steps = environment.get_wrapper_attr("_max_episode_steps")
        bare = environment.unwrapped
        vars(self).update(
            name=str(self.name or getattr(bare.spec, "id", type(bare).__name__)),
            input_bits=sum(part.bits for part in parts),
            _moves=range(actions.start, int(actions.start) + int(actions.n)),
            _parts=parts,
            _max_steps=int(min(max_steps, limits.MAX_STEPS)),
        )
