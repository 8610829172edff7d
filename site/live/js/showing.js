// One run on the front page: its curve grows, while the agent walks its latest tests.

import { strongest } from "./classifiers.js";
import { withCommas } from "./elements.js";
import { Log } from "./log.js";
import { testWalks } from "./walks.js";

const RUN_MILLISECONDS = 16000;
const FRAME_MILLISECONDS = 50;
const CLASSIFIERS_MILLISECONDS = 700;
const STEP_MILLISECONDS = 260;
const HURRIED_STEP_MILLISECONDS = 90;
const REST_MILLISECONDS = 500;
const MOST_UNHURRIED_STEPS = 12;
const MOST_STEPS_SHOWN = 30;
const WALKS_KEPT = 30;

export class Showing {
  #walks = []; // of the latest tests; the next to be shown is last

  /** `stage` has the engine, the clock, and what there is to draw on. */
  constructor(stage, view, experiment, line, signal) {
    Object.assign(this, { stage, view, experiment, line, signal });
    this.actions = view.actions[experiment.settings.memory_bits ?? 0];
    this.log = new Log(experiment);
  }

  /** It goes on until its signal is aborted. */
  async play() {
    await this.#start();
    await Promise.all([this.#learnInTime(), this.#walkOnAndOn()]);
  }

  /** Only the outcome, for a reader who wants no motion. */
  async showEnd() {
    this.stage.caption.textContent = "Learning…";
    await this.#start();
    while (!this.log.isComplete) await this.#learn(this.experiment.problems);
    this.stage.chart.draw(this.line, this.log.curves.steps);
    await this.#showClassifiers();
    const visited = this.#walks.flatMap(({ places }) => places);
    for (const place of visited) this.stage.picture.noteBit(place);
    const walk = this.#walks.at(-1);
    this.#describe(walk);
    this.stage.picture.show(walk.places, 0, walk.places.length);
  }

  async #start() {
    await this.#ask("start", this.experiment.job(0, 0, { traced: true }));
  }

  /** Up to so many problems, or as many as the engine's trace is sure to hold. */
  async #learn(wanted) {
    const [, traceRows] = this.experiment.layout.memories[0].tables.trace;
    const first = this.log.problems;
    const fitting = first + Math.floor(traceRows / this.view.panel.maxSteps);
    const until = Math.min(wanted, fitting, this.experiment.problems);
    const rows = await this.#ask("advance", { until });
    const walks = testWalks(rows, await this.#ask("trace"), first, this.view.maze, this.actions);
    this.#walks = [...this.#walks, ...walks].slice(-WALKS_KEPT);
    this.log.add(rows);
  }

  /** Slowly at first, when most is learned. */
  async #learnInTime() {
    const { clock, chart } = this.stage;
    const started = clock.now();
    let classifiersDue = started;
    while (!this.log.isComplete) {
      const now = clock.now();
      const share = ((now - started) / RUN_MILLISECONDS) ** 2;
      await this.#learn(1 + Math.floor(share * this.experiment.problems));
      chart.draw(this.line, this.log.curves.steps);
      if (now >= classifiersDue || this.log.isComplete) {
        await this.#showClassifiers();
        classifiersDue = now + CLASSIFIERS_MILLISECONDS;
      }
      await clock.until(this.signal, now + FRAME_MILLISECONDS);
    }
  }

  /** The latest test. Once the run is over, its last ones in turn. */
  async #walkOnAndOn() {
    while (!this.#walks.length) await this.#wait(HURRIED_STEP_MILLISECONDS);
    for (;;) {
      const walk = this.#walks.pop();
      this.#walks.unshift(walk);
      await this.#walk(walk);
    }
  }

  async #walk(walk) {
    const pace = walk.steps > MOST_UNHURRIED_STEPS ? HURRIED_STEP_MILLISECONDS : STEP_MILLISECONDS;
    this.stage.arena.style.setProperty("--pace", `${pace}ms`);
    this.#describe(walk);
    for (const place of walk.places.slice(0, MOST_STEPS_SHOWN).keys()) {
      this.stage.picture.show(walk.places, place);
      await this.#wait(place ? pace : REST_MILLISECONDS);
      this.stage.picture.noteBit(walk.places[place]);
    }
    await this.#wait(REST_MILLISECONDS / 2);
  }

  #describe({ problem, steps, isCapped }) {
    const outcome = `${isCapped ? "no food" : "food"} in ${steps} ${steps === 1 ? "step" : "steps"}`;
    this.stage.caption.textContent = `Problem ${withCommas(problem)}: ${outcome}`;
  }

  async #showClassifiers() {
    const { population, cards } = strongest(await this.#ask("rules"), this.view.maze, this.actions);
    this.stage.classifiers.replaceChildren(...cards);
    this.stage.census.textContent =
      `The strongest of ${withCommas(population)} classifiers. ` +
      "Each says: if the cells around look like this, that move pays so much. A\u00a0# matches 0 and 1.";
  }

  #ask(request, details) {
    return this.stage.engine.ask(this.signal, request, details);
  }

  #wait(milliseconds) {
    const { clock } = this.stage;
    return clock.until(this.signal, clock.now() + milliseconds);
  }
}
