"""Problems and moves, the same for every learner (1999, §3 and §4; 1998, §III)."""

from .chance import Stream, below, happens, uniform
from .compiling import inlined
from .layout import FOOD, MOVES, NULL_MOVE, World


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
    walk.cell = below(stream, len(world.input_of)) if schedule.start < 0 else schedule.start
    walk.register = 0
    world.problems[walk.problem].start = walk.cell
    world.problems[walk.problem].learning = walk.learning


@inlined
def sense(world: World) -> int:
    return int(world.inputs[world.input_of[world.walk.cell]])


@inlined
def make_move(world: World, stream: Stream, move: int) -> None:
    """With the cell's slip probability the move turns 45° either way, or is replaced by any move."""
    walk = world.walk
    walk.steps += 1
    if move == NULL_MOVE:
        return
    slip = world.slip[walk.cell]
    if world.schedule.uniform_slip:
        move = below(stream, MOVES) if happens(stream, slip) else move
    elif slip > 0:
        drawn = uniform(stream)
        move = (move + int(drawn < slip) - 2 * int(drawn < slip / 2)) % MOVES
    walk.cell = world.next_cell[walk.cell, move]


@inlined
def problem_is_over(world: World) -> bool:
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
def trace_step(world: World, action: int, least_error: float, fittest_error: float) -> None:
    walk = world.walk
    row = world.trace[walk.traced]
    row.problem, row.cell, row.register, row.action = walk.problem, walk.cell, walk.register, action
    row.least_error, row.fittest_error = least_error, fittest_error
    walk.traced += 1
