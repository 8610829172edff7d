"""GA subsumption: a child that adds nothing to an accurate, experienced rule strengthens it instead."""

from .compiling import inlined
from .layout import NONE, Learner, Record


@inlined
def subsumes(settings: Record, rule: Record, child: Record) -> bool:
    proven = (rule.experience > settings.subsumption_experience) & (
        rule.error < settings.error_threshold
    )
    as_general = (rule.care & ~child.care) | (
        (rule.value ^ child.value) & rule.care
    ) == 0
    return bool(proven & as_general & (rule.action == child.action))


@inlined
def find_subsumer(learner: Learner, child: Record, mother: int, father: int) -> int:
    """The slot of a parent that subsumes the child, else of another member of [A], else NONE."""
    settings, rules, action_set = (
        learner.settings,
        learner.population.rules,
        learner.action_set,
    )
    if subsumes(settings, rules[mother], child):
        return mother
    if subsumes(settings, rules[father], child):
        return father
    for member in range(action_set.state.length):
        if subsumes(settings, rules[action_set.slots[member]], child):
            return int(action_set.slots[member])
    return NONE
