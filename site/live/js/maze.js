// A maze, with the agent on a walk that the engine has traced. A cell's side is 1.

import { shape } from "./elements.js";

const GAP = 0.04;

function centre([row, column]) {
  return [column + 0.5, row + 0.5];
}

function square([row, column], look) {
  const side = 1 - 2 * GAP;
  return shape("rect", {
    class: look,
    x: column + GAP,
    y: row + GAP,
    width: side,
    height: side,
    rx: 0.14,
  });
}

function at(cell, ...parts) {
  return shape("g", { transform: `translate(${centre(cell)})` }, ...parts);
}

/** The bearing of a move, in degrees clockwise from north. */
export function bearing([down, right]) {
  return (Math.atan2(right, -down) * 180) / Math.PI;
}

export class MazePicture {
  #trail = shape("polyline", { class: "trail" });
  #pointer = shape("path", { class: "pointer", d: "M-0.17,-0.28 0,-0.5 0.17,-0.28Z" });
  #notes = new Map(); // by aliased cell
  #bit = shape("text", { class: "bit" });
  #agent = shape("g", { class: "agent" }, this.#pointer, shape("circle", { r: 0.29 }), this.#bit);

  constructor(box, maze) {
    this.maze = maze;
    const [rows, columns] = maze.size;
    const leaf = shape("path", { class: "leaf", d: "M0,-0.2Q0,-0.42 0.2,-0.4Q0.2,-0.2 0,-0.2Z" });
    const fruit = shape("circle", { class: "food", cy: 0.05, r: 0.27 });
    for (const cell of maze.aliased) {
      const [x, y] = centre(cell);
      this.#notes.set(cell.join(), shape("text", { class: "note", x, y: y - 1 }));
    }
    const picture = shape(
      "svg",
      {
        viewBox: `0 0 ${columns} ${rows}`,
        role: "img",
        "aria-label": `The agent's walk in ${maze.name}`,
      },
      ...maze.obstacles.map((cell) => square(cell, "obstacle")),
      ...[...maze.cells, maze.food].map((cell) => square(cell, "empty")),
      ...maze.aliased.map((cell) => square(cell, "aliased")),
      ...maze.aliased.map((cell) => at(cell, shape("text", { class: "question" }, "?"))),
      ...this.#notes.values(),
      this.#trail,
      at(maze.food, fruit, leaf),
      this.#agent,
    );
    box.replaceChildren(picture);
    this.#agent.style.visibility = "hidden";
  }

  /** Above an aliased cell, write the bit with which the agent has stood on it. */
  noteBit({ cell, register }) {
    if (register) this.#notes.get(cell.join())?.replaceChildren(`bit ${register}`);
  }

  /** The agent at one of a walk's places, with a trail as far as `trailTo`. */
  show(places, place, trailTo = place) {
    const { cell, move, register } = places[place];
    const [x, y] = centre(cell);
    const offset = this.maze.offsets[move]; // none at the end, or to stand still
    this.#agent.classList.toggle("gliding", place > 0);
    this.#agent.style.transform = `translate(${x}px, ${y}px)`;
    this.#agent.style.visibility = "";
    this.#agent.dataset.register = register;
    this.#bit.textContent = register;
    this.#pointer.style.display = offset ? "" : "none";
    if (offset) this.#pointer.setAttribute("transform", `rotate(${bearing(offset)})`);
    const trail = places.slice(0, trailTo + 1).map((each) => centre(each.cell));
    this.#trail.setAttribute("points", trail.join(" "));
  }
}
