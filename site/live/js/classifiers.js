// The classifiers with the most copies, each as a picture of what it asks of the cells around.

import { element, shape, withCommas } from "./elements.js";
import { bearing } from "./maze.js";

const SHOWN = 6;
const READS = { 0: "if the bit is 0", 1: "if the bit is 1", "#": "with any bit" };
const WRITES = { 0: "writes 0", 1: "writes 1", "#": "keeps it" };
const LOOKS = { ".": "empty", T: "obstacle", F: "food" };

/** As the papers write a condition: 0, 1, and # for either. */
function ternary(care, value, length) {
  const symbol = (_, place) => {
    const bit = length - 1 - place;
    return (care >> bit) & 1 ? (value >> bit) & 1 : "#";
  };
  return Array.from({ length }, symbol).join("");
}

/** What one sensor's two symbols stand for, if that is just one thing. */
function lookOf(symbols, sensor) {
  const pattern = new RegExp(symbols.replaceAll("#", "."));
  const fits = (thing) => pattern.test(sensor[thing].toString(2).padStart(2, "0"));
  const things = Object.keys(sensor).filter(fits);
  return things.length === 1 ? LOOKS[things[0]] : "open";
}

function neighbourhood(condition, move, maze) {
  const squares = Object.values(maze.offsets).flatMap(([y, x], place) => {
    const symbols = condition.slice(2 * place, 2 * place + 2);
    const look = lookOf(symbols, maze.sensor);
    return [
      shape("rect", { class: look, x: x - 0.46, y: y - 0.46, width: 0.92, height: 0.92, rx: 0.14 }),
      shape("text", { class: `on-${look}`, x, y }, symbols),
    ];
  });
  const offset = maze.offsets[move];
  const action = offset
    ? shape("path", {
        d: "M0,0.3V-0.3M-0.24,-0.06 0,-0.3 0.24,-0.06",
        transform: `rotate(${bearing(offset)})`,
      })
    : shape("circle", { r: 0.12 });
  action.classList.add("action");
  const label = `If it senses ${condition}, ${offset ? `move ${move}` : "stand still"}`;
  return shape(
    "svg",
    { viewBox: "-1.5 -1.5 3 3", role: "img", "aria-label": label },
    ...squares,
    action,
  );
}

function card(rules, slot, maze, actions) {
  const [move, written] = actions[rules.action[slot]];
  const condition = ternary(rules.care[slot], rules.value[slot], maze.inputBits + written.length);
  const copies = rules.numerosity[slot];
  const facts = [
    `predicts ${withCommas(rules.prediction[slot])}`,
    `${copies} ${copies === 1 ? "copy" : "copies"}`,
  ];
  if (written) facts.unshift(READS[condition.slice(maze.inputBits)], WRITES[written]);
  const picture = neighbourhood(condition.slice(0, maze.inputBits), move, maze);
  return element("li", {}, picture, ...facts.map((fact) => element("span", {}, fact)));
}

/** `actions` has the move and the internal action for each action's number. */
export function strongest(rules, maze, actions) {
  const { numerosity } = rules;
  const slots = [...numerosity.keys()].filter((slot) => numerosity[slot] > 0);
  slots.sort((one, other) => numerosity[other] - numerosity[one]);
  const cards = slots.slice(0, SHOWN).map((slot) => card(rules, slot, maze, actions));
  return { population: slots.length, cards };
}
