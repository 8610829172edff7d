"""Problems and moves, the same for every learner (1999, §3 and §4; 1998, §III)."""

from .callback import call_python
from .chance import Stream, below, happens, uniform
from .compiling import inlined, outlined
from .layout import FOOD, MOVES, NONE, NULL_MOVE, Record, World


@inlined
def begin_problem(world: World, stream: Stream) -> None:
    """Start in a random empty cell with a clear register, to learn or to be tested."""
    schedule = world.schedule
    walk = world.walk
    if walk.problem >= schedule.problems:
        walk.learning = False
    elif schedule.alternate:
        walk.learning = walk.problem % 2 == 0
    else:
        walk.learning = below(stream, 2)
    if schedule.start < 0:
        walk.cell = below(stream, len(world.input_of))
    else:
        walk.cell = schedule.start
    walk.register = 0
    if schedule.task:
        _ask_task(world, NONE)
    else:
        _arrive(world, stream)
    world.problems[walk.problem].start = walk.cell
    world.problems[walk.problem].learning = walk.learning


@inlined
def sense(world: World) -> int:
    return int(world.inputs[world.input_of[world.walk.cell]] | world.walk.unlisted)


@inlined
def loose_bits(walk: Record, memory_bits: int) -> int:
    return int(walk.unlisted << memory_bits | walk.register)


@inlined
def _arrive(world: World, stream: Stream) -> None:
    """Draw the noise on what the agent now senses, or is paid."""
    walk = world.walk
    noise = world.schedule
    if walk.cell == FOOD:
        walk.reward = world.schedule.food
        if noise.reward:
            walk.reward += noise.reward * (2 * uniform(stream) - 1)
        return
    walk.reward = 0.0
    walk.unlisted = 0
    if noise.irrelevant_bits:
        walk.unlisted = below(stream, 1 << noise.irrelevant_bits)
    if noise.sensors:
        walk.unlisted |= world.clean[walk.cell]
        for sensor in range(MOVES):
            if happens(stream, noise.sensors):
                walk.unlisted ^= world.flips[walk.cell, sensor]


@inlined
def make_move(world: World, stream: Stream, move: int) -> None:
    walk = world.walk
    walk.steps += 1
    if world.schedule.task:
        _ask_task(world, move)
        return
    if move != NULL_MOVE:
        move = _slipped(world.schedule, stream, move, world.slip[walk.cell])
        walk.cell = world.next_cell[walk.cell, move]
    _arrive(world, stream)


@outlined
def _ask_task(world: World, move: int) -> None:
    walk = world.walk
    schedule = world.schedule
    walk.is_asking = True
    walk.unlisted, reward, ended, walk.truncated = call_python(schedule.task, move)
    walk.is_asking = False
    walk.cell = FOOD if ended else 0
    walk.reward = reward / schedule.reward_unit * schedule.food
    world.returns[walk.problem]["return"] += reward


@inlined
def note_miss(world: World, miss: float) -> None:
    """The system error: how far the prediction for the action was from its payoff."""
    schedule = world.schedule
    error = abs(miss) / schedule.food * schedule.reward_unit
    world.returns[world.walk.problem].system_error += error


@inlined
def _slipped(schedule: Record, stream: Stream, move: int, slip: float) -> int:
    """With the probability `slip`, the move turns 45° either way, or is any move."""
    if schedule.uniform_slip:
        return below(stream, MOVES) if happens(stream, slip) else move
    if slip == 0:
        return move
    drawn = uniform(stream)
    turn = int(drawn < slip) - 2 * int(drawn < slip / 2)  # −1, +1 or 0, with no branch
    return (move + turn) % MOVES


@inlined
def is_over(walk: Record, schedule: Record) -> bool:
    return bool(walk.cell == FOOD or walk.steps >= schedule.max_steps or walk.truncated)


@inlined
def end_problem(world: World, macroclassifiers: int, mean_error: float) -> None:
    walk = world.walk
    row = world.problems[walk.problem]
    row.steps = walk.steps
    row.capped = walk.cell != FOOD
    row.macroclassifiers = macroclassifiers
    row.mean_error = mean_error
    if world.schedule.task:
        world.returns[walk.problem].system_error /= walk.steps
    walk.problem += 1
    walk.steps = 0


@inlined
def is_traced(walk: Record, schedule: Record) -> bool:
    return bool(walk.problem >= schedule.first_traced)


@inlined
def trace_step(
    world: World, action: int, least_error: float, fittest_error: float
) -> None:
    walk = world.walk
    row = world.trace[walk.traced]
    row.problem = walk.problem
    row.cell = walk.cell
    row.register = walk.register
    row.action = action
    row.least_error = least_error
    row.fittest_error = fittest_error
    walk.traced += 1
