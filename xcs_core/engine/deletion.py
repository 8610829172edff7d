"""Deletion: a roulette wheel over the rules' votes keeps [P] within N."""

from . import votes
from .chance import Stream, uniform
from .compiling import inlined
from .layout import Population, Record
from .population import change_numerosity


@inlined
def delete_one(population: Population, settings: Record, stream: Stream) -> None:
    victim = choose_victim(population, settings, stream)
    change_numerosity(population, settings, victim, -1)


@inlined
def choose_victim(population: Population, settings: Record, stream: Stream) -> int:
    """A slot, with probability proportional to its rule's deletion vote."""
    totals = population.totals
    mean = votes.mean_fitness(totals)
    highest_ceiling = mean * votes.CEILING_MARGIN * votes.CEILING_MARGIN
    if not mean <= totals.fitness_ceiling <= highest_ceiling:
        votes.reissue_tickets(population, settings)
    if totals.tickets >= votes.MOST_TICKETS:
        return _sweep_for_victim(population, settings, stream, mean)
    # Rejection sampling is exact: a ticket counts only within its holder's true vote.
    while True:
        drawn = uniform(stream) * totals.tickets
        ticket = int(drawn)
        fraction = drawn - ticket
        block = 0
        while ticket >= population.block_tickets[block]:
            ticket -= population.block_tickets[block]
            block += 1
        slot = 16 * block
        while ticket >= population.tickets[slot]:
            ticket -= population.tickets[slot]
            slot += 1
        vote = votes.deletion_vote(settings, population.rules[slot], mean)
        if ticket + fraction < vote * votes.TICKETS_PER_VOTE:
            return slot


@inlined
def _sweep_for_victim(
    population: Population, settings: Record, stream: Stream, mean: float
) -> int:
    """The plain roulette wheel, for when a vote is too large to count in tickets."""
    rules = population.rules
    slots = min(64 * population.totals.words, len(rules))
    total = 0.0
    for slot in range(slots):
        total += votes.deletion_vote(settings, rules[slot], mean)
    remaining = uniform(stream) * total
    victim = 0
    for slot in range(slots):
        if remaining >= 0 and rules[slot].numerosity > 0:
            remaining -= votes.deletion_vote(settings, rules[slot], mean)
            victim = slot
    return victim
