"""Giving each run an environment of its own, and chance of its own."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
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
    from gymnasium import registry

    name = getattr(environment.unwrapped.spec, "id", "")
    return partial(
        _make_registered, make, {name: registry[name]} if name in registry else {}
    )


def _make_registered(make: Make, entries: dict[str, Any]) -> Any:
    from gymnasium.envs.registration import load_env_creator, registry

    for entry in entries.values():
        if isinstance(
            entry.entry_point, str
        ):  # its package may register it, and would warn later
            load_env_creator(entry.entry_point)
    before = dict(registry)
    registry.update(entries)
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

    seeds = Random(f"environment {seed}")
    with _TURN, ExitStack() as undo:
        _seed(by_value.GLOBAL_GENERATORS, seeds, undo)
        environment = make()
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
        _seed(by_value.found(reached, by_value.GENERATORS), seeds, undo)
        yield undo.enter_context(closing(environment))


def _seed(generators: Iterable[Any], seeds: Random, undo: ExitStack) -> None:
    for generator in generators:
        undo.callback(generator.__setstate__, generator.__getstate__())
        kind = Random if isinstance(generator, Random) else type(generator)
        generator.__setstate__(kind(seeds.getrandbits(32)).__getstate__())
