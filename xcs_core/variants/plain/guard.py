"""Refusing a PlainXCS that draws numbers which no seed decides."""

import dis
import pickle
from itertools import pairwise
from types import CodeType, FunctionType

from ... import by_value
from ..base import Variant, modules_of

MAKERS = ("default_rng", "RandomState", "Random", "SystemRandom")


class ChanceGuard:
    """Watches the generators that outlast a run: a draw would change the next run."""

    def __init__(self, learner: Variant) -> None:
        self.kind = type(learner)
        modules = modules_of(learner)
        for function in by_value.found(self.kind, FunctionType, modules):
            if function.__module__ in modules and _omits_a_seed(function.__code__):
                self._refuse()
        own = by_value.found(self.kind, by_value.GENERATORS, modules)
        self.generators = [*by_value.GLOBAL_GENERATORS, *own]
        self.accept()

    def accept(self) -> None:
        """The draws so far were somebody else's."""
        self.state = pickle.dumps(self.generators)

    def check(self) -> None:
        if pickle.dumps(self.generators) != self.state:
            self._refuse()

    def _refuse(self) -> None:
        raise ValueError(
            f"{self.kind.__name__} draws numbers that no seed decides. "
            "Use self.chance, self.any_of or self.roulette."
        )


def _omits_a_seed(code: CodeType) -> bool:
    """Whether it calls one of the makers of generators without any argument."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "PUSH_NULL"]
    for load, call in pairwise(steps):
        if (
            load.argval in MAKERS
            and call.opname in ("PRECALL", "CALL")
            and call.arg == 0
        ):
            return True
    return any(
        _omits_a_seed(inner) for inner in code.co_consts if isinstance(inner, CodeType)
    )
