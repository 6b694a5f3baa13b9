// A Python for someone else's code. The browser confines it: its worker is made by a sandboxed
// frame, so it has an origin of its own and none of the site's storage, and it inherits the frame's
// policy, which allows no address. Each has its own frame, so two cannot hear each other.
import { make } from "../dom.js";
import { built } from "../downloads.js";
import { Python } from "../python.js";

// A frame with no origin cannot make a module worker. Pyodide takes a classic one for a module
// worker as long as it may not load a script from a data: address.
const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:";
const FRAME = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<script>
  onmessage = ({ data: source, ports: [page] }) => {
    const worker = new Worker(URL.createObjectURL(new Blob([source])));
    worker.onerror = (event) => (event.preventDefault(), page.postMessage(event.message));
    page.onmessage = ({ data, ports }) =>
      data ? worker.postMessage(data, ports) : page.postMessage(null);
  };
</script>`;
const [TO_START, TO_ANSWER] = [180, 15]; // seconds: for Python, and for a frame that is still there
const source = await (await built("worker.js")).text();

export class Late extends Error {}

/** It acts as a `Worker`. No event tells of a frame that has crashed, so we keep asking it. */
function confinedWorker() {
  const { port1, port2 } = new MessageChannel();
  const frame = make("iframe", { sandbox: "allow-scripts", hidden: true, srcdoc: FRAME });
  const begin = () => frame.contentWindow.postMessage(source, "*", [port2]);
  frame.addEventListener("load", begin, { once: true });
  document.body.append(frame);
  const fail = (message) => worker.onerror(new ErrorEvent("error", { message }));
  let silent = 0;
  const ask = () => (++silent > TO_ANSWER ? fail("it crashed") : port1.postMessage(null));
  const pulse = setInterval(ask, 1000);
  port1.onmessage = ({ data }) => (data === null ? (silent = 0) : fail(data));
  const worker = {
    postMessage: (message, ports) => port1.postMessage(message, ports),
    terminate: () => (clearInterval(pulse), port1.close(), frame.remove()),
  };
  return worker;
}

export class Sandbox {
  #python = new Python(confinedWorker);
  #session;
  #seconds;
  reached = new Set(); // what the code in this Python has used that could tamper with the marker
  running; // the last code that it was given

  /** A cell may run `patience` times as long as Python took to start: longer on a slow machine. */
  constructor(patience, signal, report) {
    Object.assign(this, { patience, signal });
    this.#python.report = report;
    signal.addEventListener("abort", () => this.end());
  }

  /** A `Runner` takes this for its Python, and the result for its session. */
  async ready() {
    this.signal.throwIfAborted();
    if (this.#session?.alive()) return this.#session;
    const began = performance.now();
    const session = await this.#within(TO_START, this.#python.ready());
    this.#seconds = Math.ceil(this.patience * Math.max(2, (performance.now() - began) / 1000));
    this.reached.clear();
    this.#session = { alive: () => session.alive, call: (...all) => this.#call(session, ...all) };
    return this.#session;
  }

  #call(session, name, values, onOutput) {
    [this.running] = values;
    const work = session.call(name.replace("cells.", "grading."), values, (output) =>
      output.kind === "reaches" ? this.reached.add(output.text) : onOutput(output),
    );
    return this.#within(this.#seconds, work);
  }

  /** End Python if `work` takes too long. We count ticks, so a computer's sleep costs nothing. */
  #within(seconds, work) {
    const late = new Late(`Python was stopped after ${seconds} seconds.`);
    const clock = setInterval(() => --seconds < 0 && this.end(late), 1000);
    return work.finally(() => clearInterval(clock));
  }

  end(reason) {
    this.#python.end(reason);
  }
}
