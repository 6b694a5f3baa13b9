// Bring to life what this page holds, if the site has the runtime.
import { showProgress } from "./contents.js";
import { runtime } from "./downloads.js";

if (await runtime) {
  if (document.querySelector(".live-cell")) import("./cells.js");
  if (document.querySelector(".working")) import("./derivations.js");
  if (document.querySelector(".your-progress")) import("./progress.js");
  if (document.querySelector(".practice")) import("./practice.js");
  if (document.querySelector(".homework")) import("./homework.js");
  if (document.querySelector(".playground")) import("./playground/main.js");
  if (document.querySelector(".gradebook")) import("./gradebook/main.js");
  showProgress();
}
