"""Beyond the papers: λ-returns, which pay a rule for what really followed it over several steps.

As in Watkins's Q(λ), a return looks no further than the next action that was not the best one.
"""

from .compiling import inlined, outlined
from .layout import Learner, World
from .matching import best_prediction, form_action_set, form_match_set, predicts_most
from .reinforcement import reinforce
from .world import loose_bits


@inlined
def remember_step(learner: Learner, world: World, action: int) -> None:
    """Note a step whose action set will be paid later."""
    walk = world.walk
    step = learner.unpaid[walk.unpaid]
    step.input, step.loose_bits = (
        world.input_of[walk.cell],
        loose_bits(world, learner.settings.memory_bits),
    )
    step.action, step.was_best = action, predicts_most(learner, action)
    walk.unpaid += 1


@outlined
def pay_return(learner: Learner, world: World) -> None:
    """Pay the last of the remembered steps. They go one to a call, so that an interrupt can come between."""
    settings, walk = learner.settings, world.walk
    walk.unpaid -= 1
    step = learner.unpaid[walk.unpaid]
    # The sets are formed again, since rules have come and gone in the meantime.
    form_match_set(learner, step.input, step.loose_bits)
    form_action_set(learner, step.action)
    value = best_prediction(learner)
    reinforce(learner, world, walk.owed)
    weight = settings.return_lambda if step.was_best else 0.0
    walk.owed = earlier_return(settings.gamma, weight, walk.owed, value)
    walk.paying, learner.action_set.state.length = walk.unpaid > 0, 0


@inlined
def earlier_return(
    gamma: float, weight: float, later_return: float, value: float
) -> float:
    """G ← γ (λ G + (1 − λ) V), where V is the best prediction at the later step."""
    return gamma * (weight * later_return + (1 - weight) * value)
