// Progress in the table of contents, and the controls that export and import answers.
import { load } from "./answers.js";
import { button, make, saveFile } from "./dom.js";
import { built, runtime } from "./downloads.js";
import { get, set, watch } from "./storage.js";
import { canUndoImport, exportAll, importAll, ownName, undoImport, unexported } from "./transfer.js";

const MANY = 5; // answers that are in no file, before we suggest an export
const titles = new Map(); // of the page that each derivation is on

/** Each page on which there is something to do, in the book's order. */
export const pages = runtime.then(async (there) => (there ? (await built("contents.json")).json() : []));

export function exportAnswers() {
  const words = ownName().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  saveFile(`${["mini_ml-answers", ...words].join("-")}.json`, exportAll(), "application/json");
}

/** A line that shows itself while many answers are in this browser alone. */
export function reminder() {
  const words = make("span");
  const element = make("p", { class: "live-reminder" }, words, button("Export", exportAnswers));
  watch(() => {
    const count = unexported();
    element.hidden = count < MANY;
    words.textContent = `${count} answers are only in this browser, which may clear them. `;
  });
  return element;
}

/** Answers as a reader knows them. A lab's other cells are named by their lab. */
function named(ids) {
  const name = (id) =>
    titles.has(id)
      ? `a derivation of “${titles.get(id)}”`
      : id.replace(/^lab(\w+)\./, "lab $1 step ").replace(/^0?(\w+)-.*/, "a cell of lab $1");
  return [...new Set(ids.map(name))].join(", ");
}

function importAnswers(text) {
  const { changed, drafts, passed, kept } = importAll(text);
  const beside = drafts.filter((id) => load(id).passed && !passed.includes(id));
  return [
    changed.length
      ? `Imported ${changed.length} ${changed.length === 1 ? "answer" : "answers"}.`
      : "The file holds nothing new.",
    drafts.length && `The file's later draft replaced yours in ${named(drafts)}.`,
    beside.length && `Your right answer is kept in ${named(beside)}.`,
    passed.length && `The file's later right answer replaced yours in ${named(passed)}.`,
    kept.length && `Kept your later work on ${named(kept)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function undo() {
  const stay = undoImport();
  const except = `, except in ${named(stay)}, where you have worked since`;
  return `The import is undone${stay.length ? except : ""}.`;
}

function nameField() {
  const field = make("input", { class: "form-control", autocomplete: "name", maxlength: 60 });
  field.oninput = () => set("name", field.value || null);
  watch(() => {
    const name = get("name") ?? "";
    if (field.value !== name) field.value = name;
  });
  return make("label", { class: "d-block mt-2" }, "Your name, if you hand them in", field);
}

function answersBox(total) {
  const message = make("p", { role: "status" });
  const report = async (work) => {
    try {
      message.textContent = await work();
    } catch (error) {
      message.textContent = `${error.message} Nothing was changed.`;
    }
  };
  const picker = make("input", { type: "file", accept: ".json,application/json", hidden: true });
  picker.onchange = async () => {
    if (picker.files[0]) await report(async () => importAnswers(await picker.files[0].text()));
    picker.value = "";
  };
  const importButton = button("Import", () => picker.click());
  const undoButton = button("Undo import", () => (report(undo), importButton.focus()));
  const due = make("span", { class: "live-due" });
  watch(() => {
    const count = unexported();
    undoButton.hidden = !canUndoImport();
    due.textContent = count < MANY ? "" : `${count} not exported`;
  });
  return make(
    "details",
    { class: "live-answers" },
    make("summary", {}, "Your answers ", total, due),
    make(
      "p",
      {},
      "They are kept in this browser only. Safari may clear them after a week without a visit. ",
      "Export them to keep a copy, or to move them.",
    ),
    nameField(),
    make("div", { class: "live-bar" }, button("Export", exportAnswers), importButton, undoButton),
    picker,
    message,
  );
}

/** How many of the exercises are right, and how many derivations are done. */
function badges(items) {
  const [exercises, derived] = ["live-count", "live-derived"].map((c) => make("span", { class: c }));
  const numbers = items.filter(({ kind }) => kind === "exercise");
  const right = (some) => some.filter(({ id }) => load(id).passed).length;
  watch(() => {
    const [count, others] = [right(numbers), right(items) - right(numbers)];
    exercises.hidden = count === 0;
    exercises.classList.toggle("complete", count === numbers.length);
    exercises.replaceChildren(
      `${count}/${numbers.length}`,
      make("span", { class: "visually-hidden" }, " right"),
    );
    derived.hidden = others === 0;
    derived.textContent = `${others} derived`;
  });
  return make("span", {}, exercises, derived);
}

export async function showProgress() {
  const all = await pages;
  const contents = document.querySelector(".bd-docs-nav");
  for (const link of contents?.querySelectorAll("a.reference") ?? []) {
    const path = new URL(link.href).pathname.replace(/\.html$/, "");
    const page = all.find(({ name }) => path.endsWith(`/${name}`));
    if (page) link.append(badges(page.items));
  }
  for (const { title, items } of all) {
    for (const { id, kind } of items) if (kind !== "exercise") titles.set(id, title);
  }
  contents?.before(answersBox(badges(all.flatMap(({ items }) => items))));
}
