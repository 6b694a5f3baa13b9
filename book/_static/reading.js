// What the theme leaves undone: closing a menu, naming buttons, marking what scrolls, saving and printing.
addEventListener("DOMContentLoaded", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];

  // A link to a section of this page would leave its menu open over the section.
  for (const menu of all("dialog")) {
    menu.addEventListener("click", (event) => event.target.closest("a") && menu.close());
  }

  // Speech control needs a button's name to be the words that it shows.
  for (const button of all(".search-button-field, article summary")) button.ariaLabel = null;
  for (const button of all("nav summary")) {
    button.ariaLabel = `Pages under ${button.closest("li").querySelector("a").textContent}`;
  }
  for (const icon of all(".theme-switch")) {
    icon.removeAttribute("title");
    icon.querySelector("title")?.remove();
  }

  // Only what scrolls sideways is a tab stop, and has a cue that there is more.
  const markWide = () => {
    const parts = all("article :is(.chain, .link, .verdict, dd, div.math mjx-container, p, .pst-scrollable-table-container)");
    const wide = parts.map(
      (part) =>
        part.scrollWidth > part.clientWidth + 3 &&
        getComputedStyle(part).overflowX === "auto" &&
        !part.querySelector(".math:not([data-set])"),
    );
    // A cue takes a line, and must not move the text that is being read.
    const top = (part) => part?.getBoundingClientRect().top ?? 0;
    const reading = all("article section > p").find((part) => top(part) > 0);
    const before = top(reading);
    parts.forEach((part, at) => {
      if (part.classList.toggle("wide", wide[at])) part.tabIndex = 0;
      else part.removeAttribute("tabindex");
    });
    if (scrollY > 0 && Math.abs(top(reading) - before) > 1) scrollBy(0, top(reading) - before);
  };
  let timer;
  const watcher = new ResizeObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(markWide, 100);
  });
  for (const article of all("article")) watcher.observe(article);
  window.formulasSet?.then(markWide);

  // A browser may show a notebook as text. book_download.py wraps each in a script, to be saved.
  for (const link of all("a.btn-download-source-button[href$='.ipynb']")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const script = Object.assign(document.createElement("script"), { src: `${link.href}.js` });
      script.onload = () => {
        const detail = JSON.parse(script.notebook);
        dispatchEvent(new CustomEvent("notebook", { detail })); // page/cells.js puts in the answers
        const text = JSON.stringify(detail, null, 1);
        const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
        const download = link.pathname.split("/").pop();
        Object.assign(document.createElement("a"), { href, download }).click();
      };
      document.head.append(script);
    });
  }

  // Paper is white, and its folds cannot be opened. Folded code and a folded guide are left out.
  addEventListener("beforeprint", () => {
    const settings = document.documentElement.dataset;
    const { theme } = settings;
    const folds = all("article details:not([open], .hide, [lang])");
    const set = (open, colours) => {
      for (const fold of folds) fold.open = open;
      settings.theme = colours;
    };
    set(true, "light");
    addEventListener("afterprint", () => set(false, theme), { once: true });
  });
});
