// The page's side of a Python worker. It starts when first needed, and again after it is stopped.
import { built, cancelDownloads, download, inRuntime } from "./downloads.js";

const PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"];
const FILES = [...PYODIDE, "python_stdlib.zip", "wheels.zip"];

export class Stopped extends Error {}

const notFetched = (why) =>
  new Error(`Python could not be downloaded (${why}). Check your connection, and try again.`);
const crashed = (why) =>
  new Error(`Python stopped working (${why.trim().split("\n").pop()}). Try again to restart it.`);

const ownWorker = () => new Worker(new URL("worker.js", import.meta.url), { type: "module" });

/** One life of the worker. When it ends, everything that waits for it fails with the reason. */
class Session {
  #abort = new AbortController();
  #worker;
  #report;

  constructor(report, spawn) {
    this.#report = (...status) => this.alive && report(...status);
    this.started = this.#guard(this.#start(spawn));
  }

  get alive() {
    return !this.#abort.signal.aborted;
  }

  end(reason) {
    this.#abort.abort(reason);
    this.#worker?.terminate();
  }

  #guard(work) {
    const { signal } = this.#abort;
    return new Promise((resolve, reject) => {
      const fail = () => reject(signal.reason);
      if (signal.aborted) fail();
      signal.addEventListener("abort", fail);
      work
        .then(resolve, (error) => this.end(error))
        .finally(() => signal.removeEventListener("abort", fail));
    });
  }

  #ask(message, onOutput) {
    const { port1, port2 } = new MessageChannel();
    this.#worker.postMessage(message, [port2]);
    return new Promise((resolve, reject) => {
      port1.onmessage = ({ data }) => {
        if (data.output) return this.alive && onOutput?.(data.output);
        port1.close();
        return "failure" in data ? reject(crashed(data.failure)) : resolve(data.result);
      };
    });
  }

  async #start(spawn) {
    this.#report("Starting Python…");
    this.#worker = spawn();
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.end(event.message ? crashed(event.message) : notFetched("worker.js"));
    };
    const progress = (share, bytes) =>
      this.#report(`Downloading Python, ${Math.round(bytes / 1e6)} MB, once only…`, share);
    const [files, zip] = await Promise.all([
      download(FILES, progress),
      built("course.zip", this.#abort.signal).then((response) => response.blob()),
    ]).catch((error) => Promise.reject(notFetched(error.message)));
    this.#report("Starting Python…");
    const address = await inRuntime("");
    await this.#ask({ action: "start", address, files: { ...files, "course.zip": zip } });
  }

  call(name, values, onOutput) {
    return this.#guard(this.#ask({ action: "call", name, values }, onOutput));
  }
}

export class Python {
  #session;
  #spawn;

  /** `spawn` starts worker.js, and returns its `Worker` or something that acts as one. */
  constructor(spawn = ownWorker) {
    this.#spawn = spawn;
  }

  /** Takes the words and the share downloaded, while Python gets ready. */
  report = () => {};

  /** The running session. Its `call(name, values, onOutput)` calls into mini_ml_book.browser. */
  async ready() {
    const report = (...status) => this.report(...status);
    if (!this.#session?.alive) this.#session = new Session(report, this.#spawn);
    const session = this.#session;
    await session.started;
    return session;
  }

  /** End the worker. Whatever waits for it fails with the `reason`. */
  end(reason = new Stopped("Stopped.")) {
    this.#session?.end(reason);
  }

  stop() {
    this.end();
    cancelDownloads();
  }
}

/** The one that a page's cells and derivations share. */
export const python = new Python();
