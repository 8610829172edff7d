"""A rule's deletion vote, and the lottery tickets that spare deletion a sweep of [P].

The vote depends on the population's mean fitness, which changes at every step. Tickets
are issued for a ceiling on that mean instead, so a rule always holds at least as many
as its vote is worth, and they change only when the rule does. `deletion.py` throws the
surplus back.
"""

from .arithmetic import TINY
from .compiling import inlined, outlined
from .layout import Population, Record

TICKETS_PER_VOTE = 64.0
MOST_TICKETS = 2**40
CEILING_MARGIN = 1.08


@inlined
def mean_fitness(totals: Record) -> float:
    return float(max(totals.fitness, TINY) / max(totals.numerosity, 1))


@inlined
def deletion_vote(settings: Record, rule: Record, mean: float) -> float:
    """Action-set size × numerosity, raised for an experienced rule of low fitness."""
    shortfall = mean * rule.numerosity / rule.fitness
    is_experienced = rule.experience > settings.deletion_experience
    # As a factor, unlike as a question, it leaves the processor nothing to guess.
    is_penalised = is_experienced * settings.low_fitness * shortfall > 1
    penalty = shortfall if is_penalised else 1.0
    return float(rule.set_size * rule.numerosity * penalty)


@inlined
def issue_tickets(population: Population, settings: Record, slot: int) -> None:
    rule = population.rules[slot]
    vote = deletion_vote(settings, rule, population.totals.fitness_ceiling)
    tickets = int(min(vote * TICKETS_PER_VOTE, MOST_TICKETS)) + (rule.numerosity > 0)
    change = tickets - population.tickets[slot]
    population.tickets[slot] = tickets
    population.block_tickets[slot >> 4] += change
    population.totals.tickets += change


@outlined
def reissue_tickets(population: Population, settings: Record) -> None:
    population.totals.fitness_ceiling = CEILING_MARGIN * mean_fitness(population.totals)
    for slot in range(min(64 * population.totals.words, len(population.rules))):
        issue_tickets(population, settings, slot)
