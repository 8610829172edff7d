"""What follows a payoff: the update of [A], and the discovery of new rules in it."""

from .compiling import merged
from .deletion import delete_one
from .genetic import ga_is_due, run_ga
from .layout import Learner, Record
from .population import has_room
from .specify import specify, specify_is_due
from .update import update_action_set


@merged
def reinforce(learner: Learner, walk: Record, payoff: float) -> None:
    """Update the action set with its payoff and, in a learning problem, breed in it."""
    settings = learner.settings
    population = learner.population
    if learner.action_set.state.length == 0 or walk.frozen:
        return
    if walk.learning or settings.update_in_tests:
        update_action_set(learner, payoff)
    if not (walk.learning or settings.specify_in_tests):
        return
    if settings.specify and specify_is_due(settings, population, learner.action_set):
        specify(learner, walk.clock)
    if walk.learning and ga_is_due(settings, learner.action_set, walk.clock):
        run_ga(learner, walk.clock)
    while not has_room(population.totals, settings, 0):
        delete_one(population, settings, learner.stream)
