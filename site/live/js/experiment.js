// What a panel's controls ask for. panels.py has prepared every answer, and this looks it up.

export class Experiment {
  /** `settings` has the chosen option of each control, by the control's name. */
  constructor(panel, settings) {
    const place = (control) => control.options.indexOf(settings[control.name]);
    const { controls, yardsticks } = panel;
    const ofYardstick = controls.filter(({ name }) => yardsticks.controls.includes(name));
    const sliders = controls.filter(({ kind }) => kind === "slider");

    this.settings = settings;
    this.numbers = Object.fromEntries(sliders.map(({ name }) => [name, Number(settings[name])]));
    this.layout = panel.layouts[controls.map((each) => each.layouts[place(each)]).join()];
    const [name, steps] = yardsticks.table[ofYardstick.map(place).join()];
    this.yardstick = { name, steps };
    this.finalTests = panel.finalTests;
    this.problems = this.numbers.problems + this.finalTests;
    // A coin decides whether a problem is a test, so a run has only about this many.
    this.tests = this.numbers.problems / 2 + this.finalTests;
  }

  /** What the library would say instead of running, if anything. */
  get refusal() {
    const isChosen = ({ name, option }) => this.settings[name] === option;
    const refusal = this.layout.refusal ?? this.layout.tooSmall.find(isChosen)?.refusal;
    return refusal && this.#filledIn(refusal);
  }

  get python() {
    return this.#filledIn(this.layout.code);
  }

  /** What a worker needs in order to start one run of one learner. */
  job(learner, run, { traced = false } = {}) {
    return {
      layout: this.layout.memories[learner],
      numbers: this.numbers,
      stream: xcsEngine.streams[this.numbers.seed][run],
      firstTraced: traced ? 0 : this.problems,
    };
  }

  #filledIn(text) {
    return text.replace(/<(\w+)>/g, (_, name) => this.settings[name]);
  }
}

export function startingSettings(panel) {
  return Object.fromEntries(panel.controls.map(({ name, start }) => [name, start]));
}
