// The cells of this page share one Python, and take turns in it.
import { Cell } from "./cell.js";
import { reminder } from "./contents.js";
import { Stopped } from "./python.js";
import { Results } from "./results.js";
import { Runner } from "./runner.js";
import { watch } from "./storage.js";

const queue = [];
const exportReminder = reminder(); // it moves to the answer that passed last
let warming = null;

async function work() {
  for (; queue.length; queue.shift()) {
    const [cell] = queue;
    try {
      cell.clear();
      const basis = runner.basis(cell);
      if (await runner.run(cell, () => actions.run(cell))) cell.element.append(exportReminder);
      cell.results?.replaced(basis);
    } catch (error) {
      cell.show({ kind: error instanceof Stopped ? "note" : "failure", text: error.message });
    }
    cell.busy = false;
  }
}

function enqueue(cell) {
  if (queue.includes(cell)) return;
  warming?.status.show();
  warming = null;
  cell.busy = true;
  if (queue.push(cell) === 1) work();
  else cell.status.show("Waiting for another cell…");
}

const actions = {
  /** Folded cells show and check the results of the cell above them, so they follow it. */
  run(cell) {
    enqueue(cell);
    const next = cells[cells.indexOf(cell) + 1];
    if (!cell.marked && next?.folded) actions.run(next);
  },

  showResults() {
    const first = cells.findIndex((cell) => cell.results);
    for (const cell of cells.slice(first)) if (!cell.marked) enqueue(cell);
  },

  stop() {
    for (const waiting of queue.splice(1)) waiting.busy = false;
    runner.python.stop();
  },

  /** Python gets ready while the reader types. If that fails, Check tries again and says why. */
  async edit(cell) {
    if (queue.length || warming) return;
    warming = cell;
    runner.python.report = cell.status.show;
    const ready = await runner.python.ready().catch(() => null);
    if (warming !== cell) return;
    cell.status.show(ready ? "" : "Python could not be loaded.");
    if (ready) warming = null;
  },
};

const cells = [...document.querySelectorAll(".live-cell")].map((cell) => new Cell(cell, actions));
const runner = new Runner(cells, JSON.parse(document.querySelector(".live-page").text));
for (const cell of cells.filter(({ element }) => element.querySelector(".cell_output"))) {
  cell.results = new Results(cell, () => runner.basis(cell), actions);
  watch(() => cell.results.update());
}
for (const note of document.querySelectorAll(".live-absent")) note.remove();

// The notebook that the reader downloads holds their code. A right answer follows a later draft.
addEventListener("notebook", ({ detail: notebook }) => {
  for (const { place, source, code, passed = code } of [...cells].reverse()) {
    if (code === source && passed === code) continue;
    const book = { ...notebook.cells[place], outputs: [], execution_count: null };
    const right = { ...book, id: `${book.id}-right`, source: `# Your last right answer\n${passed}` };
    notebook.cells.splice(place, 1, { ...book, source: code }, ...(passed === code ? [] : [right]));
  }
});
