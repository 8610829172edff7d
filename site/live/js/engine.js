// A page's side of worker.js.

import { bytesOf } from "./memory.js";

export function canRunEngine() {
  const hasParts = globalThis.WebAssembly && globalThis.Worker && globalThis.xcsEngine;
  return Boolean(hasParts) && WebAssembly.validate(bytesOf(xcsEngine.webassembly));
}

export class Engine {
  #worker;
  #loaded;
  #waiting = []; // answers come in the order of the requests

  constructor() {
    // From file://, a worker cannot be started from a file.
    const script = new Blob([xcsEngine.worker], { type: "text/javascript" });
    this.#worker = new Worker(URL.createObjectURL(script));
    this.#worker.addEventListener("message", ({ data }) => {
      const { resolve, reject } = this.#waiting.shift();
      if ("failure" in data) reject(new Error(data.failure));
      else resolve(data.answer);
    });
    this.#worker.addEventListener("error", () => {
      for (const { reject } of this.#waiting) reject(new Error("the engine could not start"));
    });
    const { webassembly, stateAddress } = xcsEngine;
    this.#loaded = this.#send("load", { webassembly, stateAddress });
  }

  /** Once `signal` is aborted this throws, so a cancelled run neither asks nor hears any more. */
  async ask(signal, request, details) {
    await this.#loaded;
    signal.throwIfAborted();
    const answer = await this.#send(request, details);
    signal.throwIfAborted();
    return answer;
  }

  #send(request, details) {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      this.#worker.postMessage({ request, details });
    });
  }
}
