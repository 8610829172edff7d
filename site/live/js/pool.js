// Runs shared out among workers, one for each core.

import { Engine } from "./engine.js";

const MOST_WORKERS = 8;
const SLICE_MILLISECONDS = 40; // the longest that a change waits for a worker

async function complete(engine, { job, log }, signal, onProgress) {
  await engine.ask(signal, "start", job);
  const slice = { until: log.experiment.problems, milliseconds: SLICE_MILLISECONDS };
  while (!log.isComplete) {
    log.add(await engine.ask(signal, "advance", slice));
    onProgress();
  }
}

export class Pool {
  #engines = [];

  /** Fill each run's log. The call before must have ended, or had its signal aborted. */
  async run(runs, signal, onProgress) {
    const workers = Math.min(navigator.hardwareConcurrency || 2, MOST_WORKERS, runs.length);
    while (this.#engines.length < workers) this.#engines.push(new Engine());
    const waiting = [...runs];
    const work = async (engine) => {
      while (waiting.length) await complete(engine, waiting.shift(), signal, onProgress);
    };
    await Promise.all(this.#engines.map(work));
  }
}
