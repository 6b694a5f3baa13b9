// Say whose results stand under a lab's cell, and give the reader their own with one press.
import { button, make } from "./dom.js";

const STORED = "These results are the book's, not yours.";
const OUTDATED = "Your code has changed since these results.";

export class Results {
  #words = make("span", {}, STORED);
  #ranWith = null;

  /** `basis()` is all the code that the results depend on, as text. */
  constructor(cell, basis, actions) {
    Object.assign(this, { cell, basis });
    this.run = button("Show my results", actions.showResults);
    // These move here from the cell's bar, which a fold would hide.
    const parts = [this.#words, cell.status.element, this.run, cell.stopButton];
    this.element = make("div", { class: "live-whose" }, ...parts);
    cell.element.querySelector(".cell_output").before(this.element);
  }

  set busy(busy) {
    const focused = this.element.contains(document.activeElement);
    this.waiting = this.run.hidden = busy;
    this.cell.stopButton.hidden = !busy;
    this.update();
    if (!focused) return;
    const next = this.element.hidden ? this.cell.outputs : busy ? this.cell.stopButton : this.run;
    next.focus({ preventScroll: true });
  }

  /** The stored output is gone. What takes its place comes from `basis`, or from no whole run. */
  replaced(basis = "") {
    this.#ranWith = basis;
    this.#words.textContent = basis ? OUTDATED : "";
    this.update();
  }

  update() {
    const current = this.#ranWith === this.basis();
    this.element.hidden = current && !this.waiting;
    if (this.#ranWith) this.cell.outputs.classList.toggle("outdated", !current);
  }
}
