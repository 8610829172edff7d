// A notebook's Panel, live on its page.

import { Chart } from "./chart.js";
import { Controls } from "./controls.js";
import { reveal } from "./elements.js";
import { Experiment, startingSettings } from "./experiment.js";
import { mean } from "./log.js";
import { Plot } from "./plot.js";
import { Pool } from "./pool.js";
import { scoresTable } from "./scores.js";

// Browsers refuse to change the address at every step of a drag.
const ADDRESS_DELAY_MILLISECONDS = 200;
const REDRAW_MILLISECONDS = 100;

export class Panel {
  #pool = new Pool();
  #running = null; // an AbortController
  #addressTimer;
  #plot;
  #runsInTable;

  constructor(box, description, address) {
    this.box = box;
    this.description = description;
    this.address = address;
    this.chart = new Chart(this.#part("chart"));
    this.controls = new Controls(this.#part("controls"), description.controls, (changes) =>
      this.change(changes),
    );
    this.#part("run").addEventListener("click", () => (this.#running ? this.stop() : this.run()));
    this.#part("reset").addEventListener("click", () => this.change(startingSettings(description)));

    const { settings, complaints } = address.read();
    this.settings = { ...startingSettings(description), ...settings };
    this.#complain(complaints);
    this.#prepare();
    reveal(box);
    this.#runOnceInSight();
  }

  change(changes) {
    this.settings = { ...this.settings, ...changes };
    this.#complain([]);
    clearTimeout(this.#addressTimer);
    const updateAddress = () => history.replaceState(null, "", this.address.link(this.settings));
    this.#addressTimer = setTimeout(updateAddress, ADDRESS_DELAY_MILLISECONDS);
    this.run();
  }

  async run() {
    this.stop();
    const experiment = this.#prepare();
    if (experiment.refusal) return;
    this.#running = new AbortController();
    const { signal } = this.#running;
    this.#report("Running…");
    try {
      await this.#pool.run(this.#runsOf(experiment), signal, this.#redrawer(experiment));
      this.#show(experiment);
      this.stop("Done.");
    } catch (error) {
      if (!signal.aborted) this.stop(`The runs have stopped: ${error.message}.`);
    }
  }

  stop(status = "Stopped.") {
    this.#running?.abort();
    this.#running = null;
    this.#report(status);
  }

  /** Show the settings, with an empty chart and table. */
  #prepare() {
    const experiment = new Experiment(this.description, this.settings);
    this.controls.show(this.settings);
    this.#part("share").href = this.address.link(this.settings);
    this.#part("python").textContent = experiment.refusal ? "" : experiment.python;
    this.box.classList.toggle("refused", Boolean(experiment.refusal));
    this.#report(experiment.refusal ?? "");
    if (!experiment.refusal) {
      this.#plot = new Plot(this.chart, this.description, experiment);
      this.#runsInTable = undefined;
      this.#show(experiment);
    }
    return experiment;
  }

  /** Every learner's first run comes before any second one. */
  #runsOf(experiment) {
    const ofRun = (_, run) =>
      this.#plot.learners.map(({ logs }, learner) => ({
        job: experiment.job(learner, run),
        log: logs[run],
      }));
    return Array.from({ length: experiment.numbers.runs }, ofRun).flat();
  }

  /** Drawing competes with the workers for the cores, so it skips most of their reports. */
  #redrawer(experiment) {
    let due = 0;
    return () => {
      if (performance.now() < due) return;
      this.#show(experiment);
      due = performance.now() + REDRAW_MILLISECONDS;
    };
  }

  #show(experiment) {
    const { learners } = this.#plot;
    this.#plot.update();
    const complete = learners.flatMap(({ logs }) => logs.filter((log) => log.isComplete)).length;
    if (complete !== this.#runsInTable) {
      const table = scoresTable(this.description.chart, experiment, learners);
      this.#part("scores").replaceChildren(table);
      this.#runsInTable = complete;
    }
    const done = learners.flatMap(({ logs }) => logs.map((log) => log.problems));
    this.box.querySelector("progress").value = mean(done) / experiment.problems;
  }

  #runOnceInSight() {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      if (!this.#part("status").textContent) this.run();
    });
    observer.observe(this.box);
  }

  #report(status) {
    this.#part("status").textContent = status;
    this.#part("run").textContent = this.#running ? "Stop" : "Run";
  }

  #complain(complaints) {
    this.#part("complaint").textContent = complaints.join(" ");
    this.#part("complaint").hidden = !complaints.length;
  }

  #part(name) {
    return this.box.querySelector(`.${name}`);
  }
}
