// Sliders, menus and switches. Each stands at one of its options, which are texts.

import { element } from "./elements.js";

function slider({ options }) {
  const input = element("input", { type: "range", max: options.length - 1 });
  const output = element("span", { class: "value", "aria-hidden": true });
  return {
    parts: [input, output],
    read: () => options[input.valueAsNumber],
    show(option) {
      input.value = options.indexOf(option);
      input.setAttribute("aria-valuetext", option);
      output.textContent = option;
    },
  };
}

function menu({ options }) {
  const select = element("select", {}, ...options.map((option) => new Option(option)));
  return {
    parts: [select],
    read: () => select.value,
    show(option) {
      select.value = option;
    },
  };
}

function onOffSwitch() {
  const input = element("input", { type: "checkbox", role: "switch" });
  return {
    parts: [input],
    read: () => (input.checked ? "on" : "off"),
    show(option) {
      input.checked = option === "on";
    },
  };
}

const WIDGETS = { slider, menu, switch: onOffSwitch };

export class Controls {
  #widgets = new Map();

  /** `onChange` hears what the reader has changed, such as { slip: "0.5" }. */
  constructor(box, controls, onChange) {
    box.replaceChildren();
    for (const control of controls.filter(({ options }) => options.length > 1)) {
      const widget = WIDGETS[control.kind](control);
      const [input] = widget.parts;
      input.name = control.name;
      input.autocomplete = "off";
      input.addEventListener("input", () => onChange({ [control.name]: widget.read() }));
      const name = element("span", {}, control.label);
      box.append(element("label", { class: control.kind }, name, ...widget.parts));
      this.#widgets.set(control.name, widget);
    }
  }

  show(settings) {
    for (const [name, widget] of this.#widgets) widget.show(settings[name]);
  }
}
