// The page of practice. The address names the problem, so Back and a reload bring it back.
import { load } from "./answers.js";
import { pages } from "./contents.js";
import { button, make, statusLine } from "./dom.js";
import { kinds, text } from "./problems.js";
import { python } from "./python.js";
import { attempt, get, set, watch } from "./storage.js";

const status = statusLine();
const [area, scope] = [make("div"), make("span", { class: "live-note" })];
const book = await pages;
python.report = status.show;

/** The last five [seed, right at the first try], oldest first. */
const tries = ({ name }) => attempt(() => get(`practice.${name}`).filter(Array.isArray)) ?? [];

function record(kind, seed, right) {
  if (tries(kind).some(([old]) => old === seed)) return;
  set(`practice.${kind.name}`, [...tries(kind), [seed, right]].slice(-5));
}

/** The chapters in which the reader has typed an answer, also in a lab or here. */
function begun() {
  const typed = ({ draft, passed }) => draft ?? passed;
  const worked = book.filter(({ items }) => items.some(({ id }) => typed(load(id))));
  const numbers = worked.map(({ name }) => parseInt(name.split("/").pop()));
  numbers.push(...kinds.filter((kind) => tries(kind).length).map(({ chapter }) => chapter));
  return [...new Set(kinds.map(({ chapter }) => chapter))].filter((n) => numbers.includes(n));
}

/** A kind has one lot, and two more for each miss in its last three tries. */
function reviewed(last) {
  const chapters = begun();
  if (!chapters.length) chapters.push(kinds[0].chapter);
  const open = kinds.filter(({ chapter }) => chapters.includes(chapter));
  const misses = (kind) => tries(kind).slice(-3).filter(([, right]) => !right).length;
  const lots = open
    .filter((kind) => kind !== last || open.length < 3) // with two, they would only take turns
    .flatMap((kind) => Array(1 + 2 * misses(kind)).fill(kind));
  return lots[Math.floor(Math.random() * lots.length)];
}

const fresh = ({ name }, review) =>
  `#problem=${name}&seed=${crypto.getRandomValues(new Uint32Array(1))}${review ? "&review" : ""}`;
const review = (last) => (location.hash = fresh(reviewed(last), true));

async function call(name, ...values) {
  try {
    const result = await (await python.ready()).call(`practice.${name}`, values);
    status.show();
    return result;
  } catch (error) {
    status.show(error.message);
  }
}

function card(kind, seed, inReview, { question, labels, working }) {
  const kept = history.state ?? {};
  const keep = (more) => history.replaceState({ ...history.state, ...more }, "");
  const parts = labels.map((label, at) => {
    const [name, hint] = [text(label), make("div", { id: `hint-${at}`, "aria-live": "polite" })];
    name.id = `part-${at}`;
    const input = make("input", {
      value: kept.typed?.[at] ?? "",
      maxlength: 60,
      autocomplete: "off",
      "aria-labelledby": name.id,
      "aria-describedby": hint.id,
      oninput: () => (hint.replaceChildren(), keep({ typed: typed(), checked: false })),
    });
    return { input, hint, row: make("div", { class: "practice-part" }, name, input, hint) };
  });
  const typed = () => parts.map(({ input }) => input.value);
  const solution = make("div", { class: "practice-working", tabindex: -1 });
  const showWorking = () => {
    if (!reveal.hidden) solution.append(make("h3", {}, "The working"), text(working));
    reveal.hidden = true;
    keep({ shown: true });
  };
  const reveal = button("Show the working", () => {
    record(kind, seed, false);
    showWorking();
    solution.focus();
  });
  const check = async () => {
    const sent = typed();
    const marks = await call("check", kind.name, seed, ...sent);
    if (!marks || area.inert || !solution.isConnected || String(sent) !== String(typed())) return;
    marks.forEach(([verdict, remark], at) => {
      const waits = !sent[at].trim() && sent.join("").trim(); // the reader checks a part at a time
      parts[at].hint.replaceChildren(waits ? "" : text(remark, verdict));
    });
    keep({ checked: true });
    const right = marks.every(([verdict]) => verdict === "right");
    if (right || marks.some(([verdict]) => verdict === "wrong")) record(kind, seed, right);
    if (right) showWorking();
  };
  if (kept.shown) showWorking();
  if (kept.checked) check();
  const taught = make("a", { href: `${kind.page}#${kind.anchor}` }, kind.heading);
  return make(
    "form",
    { class: "practice-card live-outputs", onsubmit: (event) => (event.preventDefault(), check()) },
    make("h2", { tabindex: -1 }, kind.title),
    make("p", { class: "live-note" }, `Chapter ${kind.chapter}: `, taught),
    text(question),
    ...parts.map(({ row }) => row),
    make(
      "div",
      { class: "live-bar" },
      make("button", { class: "live-button main" }, "Check"),
      reveal,
      button("New numbers", () => (location.hash = fresh(kind, inReview))),
      inReview ? button("Next problem", () => review(kind)) : "",
    ),
    solution,
  );
}

async function follow() {
  const { hash } = location;
  const asked = new URLSearchParams(hash.slice(1));
  const [kind, seed] = [kinds.find(({ name }) => name === asked.get("problem")), asked.get("seed")];
  if (!kind) {
    status.show(asked.has("problem") ? "There is no such problem. Choose one below." : "");
    if (!area.firstChild) return;
    area.replaceChildren();
    return document.querySelector(":target")?.scrollIntoView(); // it has moved up
  }
  if (!/^\d{1,10}$/.test(seed)) return location.replace(fresh(kind));
  area.inert = true;
  root.scrollIntoView();
  const problem = await call("pose", kind.name, seed);
  if (hash !== location.hash) return;
  area.replaceChildren(problem ? card(kind, seed, asked.has("review"), problem) : button("Try again", follow));
  area.inert = false;
  area.querySelector("h2")?.focus({ preventScroll: true });
}

const root = document.querySelector(".practice");
const start = button("Mixed review", () => review());
root.replaceChildren(make("div", { class: "live-bar" }, start, scope, status.element), area);

for (const link of document.querySelectorAll("a[data-kind]")) {
  const kind = kinds.find(({ name }) => name === link.dataset.kind);
  const marks = make("span", { class: "practice-marks" });
  link.href = `#problem=${kind.name}`;
  link.after(marks);
  const mark = ([, right]) =>
    make("span", { role: "img", "aria-label": right ? "right" : "missed" }, right ? "✓" : "✗");
  watch(() => marks.replaceChildren(...tries(kind).map(mark)));
}
watch(() => {
  const chapters = begun();
  scope.textContent = chapters.length
    ? `of the chapters that you have begun: ${chapters.join(", ")}`
    : `of chapter ${kinds[0].chapter}, until you have begun others`;
});
addEventListener("hashchange", follow);
follow();
