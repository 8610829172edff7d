// Making elements. Children that are strings become text, and never markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function withCommas(number) {
  return Math.round(number).toLocaleString("en");
}

/** Exchange the note that a live box cannot work for its content. */
export function reveal(box) {
  box.querySelector(".unavailable").remove();
  box.querySelector(".working").hidden = false;
}
