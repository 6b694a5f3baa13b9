// Keep one model fitted to the scene. Python gets one request at a time, and always the latest: a
// slow model skips states and never holds up the page. A coarse grid comes first, then a fine one.
import { Python, Stopped } from "../python.js";

const [COARSE, FINE] = [41, 181]; // points along each side of the grid
const FINE_SECONDS = 0.8; // a slow model gets a grid that it can fill in this time
const [PAUSE, PATIENCE] = [150, 1500]; // ms of quiet before the fine grid; of work before Stop shows

export class Fitter {
  #python = new Python();
  #wanted = null;
  #working = false;
  #refine;

  /** `view` is told of each result, of what Python is doing, and whether work is under way. */
  constructor(view, isDragging) {
    Object.assign(this, { view, isDragging });
    this.#python.report = view.status;
  }

  fit(request, size = COARSE) {
    clearTimeout(this.#refine);
    this.#wanted = { ...request, size };
    if (!this.#working) this.#work();
  }

  /** For a request whose rough picture is there already. */
  fitFinely(request) {
    this.fit(request, FINE);
  }

  stop() {
    this.#python.stop();
  }

  async #work() {
    this.#working = true;
    this.view.busy(true);
    let slow;
    try {
      const session = await this.#python.ready();
      for (let request; (request = this.#wanted);) {
        this.#wanted = null;
        this.view.status();
        slow = setTimeout(() => this.view.status("Still fitting…"), PATIENCE);
        const result = await session.call("playground.fit", [JSON.stringify(request)]);
        clearTimeout(slow);
        this.view.result(result, request);
        if (!this.#wanted && !result.refusal && request.size === COARSE)
          this.#refineLater(request, result);
        else if (!this.#wanted) this.view.busy(false);
      }
      this.view.status();
    } catch (error) {
      clearTimeout(slow);
      this.view.failure(error instanceof Stopped ? "Stopped." : error.message);
      this.view.busy(false);
    }
    this.#working = false;
  }

  #refineLater(request, result) {
    const size = Math.min(FINE, Math.floor(COARSE * Math.sqrt(FINE_SECONDS / result.seconds)));
    const refine = () =>
      this.isDragging()
        ? this.#refineLater(request, result)
        : this.fit(request, Math.max(size, 2 * COARSE));
    this.#refine = setTimeout(refine, PAUSE);
  }
}
