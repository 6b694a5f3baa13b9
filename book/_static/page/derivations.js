// "Derive it yourself": cover the book's lines, and let Python check the reader's.
import { fail, load, pass } from "./answers.js";
import { Cell } from "./cell.js";
import { button, make } from "./dom.js";
import { display, makeLines } from "./lines.js";
import { Stopped, python } from "./python.js";
import { watch } from "./storage.js";

const HOW =
  "Type one step on each line, and press Enter to check it. Write as you would by hand, or in " +
  "LaTeX. You can name a part: `let u = 1 + e^-z`.";

class Working {
  #checked = Infinity; // how many lines the reader has asked to have checked
  #busy = false;
  #next = 1; // the book's line that the working has come to
  #hints = 0; // two for each of the book's steps: its reason, and then its line

  constructor(derivation, element) {
    const { id, task, brief, keys } = JSON.parse(element.querySelector("script").text);
    Object.assign(this, { id, task: JSON.stringify(task) });
    this.steps = [...derivation.querySelectorAll(".link")].slice(1 - task.lines.length);
    derivation.querySelector(".chain").ariaLive = "polite"; // hints appear there
    const heading = make("div", { class: "working-brief" });
    element.append(heading, make("div", { class: "cell_input" }));
    display(heading, `${brief}\n\n${HOW}`);
    const actions = { run: () => this.#update(Infinity), stop: () => python.stop(), edit() {} };
    this.cell = new Cell(element, actions, ({ onEdit, onRun }) =>
      makeLines({
        keys,
        onRun,
        onEdit: (line) => {
          if (line !== null) onEdit();
          // Saved lines are checked at once. While the cell is being made, that has to wait.
          queueMicrotask(() => this.#update(line === null ? Infinity : Math.min(line, this.#checked)));
        },
      }),
    );
    this.hintButton = button("Hint", () => this.#hint());
    this.cell.runButton.after(this.hintButton);
    this.#update(Infinity);
  }

  #hint() {
    this.#hints = Math.max(this.#hints, 2 * (this.#next - 1)) + 1;
    const step = this.steps[Math.ceil(this.#hints / 2) - 1];
    step?.setAttribute("data-hint", this.#hints % 2 ? "reason" : "line");
    this.hintButton.setAttribute("aria-disabled", this.#hints >= 2 * this.steps.length);
  }

  /** Python gets one question at a time. If the lines change meanwhile, it is asked again. */
  async #update(checked) {
    const { cell } = this;
    this.#checked = checked;
    if (this.#busy) return;
    this.#busy = true;
    const slow = setTimeout(() => (cell.stopButton.hidden = false), 2000);
    try {
      python.report = cell.status.show;
      const session = await python.ready();
      for (let code, count; code !== cell.code || count !== this.#checked; ) {
        [code, count] = [cell.code, this.#checked];
        cell.status.show(count === Infinity && code ? "Checking…" : "");
        const values = [this.task, code, Math.min(count, code.length)];
        const report = await session.call("derivations.check", values);
        if (count === Infinity && report.verdict === "right") pass(this.id, code);
        else if (count === Infinity) fail(this.id, code);
        if (code === cell.code) this.#show(report, count);
      }
    } catch (error) {
      cell.clear();
      cell.show({ kind: error instanceof Stopped ? "note" : "failure", text: error.message });
    }
    clearTimeout(slow);
    this.#busy = cell.busy = false;
  }

  #show({ lines, verdict, text, remark, next }, checked) {
    const { cell } = this;
    this.#next = next;
    cell.editor.show(lines, checked);
    cell.clear();
    if (checked !== Infinity || verdict === "blank") return;
    if (lines.some(({ status }) => ["wrong", "unread"].includes(status))) cell.editor.focusFault();
    else if (verdict === "open") cell.note(remark);
    else cell.show({ kind: "markdown", text, verdict });
  }
}

for (const element of document.querySelectorAll(".working")) {
  const derivation = element.closest(".derivation");
  const offer = derivation.querySelector(".offer");
  const [toggle, state] = [offer.querySelector("button"), make("span")];
  const label = toggle.textContent;
  let working;
  const open = (own) => {
    element.hidden = !own;
    derivation.classList.toggle("own", own);
    toggle.ariaExpanded = own;
    toggle.textContent = own ? "Show the book's lines" : label;
    if (own) (working ??= new Working(derivation, element)).cell.editor.focus();
  };
  toggle.onclick = () => open(element.hidden);
  toggle.disabled = false;
  toggle.after(state);
  watch(() => {
    const { draft, passed } = load(offer.id);
    state.textContent = passed ? "✓ Derived" : draft ? "Begun" : "";
    state.className = passed ? "live-tick" : "";
  });
  // A link to the exercise must not give its lines away.
  const follow = () => location.hash === `#${offer.id}` && open(true);
  addEventListener("hashchange", follow);
  follow();
}
