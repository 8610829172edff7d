"""Giving each run an environment of its own, and chance of its own."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from random import Random
from threading import RLock
from typing import Any

from .. import by_value

Make = Callable[[], Any]

# Threads share the generators of `random` and `numpy.random`, so their runs take turns.
_TURN = RLock()


def copier(environment: Any) -> Make:
    """What makes copies of it as it is now."""
    try:
        return by_value.copier(environment)
    except ValueError as error:
        raise ValueError(
            f"Each run needs an environment of its own, and this one cannot be copied: "
            f"{error}. Pass a function that makes it, as in "
            'xc.Task(lambda: gymnasium.make("FrozenLake-v1")).'
        ) from None


def with_registration(make: Make, environment: Any) -> Make:
    """A worker has not run what registered the environment with Gymnasium."""
    from gymnasium.envs.registration import load_env_creator, registry

    entry: Any = registry.get(getattr(environment.unwrapped.spec, "id", ""))
    if entry is None:
        return make
    if isinstance(entry.entry_point, str):  # so that a copy has the code, not its name
        entry = replace(entry, entry_point=load_env_creator(entry.entry_point))
    return partial(_make_registered, make, entry)


def _make_registered(make: Make, entry: Any) -> Any:
    from gymnasium import registry

    before = dict(registry)
    registry[entry.id] = entry
    try:
        return make()
    finally:
        registry.update(before)


@contextmanager
def opened(make: Make, seed: int) -> Iterator[Any]:
    """An environment whose generators all follow from `seed`, the global ones too.

    Afterwards it is closed, and the generators are as they were.
    """
    from gymnasium import Env, Space

    with _TURN, ExitStack() as undo:
        environment = made_with(make, seed, undo)
        if not isinstance(environment, Env):
            raise TypeError(
                f"The function made {environment!r:.80}, not a gymnasium.Env."
            )
        reached = environment, environment.action_space, environment.observation_space
        # Gymnasium makes these generators only when they are asked for.
        for owner in by_value.found(reached, Env | Space):
            generator = owner.np_random
            if isinstance(owner, Env):
                owner.np_random = generator  # which forgets the seed that it made up
        _seed(reached, f"stepping {seed}", undo)
        yield undo.enter_context(closing(environment))


def made_with(make: Make, seed: int, undo: ExitStack | None = None) -> Any:
    """A function may draw its environment, such as a map, by chance."""
    _seed(make, f"making {seed}", undo or ExitStack())
    return make()


def _seed(owner: object, seed: str, undo: ExitStack) -> None:
    seeds = Random(seed)
    own = by_value.found(owner, by_value.GENERATORS)
    for generator in (*by_value.GLOBAL_GENERATORS, *own):
        undo.callback(generator.__setstate__, generator.__getstate__())
        kind = Random if isinstance(generator, Random) else type(generator)
        # A RandomState of another kind refuses, and its bit generator is seeded alone.
        with suppress(ValueError):
            generator.__setstate__(kind(seeds.getrandbits(32)).__getstate__())
