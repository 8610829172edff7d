import { Address } from "./address.js";
import { canRunEngine } from "./engine.js";
import { Panel } from "./panel.js";

if (canRunEngine()) {
  document.querySelectorAll(".live.panel").forEach((box, place) => {
    const description = xcsPage[place];
    new Panel(box, description, new Address(description.controls, place, xcsPage.length));
  });
}
