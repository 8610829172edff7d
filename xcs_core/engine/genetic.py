"""The genetic algorithm, which breeds within an action set (1999, §2; 1998, §II)."""

from .chance import Stream, below, happens, uniform
from .compiling import call_variant, inlined
from .layout import GA, NONE, ActionSet, Learner, Record
from .mutation import mutate
from .population import change_numerosity, insert, mean_error
from .subsumption import find_subsumer
from .votes import mean_fitness


@inlined
def ga_is_due(learner: Learner, now: int) -> bool:
    return bool(
        now - learner.action_set.state.mean_last_ga > learner.settings.ga_threshold
    )


@inlined
def run_ga(learner: Learner, now: int) -> None:
    """Two parents, chosen in proportion to fitness, have two children."""
    settings, population, action_set = (
        learner.settings,
        learner.population,
        learner.action_set,
    )
    total = 0.0
    for member in range(action_set.state.length):
        rule = population.rules[action_set.slots[member]]
        rule.last_ga = now
        total += rule.fitness
        action_set.weights[member] = total
    mother, father = select(learner), select(learner)

    children = learner.newborn
    children[0], children[1] = population.rules[mother], population.rules[father]
    crossed = happens(learner.stream, settings.crossover_rate)
    if crossed:
        cross(settings, learner.stream, children[0], children[1])
    for i in range(2):
        start_child(learner, children[i], GA)
    for i in range(2):
        mutate(learner, children[i])
        subsumer = (
            find_subsumer(learner, children[i], mother, father)
            if settings.ga_subsumption
            else NONE
        )
        if subsumer == NONE:
            one, other = (father, mother) if i else (mother, father)
            insert(population, settings, children[i], (one, other if crossed else one))
        else:
            change_numerosity(population, settings, subsumer, 1)


@inlined
def select(learner: Learner) -> int:
    if learner.hooks.select:
        return int(call_variant(learner.hooks.select, learner, 0.0, 0.0, 0.0, 0))
    return spin_wheel(learner.action_set, learner.stream)


@inlined
def spin_wheel(action_set: ActionSet, stream: Stream) -> int:
    """Roulette selection: the slot of a member of [A], given running sums of weights."""
    last = action_set.state.length - 1
    drawn, member = uniform(stream) * action_set.weights[last], 0
    for i in range(last):
        member += action_set.weights[i] <= drawn
    return int(action_set.slots[member])


@inlined
def cross(settings: Record, stream: Stream, one: Record, other: Record) -> None:
    """One-point crossover of the conditions. Rules in an action set share their action."""
    if settings.crossover_separate and settings.memory_bits > 0:
        sensor_bits = settings.condition_bits - settings.memory_bits
        swapped = _tail(stream, sensor_bits) << settings.memory_bits
        swapped |= (1 << below(stream, settings.memory_bits + 1)) - 1
    else:
        swapped = _tail(stream, settings.condition_bits)
    care, value = (one.care ^ other.care) & swapped, (one.value ^ other.value) & swapped
    one.care, other.care = one.care ^ care, other.care ^ care
    one.value, other.value = one.value ^ value, other.value ^ value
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
def start_child(learner: Learner, child: Record, origin: int) -> None:
    """Turn a copy of a parent into a rule that has yet to prove itself."""
    settings = learner.settings
    child.numerosity, child.experience, child.origin = (
        1,
        settings.child_experience,
        origin,
    )
    if settings.child_start_population:
        child.error, child.fitness = (
            mean_error(learner.population),
            mean_fitness(learner.population),
        )
    if not settings.child_start_parents:
        child.error *= 0.25
    child.fitness *= 0.1
    child.noise *= settings.inherited_noise
