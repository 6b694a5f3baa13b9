// Show what a cell puts out. Markdown becomes elements token by token, so none of it can be HTML.
import { make } from "./dom.js";
import { libraries } from "./downloads.js";

const { Marked } = await libraries();
const FORMULA = /^(\$\$?)([^$`]+)\1/;
const NOT_MATHEMATICS =
  /\\(href|require|style|class|cssId|data|unicode|mmlToken|bbox|def|let|\w*command)/;

const parser = new Marked({
  extensions: [
    {
      name: "formula",
      level: "inline",
      start: (text) => text.indexOf("$"),
      tokenizer(text) {
        const [raw, , tex] = FORMULA.exec(text) ?? [];
        return raw && !NOT_MATHEMATICS.test(tex) ? { type: "formula", raw, tex } : undefined;
      },
    },
  ],
});

const inside = (token) => token.tokens.map(render);
const row = (tag, cells) =>
  make(
    "tr",
    {},
    ...cells.map((cell) => make(tag, { class: `text-${cell.align ?? "left"}` }, ...inside(cell))),
  );

const KINDS = {
  paragraph: (token) => make("p", {}, ...inside(token)),
  strong: (token) => make("strong", {}, ...inside(token)),
  em: (token) => make("em", {}, ...inside(token)),
  text: (token) => (token.tokens ? make("span", {}, ...inside(token)) : token.raw),
  escape: (token) => token.text,
  codespan: (token) => make("code", {}, token.text),
  code: (token) => make("pre", { tabindex: 0 }, token.text),
  formula: (token) => make("span", { class: "math", "data-set": true }, `\\(${token.tex}\\)`),
  list: (token) =>
    make(
      token.ordered ? "ol" : "ul",
      {},
      ...token.items.map((item) => make("li", {}, ...inside(item))),
    ),
  table: (token) =>
    make(
      "table",
      { class: "table" },
      make("thead", {}, row("th", token.header)),
      make("tbody", {}, ...token.rows.map((cells) => row("td", cells))),
    ),
};

const render = (token) => KINDS[token.type]?.(token) ?? token.raw;

/** Add one output of mini_ml_book.browser.cells to the end of `area`. Formulas return a promise. */
export function append(area, { kind, text, verdict, svg }) {
  if (kind === "markdown") {
    const block = make(
      "div",
      { class: `live-text ${verdict ?? ""}` },
      ...parser.lexer(text).map(render),
    );
    area.append(block);
    const formulas = [...block.querySelectorAll(".math")];
    if (formulas.length)
      return window.MathJax?.startup?.promise?.then(() => MathJax.typesetPromise(formulas));
  } else if (kind === "picture") {
    // As an image, SVG can run no script and fetch nothing.
    const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    area.append(make("img", { class: "live-picture", src, alt: text }));
  } else if (kind === "printed" && area.lastChild?.className === "live-printed") {
    area.lastChild.append(text);
  } else if (kind === "printed" || kind === "error") {
    area.append(make("pre", { class: `live-${kind}`, tabindex: 0 }, text));
  } else {
    area.append(make("p", { class: `live-${kind}` }, text));
  }
}
