"""An experiment as a value, and what each kind of learner must say of how it runs."""

import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import by_value
from ..engine.layout import NONE, Array
from ..mazes import Maze
from ..results.agent import View, usual_view
from ..results.log import RunLog
from ..results.rules import SAVED_RULE
from ..settings import Schedule
from ..tasks.places import Place, place_of
from ..tasks.task import Task
from ..variants.base import modules_of

# Hears how many problems of a run are done. False stops the run.
KeepGoing = Callable[[int], bool]


@dataclass(frozen=True, eq=False)
class Job:
    """Everything that decides a run, apart from its number."""

    learner: Any  # settings, of the kind that its runner expects
    maze: Maze | Task
    schedule: Schedule
    seed: int
    record_steps: int = 0
    rules: Array = None
    frozen: bool = False
    start: int = NONE
    snapshots: tuple[int, ...] = ()
    variant: Any = None  # a CompiledXCS or a PlainXCS, and `learner` is its settings

    @property
    def problems(self) -> int:
        return self.schedule.problems + self.schedule.final_tests

    @property
    def unrecorded(self) -> int:
        """How many problems come before the first whose steps are recorded."""
        return self.problems - int(self.record_steps)

    @property
    def place(self) -> Place:
        return place_of(self.maze)

    @property
    def max_steps(self) -> int:
        return self.schedule.max_steps or self.place.max_steps

    @property
    def settled_schedule(self) -> Schedule:
        """With the cap that applies here, as a result keeps it."""
        return self.schedule.replace(max_steps=self.max_steps)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker gets the user's code itself: its own import may be out of date."""
        return _received, (by_value.dumps(vars(self), modules_of(self.variant)),)


def _received(pickled: bytes) -> Job:
    return Job(**pickle.loads(pickled))


@dataclass
class Runner(ABC):
    """How one kind of learner does a job."""

    job: Job

    @property
    def runs_python(self) -> bool:
        """Python code holds the GIL, and may be run for what it prints or collects."""
        return self.job.place.runs_python

    @abstractmethod
    def check(self) -> int:
        """Refuse a job that cannot be done, or give the most rules of a run."""

    def prepare(self) -> None:
        """Compile, warn or fail on the calling thread, before any run starts."""
        job = self.job
        if not job.frozen:
            job.place.warn(job.learner.gamma, job.learner.error_threshold)

    @abstractmethod
    def simulate(self, run: int, keep_going: KeepGoing = lambda _: True) -> RunLog: ...

    def rule_type(self) -> np.dtype[Any]:
        return SAVED_RULE

    def own_methods(self) -> Iterable[str]:
        """The steps of the algorithm that the user has written."""
        return ()

    def copy_of_variant(self) -> Any:
        """For a result's agents, which later changes must not reach."""
        return None

    def views(self, situations: list[str]) -> list[View]:
        """What a frozen learner makes of each situation."""
        return [usual_view(self.job.rules, situation) for situation in situations]
