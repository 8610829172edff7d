// The engine's thread. It holds one run, and works on it only for as long as it is asked to.

import { bytesOf, Memory } from "./memory.js";

// Short calls keep the clock in sight, and let the browser swap in its optimised code.
const STEPS_PER_CALL = 500n;

let memory;
let entries;
let stateAddress;
let run;

function load(engine) {
  stateAddress = engine.stateAddress;
  memory = new Memory(stateAddress);
  const module = new WebAssembly.Module(bytesOf(engine.webassembly));
  const env = {
    __linear_memory: memory.linear,
    __stack_pointer: new WebAssembly.Global({ value: "i32", mutable: true }, stateAddress),
    __indirect_function_table: new WebAssembly.Table({ element: "anyfunc", initial: 1 }),
  };
  // The rest are Python's functions, which only a Gymnasium task would call.
  for (const { name } of WebAssembly.Module.imports(module)) {
    env[name] ??= () => {
      throw new Error(`a browser has no ${name}`);
    };
  }
  entries = new WebAssembly.Instance(module, { env }).exports;
}

function start({ layout, numbers, stream, firstTraced }) {
  run = layout;
  memory.clear(stateAddress, run.size);
  for (const fill of run.fills) memory.fill(...fill);
  memory.fill(run.stream, stream);
  for (const [name, places] of Object.entries(run.numbers)) {
    for (const place of places) memory.write(place, numbers[name]);
  }
  memory.write(run.places.firstTraced, firstTraced);
}

/** Go on until so many problems are done, or time is up. Returns the log's new rows. */
function advance({ until, milliseconds = Infinity }) {
  const { places, tables } = run;
  const deadline = performance.now() + milliseconds;
  const done = () => memory.read(places.problemsDone);
  const first = done();
  memory.write(places.problemsWanted, until);
  memory.write(places.stepsTraced, 0);
  while (done() < until && performance.now() < deadline) {
    if (entries[run.entry](stateAddress, STEPS_PER_CALL)) throw new Error("the engine has failed");
  }
  const columns = ["steps", "learning", "capped", "mean_error"];
  return memory.columns(tables.problems, columns, first, done());
}

/** The steps of the last `advance`. */
function trace() {
  const columns = ["problem", "cell", "register", "action"];
  return memory.columns(run.tables.trace, columns, 0, memory.read(run.places.stepsTraced));
}

function rules() {
  return memory.columns(run.tables.rules, ["numerosity", "care", "value", "action", "prediction"]);
}

const REQUESTS = { load, start, advance, trace, rules };

addEventListener("message", ({ data: { request, details } }) => {
  try {
    postMessage({ answer: REQUESTS[request](details) });
  } catch (error) {
    postMessage({ failure: error.message });
  }
});
