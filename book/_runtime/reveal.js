// What the slides take from their library. pack.js makes one script and one style sheet of it.
import "reveal.js/reveal.css";
export { default as Reveal } from "reveal.js";
export { default as Notes } from "reveal.js/plugin/notes";
