// Choose what counts. The choice is kept in the browser.
import { pages } from "../contents.js";
import { button, make } from "../dom.js";
import { get, set } from "../storage.js";

const KEY = "gradebook";

/** A short name that is an item's alone: "Exercise 2.1", "Step 6.7" or "Derivation 2.3". */
function heading({ id, label, kind }, page) {
  if (kind === "exercise") return `Exercise ${id}`.replace("Exercise lab", "Step ");
  return label.replace(/ (\d+).*/s, ` ${Number(page.match(/\/(\d+)/)?.[1] ?? 0)}.$1`);
}

export async function makeChoice(onChange) {
  const [stored, boxes, tallies] = [[get(KEY)].flat(), new Map(), []];
  const chosen = () => [...boxes.keys()].filter((item) => boxes.get(item).checked);
  const tick = (some, checked) => {
    for (const box of some) box.checked = checked;
    changed();
  };
  function changed() {
    set(
      KEY,
      chosen().map(({ id }) => id),
    );
    for (const tally of tallies) tally();
    onChange();
  }

  function fold({ name, title, items }) {
    const own = items.map((item) => {
      const box = make("input", {
        type: "checkbox",
        checked: stored.includes(item.id),
        onchange: changed,
      });
      const href = new URL(`../../../${name}.html#${item.anchor}`, import.meta.url);
      boxes.set({ id: item.id, page: name, heading: heading(item, name), href }, box);
      return box;
    });
    const count = make("span", { class: "live-count" });
    const tally = () => {
      const ticked = own.filter((box) => box.checked).length;
      [count.textContent, count.hidden] = [`${ticked} chosen`, !ticked];
    };
    tallies.push(tally);
    tally();
    return make(
      "details",
      {},
      make("summary", {}, title, count),
      make(
        "div",
        { class: "live-bar" },
        button("All", () => tick(own, true)),
        button("None", () => tick(own, false)),
      ),
      ...items.map(({ label }, at) => make("label", {}, own[at], label)),
    );
  }

  const folds = make("div", { class: "gradebook-choice" }, ...(await pages).map(fold));
  const none = button("Clear the choice", () => tick(boxes.values(), false));
  return { elements: [folds, make("div", { class: "live-bar" }, none)], chosen };
}
