// A term in bold shows its row of the glossary on hover, focus or tap. book_glossary.py writes the rows.
// The row is a popover, so the browser draws it above all else, and closes it on a tap elsewhere.
{
  const DELAY = 200; // a pointer that only passes over a term opens nothing, and may cross to the row
  const EDGE = 8;
  const tip = Object.assign(document.createElement("span"), { id: "glossary-tip", popover: "auto" });
  let shown, timer;

  const show = (term, pointerY = Infinity) => {
    clearTimeout(timer);
    if (term === shown && tip.matches(":popover-open")) return;
    shown = term;
    tip.replaceChildren(document.getElementById(term.classList[1]).content.cloneNode(true));
    tip.querySelector("a").tabIndex = -1; // one tab stop for each term, where Enter follows the link
    term.after(tip);
    tip.showPopover();
    const lines = [...term.getClientRects()]; // a term may run on to a second line
    const { top, bottom, left } = lines.find((line) => line.bottom >= pointerY) ?? lines.at(-1);
    const above = bottom + tip.offsetHeight > innerHeight && top > tip.offsetHeight;
    const furthest = document.documentElement.clientWidth - tip.offsetWidth - EDGE;
    tip.classList.toggle("above", above);
    tip.style.top = `${scrollY + (above ? top : bottom)}px`;
    tip.style.left = `${scrollX + Math.max(EDGE, Math.min(left, furthest))}px`;
    if (tip.querySelector(".math")) window.setFormulas?.();
  };
  const soon = (action) => {
    clearTimeout(timer);
    timer = setTimeout(action, DELAY);
  };
  const hideIfLeft = () => [shown, tip].some((part) => part?.matches(":hover, :focus-within")) || tip.remove();

  const terms = document.querySelectorAll("article strong.term");
  for (const term of terms) {
    term.tabIndex = 0;
    term.setAttribute("role", "link");
    term.setAttribute("aria-describedby", tip.id);
    term.addEventListener("mouseenter", ({ clientY }) => soon(() => show(term, clientY)));
    term.addEventListener("focus", () => term.matches(":focus-visible") && show(term));
    term.addEventListener("click", ({ clientY }) => show(term, clientY));
    term.addEventListener("keydown", ({ key }) => {
      if (key !== "Enter") return;
      show(term);
      tip.querySelector("a").click();
    });
  }
  tip.addEventListener("mouseenter", () => clearTimeout(timer));
  for (const part of [...terms, tip]) {
    part.addEventListener("mouseleave", () => soon(hideIfLeft));
    part.addEventListener("focusout", () => soon(hideIfLeft));
  }
  // A script of Sphinx's keeps Escape from the browser, which would close a popover.
  addEventListener("keydown", ({ key }) => key === "Escape" && tip.remove());
  addEventListener("resize", () => tip.remove());
}
