// The front page's box: its views, their scenes and controls, and the run that these ask for.

import { Chart, prepareSteps, stepsAxisOf } from "./chart.js";
import { Clock } from "./clock.js";
import { Controls } from "./controls.js";
import { element, reveal } from "./elements.js";
import { Engine } from "./engine.js";
import { Experiment, startingSettings } from "./experiment.js";
import { MazePicture } from "./maze.js";
import { Showing } from "./showing.js";

const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");
const LEAST_SHARE_TO_KEEP = 0.1; // of a run; a slider passes many on its way

function buttonsFor(box, choices, onChoice) {
  const button = (choice) => {
    const made = element("button", { type: "button" }, choice.title);
    made.addEventListener("click", () => onChoice(choice));
    return made;
  };
  box.replaceChildren(...choices.map(button));
}

function pressOnly(box, pressed) {
  for (const [place, button] of [...box.children].entries()) {
    button.setAttribute("aria-pressed", place === pressed);
  }
}

export class Watch {
  #running; // an AbortController
  #latest; // the run on show, with its name
  #earlier; // the one that it is compared with

  constructor(box, views) {
    this.box = box;
    this.views = views;
    this.stage = {
      engine: new Engine(),
      clock: new Clock(box),
      chart: new Chart(this.#part("chart")),
      arena: this.#part("arena"),
      caption: this.#part("caption"),
      census: this.#part("census"),
      classifiers: this.#part("classifiers"),
    };
    buttonsFor(this.#part("views"), views, (view) => this.open(view));
    this.#part("pause").addEventListener("click", () => this.#pause(!this.stage.clock.isPaused));
    this.#part("again").addEventListener("click", () => this.#takeNextSeed());
    REDUCED_MOTION.addEventListener("change", () => this.change({}));
    this.open(views[0]);
    reveal(box);
  }

  open(view) {
    this.view = view;
    this.settings = startingSettings(view.panel);
    this.#latest = undefined;
    this.#earlier = undefined;
    const shown = view.panel.controls
      .filter(({ name }) => name in view.shown)
      .map((control) => ({ ...control, label: view.shown[control.name] }));
    this.controls = new Controls(this.#part("controls"), shown, (changes) => this.change(changes));
    pressOnly(this.#part("views"), this.views.indexOf(view));
    buttonsFor(this.#part("scenes"), view.scenes, (scene) => this.change(scene.settings));
    this.#part("further").href = `notebooks/${view.notebook}.html`;
    this.#part("further").textContent = `notebook ${view.notebook.slice(0, 2)}`;
    this.change(view.scenes[0].settings);
  }

  change(changes) {
    this.settings = { ...this.settings, ...changes };
    this.controls.show(this.settings);
    const isSet = ([name, option]) => this.settings[name] === option;
    const scene = this.view.scenes.find(({ settings }) => Object.entries(settings).every(isSet));
    pressOnly(this.#part("scenes"), this.view.scenes.indexOf(scene));
    this.#part("story").textContent = (scene ?? this.view).text;
    const values = Object.entries(this.view.shown).map(
      ([name, label]) => `${label} ${this.settings[name]}`,
    );
    this.#pause(false);
    this.#run(values.join(", ") || scene.title.toLowerCase());
  }

  async #run(name) {
    this.#running?.abort();
    this.#running = new AbortController();
    const { signal } = this.#running;
    const experiment = new Experiment(this.view.panel, this.settings);
    this.stage.picture = new MazePicture(this.#part("maze"), this.view.maze);
    const line = this.#prepareChart(experiment, name);
    const showing = new Showing(this.stage, this.view, experiment, line, signal);
    this.#latest = { name, log: showing.log };
    try {
      await (REDUCED_MOTION.matches ? showing.showEnd() : showing.play());
    } catch (error) {
      if (!signal.aborted)
        this.#part("story").textContent = `The run has stopped: ${error.message}.`;
    }
  }

  /** Returns the new run's line. The run before stays, in grey. */
  #prepareChart(experiment, name) {
    const { chart } = this.stage;
    const [colour] = experiment.layout.colours;
    this.box.style.setProperty("--colour", colour);
    prepareSteps(chart, experiment, stepsAxisOf(this.view.panel, this.view.mostSteps));
    if (this.#latest?.log.problems > LEAST_SHARE_TO_KEEP * experiment.problems) {
      this.#earlier = this.#latest;
    }
    if (this.#earlier) {
      const line = chart.line("earlier", { name: `before: ${this.#earlier.name}` });
      chart.draw(line, this.#earlier.log.curves.steps);
    }
    return chart.line("mean", { colour, name });
  }

  #takeNextSeed() {
    const seed = (Number(this.settings.seed) + 1) % xcsEngine.streams.length;
    this.change({ seed: String(seed) });
  }

  #pause(isPaused) {
    this.stage.clock.isPaused = isPaused;
    this.#part("pause").textContent = isPaused ? "Play" : "Pause";
  }

  #part(name) {
    return this.box.querySelector(`.${name}`);
  }
}
