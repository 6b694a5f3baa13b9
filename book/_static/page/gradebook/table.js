// The table of marks. Each mark opens its answer, and the arrow keys move between them.
import { button, make } from "../dom.js";
import { append } from "../outputs.js";
import { counts, remarks, total } from "./sheet.js";

const VERDICTS = {
  right: ["✓", "right"],
  wrong: ["✗", "wrong"],
  blank: ["–", "not answered"],
  flagged: ["⚑", "right, but flagged"],
  stopped: ["■", "stopped"],
};
const PARTS = { passed: "The ticked answer", draft: "The draft" };
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

export const legend = Object.values(VERDICTS)
  .map((pair) => pair.join("\u00a0"))
  .join(" · ");

function attempt({ part, code, verdict, notes, outputs }) {
  const area = make("div", { class: "live-outputs" });
  for (const { kind, text } of outputs) {
    // A formula stays LaTeX: nothing of a student's is handed to MathJax.
    append(area, { kind, text: kind === "markdown" ? text.replaceAll("$", "") : text });
  }
  return [
    make("h3", {}, `${PARTS[part]} is ${VERDICTS[verdict][1]}`),
    ...notes.map((note) => make("p", { class: "live-failure" }, note)),
    make("pre", { tabindex: 0 }, code),
    area,
  ];
}

function showAnswer(student, item, changed) {
  const mark = student.marks.get(item.id);
  const onchange = ({ target }) => ((mark.accepted = target.checked), changed());
  const accept = make("input", { type: "checkbox", checked: counts(mark), onchange });
  const cells = [...student.answers].filter(
    ([id, { draft }]) => draft && id.startsWith(`${item.page.split("/").pop()}.`),
  );
  const dialog = make(
    "dialog",
    {
      class: "gradebook-answer",
      "aria-labelledby": "gradebook-whose",
      onclose: () => dialog.remove(),
    },
    make(
      "div",
      { class: "live-bar" },
      make("h2", { id: "gradebook-whose" }, `${student.name}: ${item.heading}`),
      button("Close", () => dialog.close()),
    ),
    make(
      "p",
      { class: "live-note" },
      `${student.path} · `,
      make("a", { href: item.href, target: "_blank" }, "The question"),
    ),
    mark.verdict === "flagged" ? make("label", {}, accept, " Count this answer") : "",
    ...(mark.tried.length
      ? mark.tried.flatMap(attempt)
      : [make("p", {}, "The file holds no answer to this.")]),
    cells.length ? make("h3", {}, "Other cells of the lab that the student changed") : "",
    ...cells.map(([, { draft }]) => make("pre", { tabindex: 0 }, draft.code)),
  );
  document.querySelector(".gradebook").append(dialog);
  dialog.showModal();
}

/** A student's row, and the function that brings it up to date. */
function row(student, items, onCount) {
  const changed = () => (update(), onCount());
  const sum = make("td");
  const buttons = items.map((item) =>
    button("", () => showAnswer(student, item, changed), { class: false, tabindex: -1 }),
  );
  function update() {
    sum.textContent = total(student, items);
    items.forEach(({ id, heading }, at) => {
      const mark = student.marks.get(id);
      buttons[at].hidden = !mark;
      if (!mark) return;
      const [sign, words] = VERDICTS[mark.verdict];
      buttons[at].textContent = mark.accepted ? `${sign}✓` : sign;
      buttons[at].className = mark.verdict;
      buttons[at].ariaLabel =
        `${student.name}, ${heading}: ${words}${mark.accepted ? ", counted" : ""}`;
    });
  }
  update();
  const file = remarks(student).length
    ? make("small", {}, student.problem ? "Not read" : student.path)
    : "";
  const name = make("th", { scope: "row" }, make("bdi", {}, student.name), file);
  return [make("tr", {}, name, sum, ...buttons.map((one) => make("td", {}, one))), update];
}

/** The table is one stop for the Tab key. From there, an arrow goes to the next mark that way. */
function move(event) {
  const [step, table] = [MOVES[event.key], event.currentTarget.firstChild];
  if (!step) return;
  event.preventDefault();
  event.stopPropagation(); // the theme would turn the page
  const cell = event.target.closest("td");
  if (!cell) return table.querySelector("button:not([hidden])")?.focus();
  let [down, across] = [cell.parentElement.rowIndex, cell.cellIndex];
  let next;
  do next = table.rows[(down += step[0])]?.cells[(across += step[1])];
  while (next && !next.querySelector("button:not([hidden])"));
  next?.firstChild.focus();
  next?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** `onCount` is called when the lecturer counts a flagged answer, or takes that back. */
export function makeTable(students, items, onCount) {
  const rows = new Map(students.map((student) => [student, row(student, items, onCount)]));
  const heads = ["Name", `Total of ${items.length}`, ...items.map(({ heading }) => heading)];
  const table = make(
    "table",
    {},
    make(
      "thead",
      {},
      make("tr", {}, ...heads.map((head) => make("th", { scope: "col" }, make("span", {}, head)))),
    ),
    make("tbody", {}, ...[...rows.values()].map(([element]) => element)),
  );
  const about = { role: "region", "aria-label": "Marks. The arrow keys move between them." };
  return {
    element: make(
      "div",
      { class: "gradebook-table", tabindex: 0, onkeydown: move, ...about },
      table,
    ),
    update: (student) => rows.get(student)[1](),
  };
}
