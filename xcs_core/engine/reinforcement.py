"""What follows a payoff: the update of [A], and the discovery of new rules in it."""

from .compiling import inlined
from .deletion import trim
from .genetic import ga_is_due, run_ga
from .layout import Learner, World
from .specify import specify, specify_is_due
from .update import update_action_set


@inlined
def reinforce(learner: Learner, world: World, payoff: float) -> None:
    """Update the action set with its payoff and, in a learning problem, let it breed."""
    settings, walk = learner.settings, world.walk
    if learner.action_set.state.length == 0 or world.schedule.frozen:
        return
    if walk.learning or settings.update_in_tests:
        update_action_set(learner, payoff)
    if (
        settings.specify
        and (walk.learning or settings.specify_in_tests)
        and specify_is_due(learner)
    ):
        specify(learner, walk.clock)
    if walk.learning and ga_is_due(learner, walk.clock):
        run_ga(learner, walk.clock)
    if walk.learning or settings.specify_in_tests:
        trim(learner.population, settings, learner.stream, settings.population_size)
