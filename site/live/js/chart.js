// Curves on fixed axes. Everything is placed by shares of the frame, so any width will do.

import { element, shape, withCommas } from "./elements.js";
import { TESTS_PER_POINT } from "./log.js";

const SIDE = 1000; // of the drawing, which is stretched to the frame
const MOST_POINTS = 400;
const ROUND_NUMBERS = [1, 10, 100, 1000, 10000].flatMap((unit) => [unit, 2 * unit, 5 * unit]);

export function linearAxis(title, highest) {
  const step = ROUND_NUMBERS.find((each) => 5 * each >= highest);
  const ticks = Array.from({ length: Math.floor(highest / step) + 1 }, (_, tick) => tick * step);
  return { title, ticks, highest, share: (value) => value / highest };
}

/** Logarithmic, so that a learner that fails leaves the others readable. */
function stepsAxis(lowest, highest) {
  return {
    title: `steps to food (mean of ${TESTS_PER_POINT} tests)`,
    ticks: ROUND_NUMBERS.filter((tick) => lowest <= tick && tick <= highest),
    share: (value) => Math.log(value / lowest) / Math.log(highest / lowest),
  };
}

export class Chart {
  #x;
  #y;
  #drawing;
  #legend;

  constructor(box) {
    this.box = box;
  }

  /** Start again, with these axes and no curves. */
  clear(x, y) {
    this.#x = x;
    this.#y = y;
    this.#legend = element("div", { class: "legend" });
    this.#drawing = shape("svg", {
      viewBox: `0 0 ${SIDE} ${SIDE}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `Curves of ${y.title}, against ${x.title}`,
    });
    const label = (axis, side) => (tick) => {
      const style = `${side}: ${100 * axis.share(tick)}%`;
      return element("span", { class: `tick from-${side}`, style }, withCommas(tick));
    };
    const labels = [...x.ticks.map(label(x, "left")), ...y.ticks.map(label(y, "bottom"))];
    this.box.replaceChildren(
      element("div", { class: "y-title" }, y.title),
      element("div", { class: "frame" }, this.#drawing, ...labels),
      element("div", { class: "x-title" }, x.title),
      this.#legend,
    );
    for (const tick of y.ticks) this.line("grid").setAttribute("d", this.#across(tick));
  }

  /** An empty line. `look` is its class, and a name puts it in the legend. */
  line(look, { colour, name } = {}) {
    const attributes = { class: look, ...(colour && { style: `--colour: ${colour}` }) };
    if (name) {
      const sample = shape(
        "svg",
        { viewBox: "0 0 20 10" },
        shape("path", { d: "M0,5H20", ...attributes }),
      );
      this.#legend.append(element("span", {}, sample, name));
    }
    return this.#drawing.appendChild(shape("path", attributes));
  }

  level(value, name) {
    this.line("level", { name }).setAttribute("d", this.#across(value));
  }

  moment(value, name) {
    this.line("moment", { name }).setAttribute("d", `M${this.#left(value)},0V${SIDE}`);
  }

  /** Let a line show these values, of which the first stands at 1. */
  draw(line, values) {
    const stride = Math.ceil(this.#x.highest / MOST_POINTS);
    const points = [];
    for (let count = 1; count <= values.length; count += stride) {
      points.push(`${this.#left(count)},${this.#top(values[count - 1])}`);
    }
    if (points.length) line.setAttribute("d", `M${points.join(" ")}`);
  }

  #across(value) {
    return `M0,${this.#top(value)}H${SIDE}`;
  }

  #left(value) {
    return (SIDE * this.#x.share(value)).toFixed(1);
  }

  #top(value) {
    return (SIDE * (1 - this.#y.share(value))).toFixed(1);
  }
}

/** Empty axes for an experiment's steps, with its yardstick and the end of its exploration. */
export function prepareSteps(chart, experiment, y) {
  const { tests, finalTests, yardstick } = experiment;
  chart.clear(linearAxis("test problems", tests), y);
  chart.level(yardstick.steps, `${yardstick.name}, ${yardstick.steps.toFixed(2)}`);
  if (finalTests && tests > finalTests) chart.moment(tests - finalTests, "exploration stops");
}

/** From under the least yardstick that the panel's controls can reach, so that it never moves. */
export function stepsAxisOf(panel, highest) {
  const yardsticks = Object.values(panel.yardsticks.table).map(([, steps]) => steps);
  return stepsAxis(0.75 * Math.min(...yardsticks), highest);
}
