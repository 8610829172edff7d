"""Deletion: a roulette wheel over the rules' votes keeps the population at N microclassifiers."""

from . import votes
from .chance import Stream, uniform
from .compiling import inlined, outlined
from .layout import Population, Record
from .population import change_numerosity


@inlined
def trim(population: Population, settings: Record, stream: Stream, size: int) -> None:
    """Delete microclassifiers until at most `size` remain."""
    while population.totals.numerosity > size:
        change_numerosity(
            population, settings, choose_victim(population, settings, stream), -1
        )


@inlined
def choose_victim(population: Population, settings: Record, stream: Stream) -> int:
    """A slot, with probability proportional to its rule's deletion vote."""
    totals, mean = population.totals, votes.mean_fitness(population)
    if (
        not mean
        <= totals.fitness_ceiling
        <= mean * votes.CEILING_MARGIN * votes.CEILING_MARGIN
    ):
        votes.reissue_tickets(population, settings)
    if totals.tickets >= votes.MOST_TICKETS:
        return _sweep_for_victim(population, settings, stream)
    # Rejection sampling: a ticket counts only if it lies within its holder's true vote, so this is exact.
    while True:
        drawn = uniform(stream) * totals.tickets
        ticket, block = int(drawn), 0
        while ticket >= population.block_tickets[block]:
            ticket -= population.block_tickets[block]
            block += 1
        slot = 16 * block
        while ticket >= population.tickets[slot]:
            ticket -= population.tickets[slot]
            slot += 1
        vote = votes.deletion_vote(settings, population.rules[slot], mean)
        if ticket + (drawn - int(drawn)) < vote * votes.TICKETS_PER_VOTE:
            return slot


@outlined
def _sweep_for_victim(population: Population, settings: Record, stream: Stream) -> int:
    """The plain roulette wheel, for when a vote is too large to count in tickets."""
    mean, total, victim = votes.mean_fitness(population), 0.0, 0
    slots = min(64 * population.totals.words, len(population.rules))
    for slot in range(slots):
        total += votes.deletion_vote(settings, population.rules[slot], mean)
    remaining = uniform(stream) * total
    for slot in range(slots):
        if remaining >= 0 and population.rules[slot].numerosity > 0:
            remaining -= votes.deletion_vote(settings, population.rules[slot], mean)
            victim = slot
    return victim
