// A panel's settings in the page's address: ?slip=0.5 for the first, ?2.slip=0.5 for the second.

const MOST_QUOTED = 40;
const SPHINX_OWN = ["highlight"];

function quoted(text) {
  return `“${text.length > MOST_QUOTED ? `${text.slice(0, MOST_QUOTED)}…` : text}”`;
}

function optionFor({ kind, options }, text) {
  const typed = text.trim().toLowerCase();
  const isSameNumber = (option) => kind === "slider" && typed && Number(option) === Number(typed);
  return options.find((option) => option.toLowerCase() === typed || isSameNumber(option));
}

function allowed({ kind, options }) {
  if (kind !== "slider") return `one of ${options.join(", ")}`;
  return `one of ${options[0]}, ${options[1]}, ${options[2]} … ${options.at(-1)}`;
}

export class Address {
  /** For the panel at `place`, from 0, among so many on the page. */
  constructor(controls, place, panels) {
    this.controls = controls;
    this.prefixes = Array.from({ length: panels }, (_, each) => (each ? `${each + 1}.` : ""));
    this.prefix = this.prefixes[place];
    this.anchor = `panel-${place + 1}`;
  }

  /** The settings that it holds, and a sentence for each that cannot be used. */
  read() {
    const settings = {};
    const complaints = [];
    for (const [key, text] of new URLSearchParams(location.search)) {
      if (!this.#owns(key)) continue;
      const control = this.controls.find(({ name }) => this.prefix + name === key);
      const option = control && optionFor(control, text);
      if (option !== undefined) {
        settings[control.name] = option;
      } else if (control) {
        const fault = `The link gives ${control.label} as ${quoted(text)}`;
        complaints.push(
          `${fault}, but it must be ${allowed(control)}. It is left at ${control.start}.`,
        );
      } else {
        complaints.push(`The link sets ${quoted(key)}, which is not among these controls.`);
      }
    }
    return { settings, complaints };
  }

  /** It names every setting, so that it outlasts a change to where the controls start. */
  link(settings) {
    const url = new URL(location);
    for (const key of [...url.searchParams.keys()]) {
      if (this.#owns(key)) url.searchParams.delete(key);
    }
    for (const { name, options } of this.controls) {
      if (options.length > 1) url.searchParams.set(this.prefix + name, settings[name]);
    }
    url.hash = this.anchor;
    return url.href;
  }

  #owns(key) {
    const prefix = this.prefixes.findLast((each) => key.startsWith(each));
    return prefix === this.prefix && !SPHINX_OWN.includes(key);
  }
}
