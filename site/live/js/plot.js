// An experiment's runs on a panel's chart: a thin line for each, and a thick one for their mean.

import { linearAxis, prepareSteps, stepsAxisOf } from "./chart.js";
import { Log, meanCurve } from "./log.js";

const HIGHEST_ERROR = 150;

function prepareErrors(chart, experiment) {
  const errors = linearAxis("mean prediction error (payoff units)", HIGHEST_ERROR);
  chart.clear(linearAxis("problems", experiment.problems), errors);
  for (const threshold of experiment.layout.errorThresholds) chart.level(threshold, "ε0");
}

export class Plot {
  #drawn = new Map(); // for each line, how much it shows

  constructor(chart, panel, experiment) {
    this.chart = chart;
    this.quantity = panel.chart;
    if (panel.chart === "error") prepareErrors(chart, experiment);
    else prepareSteps(chart, experiment, stepsAxisOf(panel, panel.maxSteps));

    this.learners = panel.labels.map((label, place) => {
      const colour = experiment.layout.colours[place];
      const logs = Array.from({ length: experiment.numbers.runs }, () => new Log(experiment));
      return { label, colour, logs, lines: logs.map(() => chart.line("single", { colour })) };
    });
    for (const learner of this.learners) {
      learner.meanLine = chart.line("mean", { colour: learner.colour, name: learner.label });
    }
  }

  update() {
    const curveOf = (log) => log.curves[this.quantity];
    for (const { logs, lines, meanLine } of this.learners) {
      logs.forEach((log, run) => {
        this.#draw(lines[run], log.problems, () => curveOf(log));
      });
      const complete = logs.filter((log) => log.isComplete);
      this.#draw(meanLine, complete.length, () => meanCurve(complete.map(curveOf)));
    }
  }

  #draw(line, amount, curve) {
    if (amount > (this.#drawn.get(line) ?? 0)) this.chart.draw(line, curve());
    this.#drawn.set(line, amount);
  }
}
