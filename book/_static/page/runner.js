// Run a cell as on a fresh page: after the cells that it builds on, and after nothing else.
import { fail, pass } from "./answers.js";
import { button } from "./dom.js";
import { Stopped, python } from "./python.js";

const sentence = (text) => text[0].toUpperCase() + text.slice(1);

export class Runner {
  python = python;
  #session;
  #chain = []; // what Python's names come from: {cell, code, trouble} for each cell, in order
  #stuck = new Map(); // the reader's code with which a cell was stopped, or made Python fail

  /** A lab's cells build on those above them. A chapter's build on its `imports` alone. */
  constructor(cells, { lab, imports }) {
    Object.assign(this, { cells, lab, imports });
  }

  /** Of a step, only an answer that has passed is run for others: a draft may never end. */
  #groundwork(cell) {
    if (!this.lab) return [{ cell: null, code: this.imports }];
    return this.cells
      .slice(0, this.cells.indexOf(cell))
      .map((one) => ({ cell: one, code: one.marked ? one.passed : one.code }))
      .filter(({ code }) => code !== undefined);
  }

  /** All the code that a run of the cell would now use. */
  basis(cell) {
    return JSON.stringify([...this.#groundwork(cell).map(({ code }) => code), cell.code]);
  }

  /** Run `code` at the end of the chain. The result has its error or its verdict, if it had one. */
  async #execute(cell, code, onOutput = () => {}) {
    const result = { code };
    const name = cell?.marked ? cell.id : this.cells.indexOf(cell) + 1;
    const own = cell && code !== cell.source;
    if (own) this.#stuck.set(cell, code);
    await this.#session.call("cells.run", [code, name, this.#chain.length], (output) => {
      if (output.kind === "mended") result.code = output.text;
      if (output.kind === "error") result.error = output;
      if (cell && output.number === cell.id) result.verdict = output.verdict;
      onOutput(output);
    });
    if (own) this.#stuck.delete(cell);
    return result;
  }

  /** Run a cell above. Return what the reader should know, if it did not go well. */
  async #prepare({ cell, code }) {
    const changed = cell && !cell.marked && code !== cell.source;
    if (changed && this.#stuck.get(cell) === code) {
      await this.#execute(cell, cell.source);
      return { words: "was stopped before it ended, so the book's version of it ran instead." };
    }
    const { error, verdict } = await this.#execute(cell, code);
    if (error && changed) {
      await this.#execute(cell, cell.source);
      return { words: "fails as you changed it, so the book's version of it ran instead.", error };
    }
    if (error) return { words: "failed, so what it defines may be missing here.", error };
    if (cell?.marked && verdict !== "right") return { words: "did not pass when it was run again." };
  }

  async #layGroundwork(cell) {
    const wanted = this.#groundwork(cell);
    const fresh = wanted.findIndex(
      (link, i) => link.cell !== this.#chain[i]?.cell || link.code !== this.#chain[i].code,
    );
    this.#chain.length = fresh < 0 ? wanted.length : fresh;
    for (const link of wanted.slice(this.#chain.length)) {
      const above = link.cell;
      if (above) cell.status.show(`Running ${above.name}, above…`);
      try {
        this.#chain.push({ ...link, trouble: await this.#prepare(link) });
      } catch (error) {
        const how = error instanceof Stopped ? "was still running" : "made Python fail";
        if (above) cell.note(sentence(`${above.name}, above, ${how}. `), above.link());
        throw error;
      }
    }
    const links = this.#chain.filter((link) => link.cell);
    for (const { cell: above, trouble } of links.filter((link) => link.trouble)) {
      cell.note(sentence(`${above.name}, above, ${trouble.words} `), above.link());
      if (trouble.error) cell.show(trouble.error);
    }
    const drafted = links.filter((link) => link.cell.marked && link.code !== link.cell.code);
    const steps = new Intl.ListFormat("en-GB").format(drafted.map((link) => link.cell.name));
    if (steps) cell.note(`For ${steps}, this used your last right answer, and not your draft.`);
  }

  /** Save the verdict. A failure that may come from a cell above takes no tick away. */
  #record(cell, { code, error, verdict }) {
    const elsewhere = this.#chain.some(
      (link) => link.trouble || (link.cell?.marked === false && link.code !== link.cell.source),
    );
    if (verdict === "right" && !error) pass(cell.id, code);
    else if (!elsewhere) fail(cell.id, code);
    else if (code === cell.passed) {
      cell.note("This answer has passed before, and keeps its tick: look at the cells above it.");
    }
  }

  #offerCheckLine(cell, recheck) {
    const line = cell.source.slice(cell.source.lastIndexOf("check_answer("));
    const restore = () => (cell.editor.edit(`${cell.code.trimEnd()}\n${line}`), recheck());
    cell.note(
      `Nothing was checked, because the cell does not end with ${line}. `,
      button("Add it and check", restore),
    );
  }

  /** Run a cell's code, and show its outputs. Nothing is saved. */
  async check(cell) {
    this.python.report = cell.status.show;
    cell.status.show("Starting Python…");
    const session = await this.python.ready();
    if (session !== this.#session) [this.#session, this.#chain] = [session, []];
    await this.#layGroundwork(cell);
    cell.status.show(cell.marked ? "Checking…" : "Running…");
    const typed = cell.code;
    const result = await this.#execute(cell, typed, (output) => {
      if (output.kind !== "mended") return cell.show(output);
      if (cell.code === typed) cell.mend(output.text);
    });
    const right = result.verdict === "right" && !result.error;
    if (cell.marked ? right : !result.error) this.#chain.push({ cell, code: result.code });
    return { ...result, right };
  }

  /** Check the code in a cell's editor, and save the verdict. Return whether it was right. */
  async run(cell, again) {
    const result = await this.check(cell);
    if (cell.marked) this.#record(cell, result);
    if (cell.marked && !result.verdict && !result.error) this.#offerCheckLine(cell, again);
    return result.right;
  }
}
