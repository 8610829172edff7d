// The table under a panel's chart: how each learner's complete runs have ended.

import { element } from "./elements.js";
import { mean } from "./log.js";

/** A capped test would have taken longer, so a mean that includes one is a lower bound. */
function bounded(value, capped) {
  return element("data", { value }, `${capped ? "≥\u00a0" : ""}${value.toFixed(2)}`);
}

function percent(share) {
  return share < 0.001 ? "under 0.1%" : `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
}

function finalSteps(logs) {
  const capped = mean(logs.map((log) => log.cappedShare));
  const steps = bounded(mean(logs.map((log) => log.finalSteps)), capped);
  return capped ? [steps, " ", element("small", {}, `${percent(capped)} capped`)] : [steps];
}

function finalError(logs) {
  return [bounded(mean(logs.map((log) => log.curves.error.at(-1))), false)];
}

function ratio(logs) {
  const { steps } = logs[0].experiment.yardstick;
  const capped = logs.some((log) => log.cappedShare);
  return [bounded(mean(logs.map((log) => log.finalSteps)) / steps, capped)];
}

function eachRatio(logs) {
  const bestFirst = [...logs].sort((one, other) => one.finalSteps - other.finalSteps);
  return bestFirst.flatMap((log) => [...ratio([log]), " "]);
}

export function scoresTable(chart, experiment, learners) {
  const byYardstick = `÷ ${experiment.yardstick.name}`;
  const columns =
    chart === "error"
      ? { "final error": finalError, "final steps": finalSteps, [byYardstick]: ratio }
      : { "final steps": finalSteps, [byYardstick]: ratio, "each run, best first": eachRatio };
  const row = ({ label, logs }) => {
    const complete = logs.filter((log) => log.isComplete);
    const cell = ([heading, content]) =>
      element("td", { "data-label": heading }, ...(complete.length ? content(complete) : []));
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, label),
      ...Object.entries(columns).map(cell),
    );
  };
  const headings = ["learner", ...Object.keys(columns)].map((text) => element("th", {}, text));
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...headings)),
    element("tbody", {}, ...learners.map(row)),
  );
}
