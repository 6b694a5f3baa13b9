// What the pages of practice and of homework share.
import { make } from "./dom.js";
import { append } from "./outputs.js";

/** Each kind of problem: its name, title and chapter, and the section that teaches it. */
export const kinds = JSON.parse(document.querySelector(".practice-kinds").text);

/** Markdown as an element. Its `ready` settles when the formulas are set. */
export function text(markdown, verdict) {
  const element = make("div");
  element.ready = append(element, { kind: "markdown", text: markdown, verdict });
  return element;
}
