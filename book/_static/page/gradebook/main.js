// The gradebook: take in the exports, choose what counts, and mark it.
import { button, make, saveFile, statusLine } from "../dom.js";
import { makeChoice } from "./choice.js";
import { dropped, picked, readAll } from "./exports.js";
import { markAll } from "./marking.js";
import { csv, remarks } from "./sheet.js";
import { legend, makeTable } from "./table.js";

const PATIENCE = 12; // at first, a cell may take this many times as long as Python's start
const byName = new Intl.Collator(undefined, { numeric: true, sensitivity: "accent" }).compare;
const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;
let [students, others, patience] = [[], [], PATIENCE];
let table, marking, unsaved;

const readable = () => students.filter(({ problem }) => !problem);
const marks = (items = choice.chosen()) =>
  readable().flatMap((one) => items.map(({ id }) => one.marks.get(id)));

const fail = (error) => Object.assign(failure, { hidden: false, textContent: error.message });

async function add(files) {
  const found = await readAll(files);
  if (marking) throw new Error("No files were added. Wait for the marking to end, or stop it.");
  failure.hidden = true;
  const isNew = (one) => !students.some(({ path, text }) => path === one.path && text === one.text);
  students = [...students, ...found.students.filter(isNew)];
  students.sort((a, b) => byName(a.name, b.name) || byName(a.path, b.path));
  for (const one of students)
    one.twin = students.some((b) => b !== one && !byName(one.name, b.name));
  others = [...new Set([...others, ...found.others])];
  show();
}

function show() {
  const items = choice.chosen();
  const faults = students.flatMap((one) => remarks(one).map((words) => `${one.path}: ${words}`));
  const zips = others.filter((path) => /\.(zip|rar|7z)$/i.test(path));
  const list = (lines) => make("ul", {}, ...lines.map((line) => make("li", {}, line)));
  const passedOver = make("summary", {}, `Passed over ${counted(others.length, "other file")}`);
  files.replaceChildren(
    make("p", {}, `${counted(readable().length, "export")} read.`),
    list([...faults, ...zips.map((path) => `${path}: Unpack this file, and add its folder.`)]),
    others.length ? make("details", {}, passedOver, list(others)) : "",
  );
  table = makeTable(students, items, () => (unsaved = true));
  results.replaceChildren(...(students.length && items.length ? [table.element, key] : []));
  showProgress();
}

function showProgress() {
  const [all, done] = [marks(), marks().filter(Boolean)];
  const some = (verdict) => done.filter((mark) => mark.verdict === verdict).length;
  const words = [
    `${done.length} of ${counted(all.length, "answer")} marked.`,
    some("flagged") && `${some("flagged")} flagged: look at each, and count it if it is fair.`,
    some("stopped") && `${some("stopped")} stopped.`,
    some("stopped") && !marking && "Mark again to allow more time.",
  ];
  const text = all.length
    ? words.filter(Boolean).join(" ")
    : "Add exports, and choose what counts.";
  status.show(text, marking ? done.length / all.length : null);
  for (const one of [markButton, saveButton]) one.disabled = !all.length || Boolean(marking);
  [inputs.disabled, stopButton.hidden] = [Boolean(marking), !marking];
}

/** Mark what is not yet marked. If that is nothing, give what was stopped twice the time. */
async function mark() {
  if (marks().every(Boolean)) {
    for (const { marks } of readable()) {
      for (const [id, { late }] of marks) if (late) marks.delete(id);
    }
    if (!marks().every(Boolean)) patience *= 2;
  }
  [marking, unsaved, failure.hidden] = [new AbortController(), true, true];
  show();
  stopButton.focus();
  const { signal } = marking;
  await markAll(readable(), choice.chosen(), {
    patience,
    signal,
    report: (words, share) => (share === undefined ? showProgress() : status.show(words, share)),
    onMark: (student) => (table.update(student), showProgress()),
  }).catch((error) => signal.aborted || fail(error));
  const focused = document.activeElement === stopButton;
  marking = null;
  showProgress();
  if (focused) markButton.focus();
}

function picker(label, attributes) {
  const input = make("input", { type: "file", hidden: true, ...attributes });
  input.onchange = () => (add(picked(input)).catch(fail), (input.value = ""));
  return [button(label, () => input.click()), input];
}

function clear() {
  [students, others, patience, unsaved] = [[], [], PATIENCE, false];
  show();
}

const [choice, status] = [await makeChoice(show), statusLine("Marking")];
const [files, results] = [make("div", { class: "gradebook-files", role: "status" }), make("div")];
const failure = make("p", { class: "live-failure", role: "alert", hidden: true });
const key = make("p", { class: "live-note" }, `${legend}. Press a mark to see its answer.`);
const markButton = button("Mark", mark, { class: "live-button main" });
const stopButton = button("Stop", () => marking.abort());
const saveButton = button("Download CSV", () => {
  saveFile("mini_ml-marks.csv", csv(students, choice.chosen()), "text/csv");
  unsaved = false;
});
const inputs = make(
  "fieldset",
  {},
  make("h2", {}, "1. Add the exports"),
  make(
    "div",
    { class: "gradebook-drop live-bar" },
    "Drop a folder here, or",
    ...picker("Choose a folder", { webkitdirectory: true }),
    ...picker("Choose files", { multiple: true }),
    button("Remove all", clear, { class: "live-button quiet" }),
  ),
  files,
  make("h2", {}, "2. Choose what counts"),
  ...choice.elements,
);
const bar = make("div", { class: "live-bar" }, markButton, stopButton, saveButton, status.element);
document
  .querySelector(".gradebook")
  .replaceChildren(inputs, make("h2", {}, "3. Mark"), bar, failure, results);
show();

// A file that is dropped anywhere on the page is taken, or the browser would leave to open it.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  dropped(event.dataTransfer).then(add).catch(fail);
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
