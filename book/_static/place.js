// Back, Forward and Reload return to the words that the reader left. A browser counts pixels, which
// mislead while folds are shut again and formulas and editors have yet to take their size.
const stateLeft = history.state;
addEventListener("DOMContentLoaded", () => {
  history.replaceState(stateLeft, ""); // Sphinx's own script has just cleared it
  const placeLeft = stateLeft?.place;
  const all = (selector) => [...document.querySelectorAll(`article :is(${selector})`)];
  const [blocks, folds] = [all("h1, h2, h3, p, li, dt, tr, pre, img, .link, .cell"), all("details")];
  const top = (block) => block.getBoundingClientRect().top;
  const shown = (block) => block.offsetHeight && !block.closest("details:not([open])");

  let timer;
  const save = () => {
    clearTimeout(timer);
    const gaps = blocks.map((block) => (shown(block) ? Math.abs(top(block) - innerHeight / 4) : Infinity));
    const at = gaps.indexOf(Math.min(...gaps));
    if (at < 0) return;
    const place = { at, top: top(blocks[at]), open: folds.map((fold) => fold.open) };
    history.replaceState({ ...history.state, place }, "");
  };
  addEventListener("click", (event) => event.target.closest("a") && save(), true);
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(save, 400); // Safari limits how often the history may change
  });

  const arrival = performance.getEntriesByType("navigation")[0]?.type;
  if (!placeLeft || arrival === "navigate" || !blocks[placeLeft.at]) return;
  folds.forEach((fold, at) => fold.toggleAttribute("open", Boolean(placeLeft.open[at])));

  // Hold the place until the reader acts, or the page has had time to settle.
  let held = true;
  const hold = () => held && scrollBy(0, top(blocks[placeLeft.at]) - placeLeft.top);
  const release = () => (held = false);
  for (const act of ["wheel", "pointerdown", "keydown", "popstate"]) addEventListener(act, release, true);
  new ResizeObserver(hold).observe(document.querySelector("article"));
  addEventListener("load", async () => {
    hold(); // after the browser's own last attempt
    save();
    await window.formulasSet;
    setTimeout(release, 1000);
  });
  hold();
});
