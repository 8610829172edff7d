"""Mutation: each symbol of a child's condition and action changes with the same probability."""

from .chance import below, other_than, uniform
from .compiling import inlined
from .layout import Learner, Record
from .register import join_action, split_action


@inlined
def mutate(learner: Learner, child: Record) -> None:
    settings = learner.settings
    position = _next_mutation(learner, 0)
    while position < len(learner.unmutated) - 1:
        if position < settings.condition_bits:
            mutate_condition(learner, child, 1 << position)
        else:
            mutate_action(learner, child, position - settings.condition_bits)
        position = _next_mutation(learner, position + 1)


@inlined
def _next_mutation(learner: Learner, start: int) -> int:
    """The next symbol that mutates. The gap is geometric, so one draw stands for a draw per symbol."""
    symbols, drawn = len(learner.unmutated) - 1, uniform(learner.stream)
    if drawn < learner.unmutated[symbols - start]:
        return symbols
    gap = 0
    for k in range(1, symbols - start):
        gap += drawn < learner.unmutated[k]
    return start + gap


@inlined
def mutate_condition(learner: Learner, child: Record, mark: int) -> None:
    """Niche mutation keeps the child matching the situation; free mutation takes either other symbol."""
    settings = learner.settings
    if not child.care & mark:
        child.care |= mark
        if settings.mutation_niche:
            child.value |= learner.action_set.state.situation & mark
        else:
            child.value |= mark * below(learner.stream, 2)
    elif settings.generalise_in_mutation and (
        settings.mutation_niche or below(learner.stream, 2)
    ):
        child.care &= ~mark
        child.value &= ~mark
    elif settings.mutation_free:
        child.value ^= mark


@inlined
def mutate_action(learner: Learner, child: Record, symbol: int) -> None:
    """Change one of the action's symbols: the move's come first, then the internal action's."""
    settings, stream = learner.settings, learner.stream
    move, internal = split_action(settings, int(child.action))
    if settings.action_mutation_whole:
        if symbol == 0:
            move = other_than(stream, move, settings.moves)
        else:
            internal = other_than(
                stream, internal, len(learner.match_set.entries) // settings.moves
            )
    elif settings.written_bits == 0:
        move ^= 1 << symbol
    elif symbol < 2:
        move = _mutate_ternary(learner, move, symbol)
    elif settings.register_gated:
        internal ^= 1
    else:
        internal = _mutate_ternary(learner, internal, symbol - 2)
    child.action = join_action(settings, move, internal)


@inlined
def _mutate_ternary(learner: Learner, number: int, position: int) -> int:
    place = 1
    for _ in range(position):
        place *= 3
    digit = number // place % 3
    return number + (other_than(learner.stream, digit, 3) - digit) * place
