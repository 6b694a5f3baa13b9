// One side of the playground: the choice of model, its picture, its errors and its settings.
import { load } from "../answers.js";
import { button, make, statusLine } from "../dom.js";
import { Board } from "./board.js";
import { COLOURS, MARKERS, picture } from "./drawing.js";
import { Fitter } from "./fitter.js";
import { CLASSES, choose, formatValue } from "./link.js";

const percent = (share) => `${Math.round(100 * share)}%`;
const figure = (name, value, detail = "") =>
  make("div", {}, make("dt", {}, name), make("dd", {}, make("b", {}, value), ` ${detail}`));
const error = (name, [wrong, all]) =>
  figure(name, all ? percent(wrong / all) : "–", all ? `${wrong} of ${all}` : "");

export const marker = (k) =>
  make("span", { style: `color: ${COLOURS[k]}`, "aria-hidden": "true" }, MARKERS[k]);

/** The cells that build the reader's class: a lab's set-up, and the steps that have passed. */
const labCells = ({ cells }) =>
  cells.flatMap(({ id, marked, source }) => {
    const { draft, passed } = load(id);
    if (marked) return passed ? [[id, passed.code]] : [];
    return [[id, draft?.code ?? source, source]];
  });

export class Panel {
  #catalogue;
  #sketch;
  #side;
  #changed;
  #fitter;
  #asked = null; // the last request, as JSON
  #shown = null; // the last result, with the size of its grid

  constructor(catalogue, sketch, side, changed) {
    [this.#catalogue, this.#sketch, this.#side, this.#changed] = [catalogue, sketch, side, changed];
    this.board = new Board(sketch, `The points, and the regions of the ${side} classifier`);
    this.select = make("select", {
      "aria-label": `The ${side} classifier`,
      onchange: () => this.#pick(),
    });
    this.link = make("a");
    this.message = make("div", { class: "playground-message", role: "status" });
    this.reading = make("p", { class: "playground-reading" });
    this.errors = make("dl", { class: "playground-errors" });
    this.settings = make("div", { class: "playground-settings" });
    this.notes = make("div", { class: "playground-notes" });
    const status = statusLine();
    const stop = button("Stop", () => this.#fitter.stop());
    const waiting = make(
      "div",
      { class: "playground-waiting", hidden: true },
      status.element,
      stop,
    );
    this.element = make(
      "div",
      { class: "playground-panel", role: "group", "aria-label": `The ${side} side` },
      make("div", { class: "playground-choice" }, this.select, this.link),
      make(
        "div",
        { class: "playground-board" },
        this.board.element,
        this.message,
        waiting,
        this.reading,
      ),
      ...[this.errors, this.settings, this.notes],
    );
    const view = {
      busy: (busy) => this.element.setAttribute("aria-busy", busy),
      status: (text, share) => (status.show(text, share), (waiting.hidden = !text)),
      result: (result, request) => this.#show(result, request),
      failure: (text) => (
        view.status(),
        this.#explain(
          text,
          button("Try again", () => this.refit(true)),
        )
      ),
    };
    this.#fitter = new Fitter(view, () => sketch.active);
  }

  get #choice() {
    return this.#sketch.scene[this.#side];
  }

  get #row() {
    return this.#catalogue.models[this.#choice.model];
  }

  #pick() {
    const choice = choose(this.#catalogue, this.select.value);
    if (choice.model === this.#choice.model) choice.settings = this.#choice.settings;
    this.#sketch.scene[this.#side] = choice;
    this.showChoice();
    this.#changed();
  }

  #control({ name, label, values }) {
    const { settings } = this.#choice;
    const set = (value) => ((settings[name] = value), this.#changed());
    if (typeof values[0] === "string") {
      const option = (value) => {
        const radio = {
          type: "radio",
          name: `${this.#side}-${name}`,
          checked: value === settings[name],
        };
        return make(
          "label",
          {},
          make("input", { ...radio, onchange: () => set(value) }),
          ` ${value}`,
        );
      };
      return make(
        "div",
        { role: "radiogroup", "aria-label": label },
        make("span", {}, label),
        make("span", {}, ...values.map(option)),
      );
    }
    const shown = make("span", { "aria-hidden": "true" });
    const slider = make("input", {
      type: "range",
      max: values.length - 1,
      value: values.indexOf(settings[name]),
    });
    const show = () => {
      shown.textContent = formatValue(settings[name]).replace("1000000", "10⁶");
      slider.setAttribute("aria-valuetext", formatValue(settings[name]));
    };
    slider.oninput = () => (set(values[slider.value]), show());
    show();
    return make("label", {}, make("span", {}, label), slider, shown);
  }

  /** List the models. Those of the labs say whether the reader has written them. */
  showModels() {
    const models = Object.entries(this.#catalogue.models);
    const mine = ([name, { label, lab }]) => {
      const done = load(lab.cells.at(-1).id).passed;
      return make("option", { value: `my-${name}` }, `Yours: ${label}${done ? " ✓" : ""}`);
    };
    this.select.replaceChildren(
      make(
        "optgroup",
        { label: "From mini_ml" },
        ...models.map(([value, { label }]) => make("option", { value }, label)),
      ),
      make(
        "optgroup",
        { label: "Your own, from the labs" },
        ...models.filter(([, row]) => row.lab).map(mine),
      ),
    );
    this.select.value = this.#choice.name;
  }

  showChoice() {
    const { lab, address, chapter, settings } = this.#row;
    this.select.value = this.#choice.name;
    this.link.href = this.#choice.mine ? lab.address : address;
    this.link.textContent = this.#choice.mine ? "Its lab" : `Chapter ${chapter}`;
    this.settings.replaceChildren(...settings.map((setting) => this.#control(setting)));
  }

  /** Fit again, if anything that the fit depends on has changed. */
  refit(force = false) {
    const { model, mine, settings } = this.#choice;
    const lab = mine ? { name: this.#row.lab.name, cells: labCells(this.#row.lab) } : null;
    const asked = JSON.stringify({ model, settings, lab, points: this.#sketch.scene.points });
    if (!force && asked === this.#asked) return;
    const request = JSON.parse((this.#asked = asked));
    // The build has fitted the opening scene. Its picture must not stay up for any other.
    const opening = this.#catalogue.opening.find((one) => JSON.stringify(one.request) === asked);
    if (opening) {
      this.#show({ ...opening.result, early: true }, { ...request, size: opening.size });
      return this.#fitter.fitFinely(request);
    }
    if (this.#shown?.early) this.#explain("");
    this.#fitter.fit(request);
  }

  #explain(text, ...more) {
    this.#shown = this.board.picture = null;
    this.board.support = [];
    const words = text ? [make(text.includes("\n") ? "pre" : "p", {}, text)] : [];
    this.message.replaceChildren(...words, ...more);
    this.errors.replaceChildren();
    this.notes.replaceChildren();
    this.draw();
  }

  #show(result, { model, lab, size }) {
    const row = this.#catalogue.models[model];
    if (result.refusal) {
      return this.#explain(
        result.refusal,
        lab ? make("a", { href: row.lab.address }, "Open the lab") : "",
      );
    }
    this.#shown = { ...result, size };
    Object.assign(this.board, { picture: picture(result, size), support: result.support });
    this.message.replaceChildren();
    this.errors.replaceChildren(
      error("Training error", result.training),
      error("Held-out error", result.heldOut),
      figure("Held-out log loss", result.logLoss ?? "–"),
    );
    const notes = [row.note, ...result.notes].filter(Boolean).map((note) => make("p", {}, note));
    this.notes.replaceChildren(
      make("p", {}, lab ? "Your " : "", make("code", {}, result.call)),
      ...notes,
    );
    // A setting that the lab's class does not take has no effect.
    row.settings.forEach(({ name }, i) => {
      const control = model === this.#choice.model && this.settings.children[i];
      if (control) control.hidden = result.ignored.includes(name);
    });
    this.draw();
  }

  /** What the model says at the grid point nearest to the cursor. */
  #read(at) {
    const { size, classes, scores, probabilities } = this.#shown;
    const step = (value) => Math.round(((1 + value / this.#sketch.edge) / 2) * (size - 1));
    const value = (field, k) => field[(k * size + step(-at[1])) * size + step(at[0])];
    if (probabilities) {
      return classes.map((k, i) =>
        make("span", {}, marker(k), ` ${CLASSES[k]} ${percent(value(probabilities, i))} `),
      );
    }
    const own = classes.map((_, i) => value(scores, i));
    const k = classes[own.indexOf(Math.max(...own))];
    return [make("span", {}, marker(k), ` ${CLASSES[k]}`)];
  }

  draw() {
    const { cursor } = this.#sketch;
    const place =
      cursor &&
      make("span", {}, `(${cursor.map((x) => x.toFixed(1).replace("-", "−")).join(", ")}) `);
    this.reading.replaceChildren(
      ...(cursor ? [place, ...(this.#shown ? this.#read(cursor) : [])] : []),
    );
    this.reading.setAttribute(
      "aria-live",
      this.board.element.matches(":focus-visible") ? "polite" : "off",
    );
    this.board.draw();
  }
}
