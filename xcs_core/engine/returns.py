"""Beyond the papers: λ-returns, which pay a rule for what really followed it over several steps.

As in Watkins's Q(λ), a return looks no further than the next action that was not the best one.
"""

from .compiling import inlined, outlined
from .layout import Learner, World
from .matching import best_prediction, form_action_set, form_match_set, predicts_most
from .reinforcement import reinforce


@inlined
def remember_step(learner: Learner, world: World, action: int) -> None:
    """Note a step whose action set will be paid later."""
    walk = world.walk
    step = learner.unpaid[walk.unpaid]
    step.input, step.register, step.action = world.input_of[walk.cell], walk.register, action
    step.was_best = predicts_most(learner, action)
    walk.unpaid += 1


@outlined
def pay_returns(learner: Learner, world: World, payoff: float) -> None:
    """Pay the remembered steps, last first. `payoff` is what the last of them earned."""
    settings, walk = learner.settings, world.walk
    while walk.unpaid > 0:
        walk.unpaid -= 1
        step = learner.unpaid[walk.unpaid]
        # The sets are formed again, since rules have come and gone in the meantime.
        form_match_set(learner, step.input, step.register)
        form_action_set(learner, step.action)
        value = best_prediction(learner)
        reinforce(learner, world, payoff)
        weight = settings.return_lambda if step.was_best else 0.0
        payoff = earlier_return(settings.gamma, weight, payoff, value)
    learner.action_set.state.length = 0


@inlined
def earlier_return(gamma: float, weight: float, later_return: float, value: float) -> float:
    """G ← γ (λ G + (1 − λ) V), where V is the best prediction at the later step."""
    return gamma * (weight * later_return + (1 - weight) * value)
