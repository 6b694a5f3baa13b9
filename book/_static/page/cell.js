// One cell on the page: its editor, its buttons, its outputs and its saved answer.
import { key, load, replace, type } from "./answers.js";
import { exportAnswers } from "./contents.js";
import { button, make, statusLine } from "./dom.js";
import { makeEditor } from "./editor.js";
import { append } from "./outputs.js";
import { isUnsaved, watch } from "./storage.js";

export class Cell {
  status = statusLine();
  #outputs = make("div", { class: "live-outputs", "aria-live": "polite", tabindex: -1 });
  results = null; // of a lab's cell that has stored output

  /** `actions` has what the page does when the reader edits, runs or stops a cell. */
  constructor(element, actions, editorFor = makeEditor) {
    const { id, label, source, marked, place } = JSON.parse(element.querySelector("script").text);
    Object.assign(this, { element, id, source, marked, place });
    const help = `keys-${id}`;
    this.editor = editorFor({
      code: source,
      label,
      help,
      onRun: () => actions.run(this),
      onEdit: () => {
        this.#outputs.classList.add("outdated");
        type(id, this.code === source ? undefined : this.code);
        actions.edit(this);
      },
    });
    this.runButton = button(marked ? "Check" : "Run", () => actions.run(this), {
      class: "live-button main",
    });
    this.stopButton = button("Stop", actions.stop, { hidden: true });
    this.versions = {
      passed: this.#versionButton("Back to your right answer", "passed"),
      aside: this.#versionButton("Back to your other draft", "aside"),
      reset: this.#versionButton("Reset"),
    };
    this.tick = make("span", { class: "live-tick" }, "✓ Done");
    this.warning = make(
      "p",
      { class: "live-failure", role: "alert" },
      "This answer is not saved: the browser's storage is full or turned off. ",
      button("Export your answers", exportAnswers),
    );
    const keys = `Shift+Enter ${marked ? "checks" : "runs"}. Esc, then Tab, leaves the editor.`;
    const bar = make(
      "div",
      { class: "live-bar" },
      ...[this.runButton, this.stopButton, this.tick, this.status.element],
      make("span", { class: "live-keys", id: help }, keys),
      make("span", { class: "live-versions" }, ...Object.values(this.versions)),
    );
    const input = element.querySelector(".cell_input");
    input.replaceChildren(this.editor.element);
    input.after(bar, this.warning);
    element.append(this.#outputs);
    if (marked) this.clear();
    watch(() => this.#showSaved());
  }

  get code() {
    return this.editor.code;
  }

  get outputs() {
    return this.#outputs;
  }

  get folded() {
    return this.element.classList.contains("tag_hide-input");
  }

  /** The last code that was marked right, if any was. */
  get passed() {
    return load(this.id).passed?.code;
  }

  /** What a note calls this cell. */
  get name() {
    if (this.marked) return `step ${this.id.split(".")[1]}`;
    const [start] = this.code.trim().match(/^.{0,32}/);
    return start ? `the cell that begins “${start.trim()}”` : "an empty cell";
  }

  set busy(busy) {
    if (this.results) this.results.busy = busy;
    if (!busy && document.activeElement === this.stopButton) this.runButton.focus();
    this.stopButton.hidden = !busy;
    this.runButton.setAttribute("aria-disabled", busy);
    this.status.show();
  }

  clear() {
    this.element.querySelector(".cell_output")?.remove();
    this.results?.replaced();
    this.#outputs.replaceChildren();
    this.#outputs.classList.remove("outdated");
  }

  show(output) {
    append(this.#outputs, output);
  }

  /** Add a remark of the page's own to the outputs. It may hold buttons. */
  note(...parts) {
    this.#outputs.append(make("p", { class: "live-note" }, ...parts));
  }

  /** Take the code as Python read it. */
  mend(code) {
    this.editor.edit(code);
    this.#outputs.classList.remove("outdated");
    this.note("Signs that Python cannot read, such as curly quotes or %, were retyped for you.");
  }

  /** A button that takes the reader to this cell. */
  link() {
    return button("Go there", () => {
      for (const fold of this.element.querySelectorAll("details")) fold.open = true;
      this.element.scrollIntoView({ block: "center" });
      this.editor.focus();
    });
  }

  #versionButton(label, part) {
    const press = () => {
      replace(this.id, load(this.id)[part]?.code);
      this.clear();
      this.runButton.focus(); // the button that was pressed may now be hidden
    };
    return button(label, press, { class: "live-button quiet" });
  }

  #showSaved() {
    const { draft, passed, aside } = load(this.id);
    const code = draft?.code ?? this.source;
    if (code !== this.code) {
      this.editor.open(code);
      this.#outputs.classList.add("outdated");
    }
    this.tick.hidden = passed?.code !== code;
    this.warning.hidden = !isUnsaved(key(this.id));
    this.versions.passed.hidden = !passed || passed.code === code;
    this.versions.aside.hidden = !aside || [code, passed?.code].includes(aside.code);
    this.versions.reset.hidden = !draft;
  }
}
