// A printable sheet for each student, or else the key. The page never holds both.
import { button, make, statusLine } from "./dom.js";
import { kinds, text } from "./problems.js";
import { python } from "./python.js";
import { get, set } from "./storage.js";

const HOW = "Show your working. Round only at the end, to three decimals. $\\log$ is the natural logarithm.";
const kept = get("homework") ?? {};
const status = statusLine();
const papers = make("div", { class: "papers live-outputs", tabindex: 0, role: "region", "aria-label": "Preview" });
const names = make("textarea", { rows: 6, spellcheck: "false" }, kept.names ?? "");
const title = make("input", { value: kept.title ?? "Homework 1" });
const word = make("input", { autocomplete: "off", spellcheck: "false" });
const worked = make("input", { type: "checkbox" });
const boxes = kinds.map(({ name }) => make("input", { type: "checkbox", checked: kept.kinds?.includes?.(name) ?? false }));
const printButton = button("Print", () => print(), { hidden: true });
const chosen = () => kinds.filter((_, at) => boxes[at].checked).map(({ name }) => name);
let making; // whatever makes the preview stale ends this run
python.report = status.show;

const heading = (name, code, what = "") =>
  make("p", { class: "paper-name" }, make("strong", {}, name), make("span", {}, `${title.value}${what} · ${code}`));

function sheet(name, { code, problems }) {
  const posed = ({ question, labels }, at) =>
    make(
      "div",
      { class: "paper-problem" },
      // Pages come apart, so each problem says whose it is.
      make("p", { class: "paper-name" }, make("strong", {}, `Problem ${at + 1}`), make("small", {}, name)),
      text(question),
      ...labels.map((label) => make("div", { class: "paper-blank" }, text(label))),
    );
  return make("div", { class: "sheet" }, heading(name, code), text(HOW), ...problems.map(posed));
}

function key(name, { code, problems }) {
  const solved = ({ labels, answers, working }, at) => {
    const line = labels.map((label, k) => `${label}: **${answers[k].replace("-", "−")}**`).join(" · ");
    return text(`**Problem ${at + 1}.** ${line}\n\n${worked.checked ? working : ""}`);
  };
  return make("div", { class: "key" }, heading(name, code, ", key"), ...problems.map(solved));
}

function clear() {
  papers.replaceChildren();
  printButton.hidden = true;
  status.show();
  return (making = Symbol());
}

async function produce(write, what) {
  const run = clear();
  try {
    if (!word.value.trim()) throw new Error("Choose a secret word.");
    if (!chosen().length) throw new Error("Choose at least one problem.");
    const session = await python.ready();
    const roll = await session.call("practice.roll", [names.value]);
    if (typeof roll === "string") throw new Error(roll);
    const made = [];
    for (const name of roll) {
      const paper = write(name, await session.call("practice.sheet", [word.value, name, ...chosen()]));
      await Promise.all([...paper.querySelectorAll("div")].map(({ ready }) => ready));
      if (run !== making) return;
      status.show(`${made.push(paper)} of ${roll.length}…`, made.length / roll.length);
    }
    papers.append(...made);
    printButton.hidden = false;
    printButton.textContent = `Print ${what}`;
    status.show(`Ready, for ${roll.length} ${roll.length === 1 ? "student" : "students"}.`);
  } catch (error) {
    if (run === making) status.show(error.message);
  }
}

function changed() {
  clear();
  set("homework", { names: names.value, title: title.value, kinds: chosen() });
}

const field = (label, control) => make("label", { class: "homework-field" }, label, control);
const choice = (box, label) => make("label", { class: "homework-choice" }, box, label);
document.querySelector(".homework").replaceChildren(
  make(
    "div",
    { oninput: changed },
    field("Names, one on each line", names),
    field("Title", title),
    field("Secret word", word),
    make(
      "fieldset",
      {},
      make("legend", {}, "Problems, by chapter"),
      ...kinds.map((kind, at) => choice(boxes[at], `${kind.chapter}. ${kind.title}`)),
    ),
    choice(worked, "Put the working in the key"),
  ),
  make(
    "div",
    { class: "live-bar" },
    button("Make the sheets", () => produce(sheet, "the sheets"), { class: "live-button main" }),
    button("Make the key", () => produce(key, "the key")),
    printButton,
    status.element,
  ),
  papers,
);
