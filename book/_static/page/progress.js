// The page of progress: what to do next, what is begun, and what is done.
import { load } from "./answers.js";
import { pages } from "./contents.js";
import { make } from "./dom.js";
import { watch } from "./storage.js";

const MARKS = { done: "✓", begun: "◐", "not begun": "○" };
const root = document.querySelector(".your-progress");
const items = (await pages).flatMap((page) => page.items.map((item) => ({ ...item, page })));
const opened = new Set();

function entry({ page, anchor, label, state, kind }, withPage) {
  const href = new URL(`../../${page.name}.html#${anchor}`, import.meta.url);
  return make(
    "li",
    { "data-state": state },
    make("span", { role: "img", "aria-label": state }, MARKS[state]),
    make("a", { href }, withPage ? `${page.title} › ${label}` : label),
    kind === "recommended" ? " ★" : "",
  );
}

const listed = (some, withPage) => make("ul", {}, ...some.map((item) => entry(item, withPage)));
const share = (some) => `${some.filter(({ state }) => state === "done").length} of ${some.length}`;

function counts(some) {
  const exercises = some.filter(({ kind }) => kind === "exercise");
  const derivations = some.filter(({ kind }) => kind !== "exercise");
  return [
    exercises.length && `${share(exercises)} exercises`,
    derivations.length && `${share(derivations)} derivations`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** The first things not begun, from the page on which the reader worked last. */
function nextUp(all) {
  const last = all.reduce((a, b) => (b.saved > a.saved ? b : a));
  const from = all.findIndex(({ page }) => page === last.page);
  return [...all.slice(from), ...all.slice(0, from)]
    .filter(({ state, kind }) => state === "not begun" && kind !== "derivation")
    .slice(0, 3);
}

function fold(page, own) {
  const ontoggle = ({ target }) => opened[target.open ? "add" : "delete"](page);
  const summary = make("summary", {}, page.title, make("span", {}, counts(own)));
  return make("details", { open: opened.has(page), ontoggle }, summary, listed(own));
}

watch(() => {
  const all = items.map((item) => {
    const { draft, passed } = load(item.id);
    const state = passed ? "done" : draft ? "begun" : "not begun";
    return { ...item, state, saved: (draft ?? passed)?.saved ?? "" };
  });
  const part = (title, some, none) => [
    make("h2", {}, title),
    some.length ? listed(some, true) : make("p", {}, none),
  ];
  const begun = all.filter(({ state }) => state === "begun");
  root.replaceChildren(
    ...part("What to do next", nextUp(all), "You have begun every exercise and starred derivation."),
    ...part("Begun, and not yet right", begun, "Nothing."),
    make("h2", {}, "Done"),
    make("p", {}, `In all: ${counts(all)}. The steps of labs count as exercises.`),
    ...[...new Set(all.map(({ page }) => page))].map((page) =>
      fold(
        page,
        all.filter((item) => item.page === page),
      ),
    ),
  );
});
