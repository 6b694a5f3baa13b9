// An editor for working: a field for each line, and under it the line as it was read.
import { button, make } from "./dom.js";
import { append } from "./outputs.js";

const MARKS = { follows: "✓", aside: "✓", wrong: "✗", unread: "?" };

/** Show this Markdown in `area`, unless it is there. */
export function display(area, text) {
  if (area.dataset.text === text) return;
  area.dataset.text = text;
  window.MathJax?.typesetClear?.([area]);
  area.replaceChildren();
  if (text) append(area, { kind: "markdown", text });
}

/** `keys` has the LaTeX label of each text that a button types. `onEdit` is told which line. */
export function makeLines({ keys, onEdit, onRun }) {
  const list = make("ol", { class: "working-lines" });
  const fields = () => [...list.querySelectorAll("input")];
  let current;

  function row(text = "") {
    const field = make("input", {
      type: "text",
      autocapitalize: "off",
      autocomplete: "off",
      autocorrect: "off",
      spellcheck: "false",
      enterkeyhint: "next",
      onfocus: () => (current = field).parentElement.append(pad),
      oninput: () => edited(field),
      onkeydown: (event) => press(event, field),
      onpaste: (event) => paste(event, field),
    });
    field.value = text;
    const mark = make("span", { class: "working-mark", role: "img" });
    const read = make("div", { class: "working-read" });
    const remark = make("div", { class: "working-remark", "aria-live": "polite" });
    return make("li", {}, field, mark, read, remark);
  }

  /** There is always an empty line to go on with. */
  function number() {
    if (fields().at(-1)?.value !== "") list.append(row());
    fields().forEach((field, at) => (field.ariaLabel = `Line ${at + 1}`));
    if (!list.contains(current)) (current = fields().at(-1)).parentElement.append(pad);
  }

  function edited(field) {
    number();
    onEdit(fields().indexOf(field));
  }

  function press(event, field) {
    event.stopPropagation(); // "/" opens the search
    if (event.isComposing) return;
    const [all, at] = [fields(), fields().indexOf(field)];
    if (event.key === "Enter") {
      all[at + 1]?.focus();
      onRun();
    } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      all[at + (event.key === "ArrowUp" ? -1 : 1)]?.focus();
    } else if (event.key === "Backspace" && !field.value && !event.repeat && all[1]) {
      const other = all[at - 1] ?? all[1];
      other.focus();
      field.parentElement.remove();
      edited(other);
    } else return;
    event.preventDefault();
  }

  function paste(event, field) {
    const [first, ...rest] = event.clipboardData.getData("text").trim().split(/\r\n?|\n/);
    if (!rest.length) return;
    event.preventDefault();
    field.parentElement.after(...rest.map(row));
    type(first);
  }

  /** As if from the keyboard, so that it can be undone. The caret stops inside empty brackets. */
  function type(text) {
    current.focus();
    document.execCommand("insertText", false, text);
    const caret = current.selectionEnd - text.endsWith("()");
    current.setSelectionRange(caret, caret);
  }

  function insert() {
    const line = row();
    current.parentElement.before(line);
    line.firstChild.focus();
    edited(line.firstChild);
  }

  // A press must leave the focus in the field, or a phone would put its keyboard away.
  const pad = make("div", { class: "working-keys", role: "group", "aria-label": "Symbols" });
  pad.onmousedown = (event) => event.preventDefault();
  for (const [text, tex] of Object.entries(keys)) {
    const key = button("", () => type(text), { "aria-label": text.trim(), tabindex: -1 });
    pad.append(key);
    display(key, `$${tex}$`);
  }
  pad.append(button("Insert a line above", insert, { class: "live-button quiet" }));
  number();

  return {
    element: list,
    focus: () => current.focus({ preventScroll: true }),
    get code() {
      return fields()
        .map((field) => field.value)
        .join("\n")
        .trimEnd();
    },
    open(code) {
      list.replaceChildren(...(code ? code.split("\n").map(row) : []));
      number();
      onEdit(null);
    },
    /** Show how each line was read, and the marks of the first `checked`. */
    show(lines, checked) {
      [...list.children].forEach(({ children: [field, mark, read, remark], dataset }, at) => {
        const { tex = "", status = "", remark: words = "" } = lines[at] ?? {};
        const marked = at < checked ? status : "";
        dataset.status = marked || (status === "unread" ? "unfinished" : "");
        if (dataset.status !== "unfinished") display(read, tex && `$\\displaystyle {}${tex}$`);
        display(remark, marked && words ? `Line ${at + 1} ${words}` : "");
        mark.textContent = MARKS[marked] ?? "";
        mark.ariaLabel = marked;
        mark.ariaHidden = !mark.textContent;
        field.ariaInvalid = ["wrong", "unread"].includes(marked);
      });
    },
    /** Go back to a line that was refused, unless the reader has begun the next. */
    focusFault() {
      if (document.activeElement !== current || current.value) return;
      list.querySelector("[aria-invalid=true]")?.focus();
    },
  };
}
