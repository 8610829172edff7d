// One run's log as it grows, and its means. They are those of the library's `Result`.

export const TESTS_PER_POINT = 50;

export function mean(values) {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Point by point, as far as the shortest curve goes. */
export function meanCurve(curves) {
  const length = Math.min(...curves.map((curve) => curve.length));
  return Array.from({ length }, (_, point) => mean(curves.map((curve) => curve[point])));
}

export class Log {
  /** For the chart of steps, a point per test. For that of the error, a point per problem. */
  curves = { steps: [], error: [] };
  #steps = [];
  #capped = [];
  #recentSteps = 0;

  constructor(experiment) {
    this.experiment = experiment;
  }

  get problems() {
    return this.curves.error.length;
  }

  get isComplete() {
    return this.problems === this.experiment.problems;
  }

  get finalSteps() {
    return this.#finalMean(this.#steps);
  }

  get cappedShare() {
    return this.#finalMean(this.#capped);
  }

  add(rows) {
    rows.steps.forEach((steps, row) => {
      this.curves.error.push(rows.mean_error[row]);
      if (!rows.learning[row]) this.#addTest(steps, rows.capped[row]);
    });
  }

  #addTest(steps, capped) {
    this.#recentSteps += steps - (this.#steps.at(-TESTS_PER_POINT) ?? 0);
    this.#steps.push(steps);
    this.#capped.push(capped);
    this.curves.steps.push(this.#recentSteps / Math.min(this.#steps.length, TESTS_PER_POINT));
  }

  #finalMean(tests) {
    const laterHalf = Math.ceil(tests.length / 2);
    const afterExploring = this.experiment.finalTests || Infinity;
    return mean(tests.slice(-Math.min(laterHalf, afterExploring, xcsEngine.scoredTests)));
  }
}
