"""GA subsumption: a child that adds nothing to a proven rule strengthens that rule."""

from .compiling import inlined
from .layout import NONE, ActionSet, Array, Record


@inlined
def subsumes(settings: Record, rule: Record, child: Record) -> bool:
    is_experienced = rule.experience > settings.subsumption_experience
    is_accurate = rule.error < settings.error_threshold
    more_specific_bits = rule.care & ~child.care
    differing_bits = (rule.value ^ child.value) & rule.care
    is_as_general = (more_specific_bits | differing_bits) == 0
    acts_alike = rule.action == child.action
    return bool(is_experienced & is_accurate & is_as_general & acts_alike)


@inlined
def find_subsumer(
    settings: Record,
    rules: Array,
    action_set: ActionSet,
    child: Record,
    mother: int,
    father: int,
) -> int:
    """The slot of a parent that subsumes the child, else of a rule in [A], or NONE."""
    if subsumes(settings, rules[mother], child):
        return mother
    if subsumes(settings, rules[father], child):
        return father
    for member in range(action_set.state.length):
        slot: int = action_set.slots[member]
        if subsumes(settings, rules[slot], child):
            return slot
    return NONE
