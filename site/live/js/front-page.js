import { canRunEngine } from "./engine.js";
import { Watch } from "./watch.js";

if (canRunEngine()) new Watch(document.querySelector(".live.watch"), xcsPage);
