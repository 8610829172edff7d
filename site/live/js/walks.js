// The engine's trace as walks: the places where the agent stood in each test.

/**
 * `rows` and `trace` are of the same problems, of which the first has the number `first`.
 * A walk that has found the food ends on it.
 */
export function testWalks(rows, trace, first, maze, actions) {
  const walks = [...rows.steps].map((steps, row) => ({
    problem: first + row + 1,
    steps,
    isTest: !rows.learning[row],
    isCapped: Boolean(rows.capped[row]),
    places: [],
  }));
  trace.problem.forEach((problem, step) => {
    const [move, written] = actions[trace.action[step]];
    const register = written ? String(trace.register[step]) : "";
    walks[problem - first].places.push({ cell: maze.cells[trace.cell[step]], move, register });
  });
  for (const { isCapped, places } of walks) {
    if (!isCapped) places.push({ cell: maze.food, register: places.at(-1).register });
  }
  return walks.filter((walk) => walk.isTest);
}
