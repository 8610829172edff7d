"""Problems and moves, the same for every learner (1999, §3 and §4; 1998, §III)."""

from .chance import Stream, below, happens, uniform
from .compiling import inlined
from .layout import FOOD, MOVES, NULL_MOVE, REWARD, World


@inlined
def begin_problem(world: World, stream: Stream) -> None:
    """Start in a random empty cell with a clear register, either to learn or to be tested."""
    schedule, walk = world.schedule, world.walk
    if walk.problem >= schedule.problems:
        walk.learning = False
    elif schedule.alternate:
        walk.learning = walk.problem % 2 == 0
    else:
        walk.learning = below(stream, 2)
    walk.cell = (
        below(stream, len(world.input_of)) if schedule.start < 0 else schedule.start
    )
    walk.register = 0
    _arrive(world, stream)
    world.problems[walk.problem].start = walk.cell
    world.problems[walk.problem].learning = walk.learning


@inlined
def sense(world: World) -> int:
    return int(world.inputs[world.input_of[world.walk.cell]] | world.walk.unlisted)


@inlined
def loose_bits(world: World, memory_bits: int) -> int:
    return int(world.walk.unlisted << memory_bits | world.walk.register)


@inlined
def _arrive(world: World, stream: Stream) -> None:
    """Draw the noise on what the agent now senses, or is paid."""
    walk, noise = world.walk, world.schedule
    if walk.cell == FOOD:
        walk.reward = REWARD + (
            noise.reward * (2 * uniform(stream) - 1) if noise.reward else 0.0
        )
    elif noise.sensors or noise.irrelevant_bits:
        walk.unlisted = (
            below(stream, 1 << noise.irrelevant_bits) if noise.irrelevant_bits else 0
        )
        if noise.sensors:
            walk.unlisted |= world.clean[walk.cell]
            for sensor in range(MOVES):
                walk.unlisted ^= world.flips[walk.cell, sensor] * happens(
                    stream, noise.sensors
                )


@inlined
def make_move(world: World, stream: Stream, move: int) -> None:
    walk = world.walk
    walk.steps += 1
    if move != NULL_MOVE:
        walk.cell = world.next_cell[walk.cell, _slipped(world, stream, move)]
    _arrive(world, stream)


@inlined
def _slipped(world: World, stream: Stream, move: int) -> int:
    """With the cell's slip probability the move turns 45° either way, or is replaced by any move."""
    slip = world.slip[world.walk.cell]
    if world.schedule.uniform_slip:
        move = below(stream, MOVES) if happens(stream, slip) else move
    elif slip > 0:
        drawn = uniform(stream)
        move = (move + int(drawn < slip) - 2 * int(drawn < slip / 2)) % MOVES
    return move


@inlined
def is_over(world: World) -> bool:
    return bool(world.walk.cell == FOOD or world.walk.steps >= world.schedule.max_steps)


@inlined
def end_problem(world: World, macroclassifiers: int, mean_error: float) -> None:
    walk = world.walk
    row = world.problems[walk.problem]
    row.steps, row.capped = walk.steps, walk.cell != FOOD
    row.macroclassifiers, row.mean_error = macroclassifiers, mean_error
    walk.problem += 1
    walk.steps = 0


@inlined
def is_traced(world: World) -> bool:
    return bool(world.walk.problem >= world.schedule.first_traced)


@inlined
def trace_step(
    world: World, action: int, least_error: float, fittest_error: float
) -> None:
    walk = world.walk
    row = world.trace[walk.traced]
    row.problem, row.cell, row.register, row.action = (
        walk.problem,
        walk.cell,
        walk.register,
        action,
    )
    row.least_error, row.fittest_error = least_error, fittest_error
    walk.traced += 1
