"""The genetic algorithm, which breeds within an action set (1999, §2; 1998, §II)."""

from .arithmetic import widened
from .chance import Stream, below, happens, uniform
from .compiling import call_variant, inlined
from .layout import GA, NONE, ActionSet, Learner, Record
from .mutation import mutate
from .population import change_numerosity, insert, mean_error
from .subsumption import find_subsumer
from .votes import mean_fitness


@inlined
def ga_is_due(settings: Record, action_set: ActionSet, now: int) -> bool:
    return bool(now - action_set.state.mean_last_ga > settings.ga_threshold)


@inlined
def run_ga(learner: Learner, now: int) -> None:
    """Two parents, chosen in proportion to fitness, have two children."""
    settings = learner.settings
    population = learner.population
    action_set = learner.action_set
    total = 0.0
    for member in range(action_set.state.length):
        rule = population.rules[action_set.slots[member]]
        rule.last_ga = now
        total += rule.fitness
        action_set.weights[member] = total
    mother = select(learner)
    father = select(learner)

    children = learner.newborn
    children[0] = population.rules[mother]
    children[1] = population.rules[father]
    crossed = happens(learner.stream, settings.crossover_rate)
    if crossed:
        cross(settings, learner.stream, children[0], children[1])
    for i in range(2):
        start_child(settings, population.totals, children[i], GA)
    for i in range(2):
        child = children[i]
        mutate(learner, child)
        subsumer = NONE
        if settings.ga_subsumption:
            subsumer = find_subsumer(
                settings, population.rules, action_set, child, mother, father
            )
        if subsumer == NONE:
            parent = mother if i == 0 else father
            mate = father if i == 0 else mother
            insert(population, settings, child, parent, mate if crossed else parent)
        else:
            change_numerosity(population, settings, subsumer, 1)


@inlined
def select(learner: Learner) -> int:
    if learner.hooks.select:
        return int(call_variant(learner.hooks.select, learner, 0.0, 0.0, 0.0, 0))
    return spin_wheel(learner.action_set, learner.stream)


@inlined
def spin_wheel(action_set: ActionSet, stream: Stream) -> int:
    """Roulette selection: the slot of a member of [A], by running sums of weights."""
    last = action_set.state.length - 1
    drawn = uniform(stream) * action_set.weights[last]
    member = 0
    for i in range(last):
        member += action_set.weights[i] <= drawn
    slot: int = widened(action_set.slots[member])
    return slot


@inlined
def cross(settings: Record, stream: Stream, one: Record, other: Record) -> None:
    """One-point crossover of the conditions. The rules in [A] share their action."""
    if settings.crossover_separate and settings.memory_bits > 0:
        sensor_bits = settings.condition_bits - settings.memory_bits
        swapped = _tail(stream, sensor_bits) << settings.memory_bits
        swapped |= (1 << below(stream, settings.memory_bits + 1)) - 1
    else:
        swapped = _tail(stream, settings.condition_bits)
    care_changes = (one.care ^ other.care) & swapped
    one.care ^= care_changes
    other.care ^= care_changes
    value_changes = (one.value ^ other.value) & swapped
    one.value ^= value_changes
    other.value ^= value_changes
    one.prediction = other.prediction = (one.prediction + other.prediction) / 2
    one.error = other.error = (one.error + other.error) / 2
    one.noise = other.noise = (one.noise + other.noise) / 2
    one.fitness = other.fitness = (one.fitness + other.fitness) / 2
    one.set_size = other.set_size = (one.set_size + other.set_size) / 2


@inlined
def _tail(stream: Stream, length: int) -> int:
    """A mask of the symbols after a random cut between two of them."""
    return (2 << below(stream, length - 1)) - 1


@inlined
def start_child(settings: Record, totals: Record, child: Record, origin: int) -> None:
    """Turn a copy of a parent into a rule that has yet to prove itself."""
    child.numerosity = 1
    child.experience = settings.child_experience
    child.origin = origin
    if settings.child_start_population:
        child.error = mean_error(totals)
        child.fitness = mean_fitness(totals)
    if not settings.child_start_parents:
        child.error *= 0.25
    child.fitness *= 0.1
    child.noise *= settings.inherited_noise
