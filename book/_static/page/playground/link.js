// A scene as the part of an address after "#". Such addresses are shared, so every one that the
// site has written must go on working.
//
//   points=moons&classes=3&sample=2&left=knn,n_neighbors=1&right=my-tree,max_depth=none
//   points=A:-1.2,0.45;b:0.3,1&…     drawn points: a capital letter trains, a small one is held out
export const CLASSES = "ABC";
export const MOST_POINTS = 600;
export const SIDES = ["left", "right"];
const DEFAULTS = { points: "moons", classes: "2", sample: "1", left: "logistic", right: "knn" };
const POINT = /^([abc]):(-?\d+(?:\.\d+)?),(-?\d+(?:\.\d+)?)$/i;

export const formatValue = (value) => String(value ?? "none");

/** The points of a named set, each as [x₁, x₂, class, held out]. */
export const pointsOf = (catalogue, { set, classes, sample }) =>
  set === "blank" ? [] : catalogue.sets[set][classes][sample - 1];

/** A model by its name, such as "knn" or "my-knn", with its default settings. Null if unknown. */
export function choose(catalogue, name) {
  const model = name.replace(/^my-/, "");
  const mine = model !== name;
  const row = Object.hasOwn(catalogue.models, model) && catalogue.models[model];
  if (!row || (mine && !row.lab)) return null;
  return {
    name,
    model,
    mine,
    settings: Object.fromEntries(row.settings.map((s) => [s.name, s.default])),
  };
}

function readChoice(catalogue, text, unknown) {
  const [name, ...given] = text.split(",");
  const choice = choose(catalogue, name);
  for (const part of choice ? given : []) {
    const [key, word] = part.split("=");
    const offered = catalogue.models[choice.model].settings.find((s) => s.name === key)?.values;
    const value = offered?.find((one) => formatValue(one) === word || (word && one === Number(word)));
    if (value === undefined) unknown.push(part);
    else choice.settings[key] = value;
  }
  return choice;
}

function readPoints(catalogue, text) {
  const points = text.split(";").map((part) => {
    const [, letter, u, v] = POINT.exec(part) ?? [];
    const inside = Math.max(Math.abs(u), Math.abs(v)) <= catalogue.edge;
    return inside && [+u, +v, CLASSES.indexOf(letter.toUpperCase()), !CLASSES.includes(letter)];
  });
  return points.length <= MOST_POINTS && points.every(Boolean) ? points : null;
}

/** The scene, and the parts of the link that were not understood and have their defaults. */
export function readLink(catalogue, hash) {
  const given = new URLSearchParams(hash.includes("=") ? hash.slice(1) : "");
  const unknown = [...given.keys()].filter((key) => !Object.hasOwn(DEFAULTS, key));
  const read = (key, parse) => {
    const value = parse(given.get(key) ?? DEFAULTS[key]);
    if (!value) unknown.push(`${key}=${given.get(key)}`);
    return value || parse(DEFAULTS[key]);
  };
  const between = (least, most) => (text) =>
    /^\d$/.test(text) && text >= least && text <= most && +text;
  const scene = {
    classes: read("classes", between(2, 3)),
    sample: read("sample", between(1, catalogue.samples)),
  };
  const source = read("points", (text) =>
    text === "blank" || Object.hasOwn(catalogue.sets, text) ? text : readPoints(catalogue, text),
  );
  scene.set = Array.isArray(source) ? null : source;
  scene.points = scene.set ? pointsOf(catalogue, scene) : source;
  for (const side of SIDES)
    scene[side] = read(side, (text) => readChoice(catalogue, text, unknown));
  return { scene, unknown };
}

export function writeLink(catalogue, scene) {
  const point = ([u, v, k, held]) => `${held ? CLASSES[k].toLowerCase() : CLASSES[k]}:${u},${v}`;
  const parts = [`points=${scene.set ?? (scene.points.map(point).join(";") || "blank")}`];
  if (scene.set && scene.classes !== 2) parts.push(`classes=${scene.classes}`);
  if (scene.set && scene.sample !== 1) parts.push(`sample=${scene.sample}`);
  for (const side of SIDES) {
    const { name, model, settings } = scene[side];
    const changed = catalogue.models[model].settings.filter((s) => settings[s.name] !== s.default);
    parts.push(
      `${side}=${[name, ...changed.map((s) => `${s.name}=${formatValue(settings[s.name])}`)]}`,
    );
  }
  return `#${parts.join("&")}`;
}
