// Mark a class's answers again, as each student's own page would. No stored tick is believed.
import { built } from "../downloads.js";
import { Runner } from "../runner.js";
import { Late, Sandbox } from "./sandbox.js";

const AT_ONCE = 2; // students
const MOST_CHARACTERS = 50_000; // of the output that is kept for one text
const ORDER = ["right", "flagged", "stopped", "wrong", "blank"]; // of two texts, the best counts
const KINDS = ["printed", "error", "markdown"]; // of output; any other is shown as a note
const book = await (await built("gradebook.json")).json();

/** What a `Runner` needs of a cell, from an export and with no editor. */
class StoredCell {
  status = { show() {} };

  constructor({ id, source, marked, label }, { draft, passed } = {}) {
    Object.assign(this, { id, source, marked, passed: passed?.code });
    this.name = marked ? `step ${id.split(".")[1]}` : label.toLowerCase();
    this.open((marked ? passed : draft)?.code ?? source);
  }

  open(code) {
    Object.assign(this, { code, outputs: [], room: MOST_CHARACTERS, borrows: "" });
  }

  show({ kind, text }) {
    text = String(text);
    if (kind === "borrows") this.borrows = text;
    else if ((this.room -= text.length + 1) > 0) {
      this.outputs.push({ kind: KINDS.includes(kind) ? kind : "note", text });
    }
  }

  note(text) {
    this.show({ kind: "note", text });
  }

  link() {}

  mend() {}
}

/** The marking of one student, in a Python that no other student's code has touched. */
class Marker {
  #runners = new Map(); // by page

  constructor(answers, sandbox, alone) {
    Object.assign(this, { answers, sandbox, alone });
  }

  /** The best result of the last right answer and the draft, with all that was tried. */
  async mark({ id, page }) {
    const tried = [];
    for (const part of ["passed", "draft"]) {
      const code = this.answers.get(id)?.[part]?.code;
      if (code === undefined || code === tried[0]?.code || tried[0]?.verdict === "right") continue;
      const task = book[page].tasks[id];
      const result = await (task ? this.#derivation(task, code) : this.#cell(page, id, code));
      tried.push({ part, code, outputs: [], notes: [], ...result });
    }
    const [best] = ORDER.flatMap((verdict) => tried.filter((one) => one.verdict === verdict));
    return { verdict: "blank", notes: [], ...best, tried };
  }

  /** Why Python ended. A crash may be the work of the student beside, unless there is none. */
  #stopped(error) {
    this.sandbox.signal.throwIfAborted();
    if (!(error instanceof Late || this.alone)) throw error;
    const notes = [error.message.replace(" Try again to restart it.", "")];
    return { verdict: "stopped", notes, late: true };
  }

  async #derivation(task, code) {
    const session = await this.sandbox.ready();
    return session.call("derivations.check", [JSON.stringify(task), code, code.length]).then(
      ({ verdict, text }) => ({
        verdict: ["right", "blank"].includes(verdict) ? verdict : "wrong",
        outputs: [{ kind: "markdown", text }],
      }),
      (error) => this.#stopped(error),
    );
  }

  #runner(page) {
    if (!this.#runners.has(page)) {
      const cells = book[page].cells.map((cell) => new StoredCell(cell, this.answers.get(cell.id)));
      const runner = Object.assign(new Runner(cells, book[page]), { python: this.sandbox });
      this.#runners.set(page, runner);
    }
    return this.#runners.get(page);
  }

  async #cell(page, id, code) {
    const [runner, { sandbox }] = [this.#runner(page), this];
    const cell = runner.cells.find((one) => one.id === id);
    const above = runner.lab ? runner.cells.slice(0, runner.cells.indexOf(cell)) : [];
    if (code === cell.source) return { verdict: "blank" };
    if (sandbox.reached.size) sandbox.end(); // its marker may have been tampered with
    await sandbox.ready();
    cell.open(code);
    let result;
    try {
      result = await runner.check(cell);
    } catch (error) {
      // Go on without the student's cell that did not end: the book's version stands in for it.
      const [stopped, stuck] = [this.#stopped(error), sandbox.running];
      const own = (one) => stuck === (one.marked ? one.passed : one.code) && stuck !== one.source;
      const culprit = [...above, cell].find(own);
      if (culprit) Object.assign(culprit, { passed: undefined, code: culprit.source, stuck: true });
      if (above.includes(culprit)) return this.#cell(page, id, code);
      return { ...stopped, outputs: cell.outputs };
    } finally {
      cell.code = cell.passed;
    }
    const who = above.length ? "It, or a cell above it," : "It";
    const reached = [...sandbox.reached].join(", ").slice(0, 200);
    const flags = [
      cell.borrows && `It uses the package's own ${cell.borrows.slice(0, 200)}.`,
      reached && `${who} uses ${reached}, which can tamper with the marker.`,
    ].filter(Boolean);
    const notes = above
      .filter((one) => one.stuck)
      .map((one) => `It ran without ${one.name}, which did not end.`);
    const late = notes.length > 0 && !result.right; // more time might change the verdict
    if (!result.verdict && !result.error) notes.push("The cell does not check this answer.");
    let verdict = result.verdict === "blank" ? "blank" : "wrong";
    if (result.right) verdict = flags.length ? "flagged" : "right";
    return { verdict, notes: [...flags, ...notes], outputs: cell.outputs, late };
  }
}

/** Put a result for each of the `items` that lacks one into each student's `marks`. */
export async function markAll(students, items, { patience, signal, report, onMark }) {
  // Derivations come first, before any of the student's code has run.
  const isDerivation = ({ id, page }) => id in book[page].tasks;
  const inOrder = items.toSorted((a, b) => isDerivation(b) - isDerivation(a));
  const markOne = async (student, alone) => {
    const sandbox = new Sandbox(patience, signal, report);
    const marker = new Marker(student.answers, sandbox, alone);
    try {
      for (const item of inOrder.filter(({ id }) => !student.marks.has(id))) {
        student.marks.set(item.id, await marker.mark(item));
        onMark(student);
      }
    } finally {
      sandbox.end();
    }
  };
  const waiting = [...students];
  const takeTurns = async () => {
    while (waiting.length && !signal.aborted) await markOne(waiting.shift(), false).catch(() => {});
  };
  await Promise.all(Array.from({ length: AT_ONCE }, takeTurns));
  // Whatever a crash has left unmarked is marked now, one student at a time.
  for (const student of students) await markOne(student, true);
}
