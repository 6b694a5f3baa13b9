// Export all answers to a file, import such a file, and undo an import.
import { VERSION, entry, ids, load, upgraded } from "./answers.js";
import { announce, attempt, get, setAll } from "./storage.js";

const FORMAT = "mini_ml answers";
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const time = (text) => Date.parse(text.saved);
const now = () => ["exported", new Date().toISOString()];

/** A name on one line, with no invisible signs. Anything but text is no name. */
export const tidyName = (name) =>
  typeof name === "string"
    ? name.replace(/[\s\p{Cc}\p{Cs}\p{Bidi_C}\u200b]+/gu, " ").trim().normalize()
    : "";

export const ownName = () => tidyName(get("name"));

/** How many answers have changed since they were last in a file. */
export function unexported() {
  const since = Date.parse(get("exported")) || 0;
  return ids().filter((id) => Object.values(load(id)).some((text) => time(text) > since)).length;
}

export function exportAll() {
  const found = ids().map((id) => [id, load(id)]);
  const answers = Object.fromEntries(found.filter(([, answer]) => !same(answer, {})));
  attempt(() => setAll([now()]));
  announce();
  const name = ownName() || undefined;
  return JSON.stringify({ format: FORMAT, version: VERSION, name, answers }, null, 2);
}

/** The name in an export, which may be empty, and its answers as [id, answer] pairs. */
export function parse(text) {
  const { format, version, name, answers } = attempt(() => JSON.parse(text)) ?? {};
  if (format !== FORMAT || answers?.constructor !== Object || !Number.isInteger(version)) {
    throw new Error("This file is not an export of answers, or it is damaged.");
  }
  if (version < 1 || version > VERSION) {
    throw new Error(`This file has version ${version}, and this site reads up to ${VERSION}.`);
  }
  const pairs = Object.entries(answers).map(([id, stored]) => {
    const answer = upgraded(stored, version);
    if (!answer) throw new Error(`The answer to ${id.slice(0, 40)} in this file is damaged.`);
    return [id, answer];
  });
  return { name: tidyName(name), answers: pairs };
}

/** The later draft and the later right answer. The draft that gives way is set aside. */
function merge(here, there) {
  const later = (a, b) => (b && (!a || (time(b) > time(a) && b.code !== a.code)) ? b : a);
  const [draft, passed] = [later(here.draft, there.draft), later(here.passed, there.passed)];
  const others = [here.draft, here.passed, here.aside, there.draft, there.aside];
  const aside = others.find((one) => one && ![draft?.code, passed?.code].includes(one.code));
  return upgraded({ draft, passed, aside }, VERSION);
}

/** Take all of an export or none. Return the ids of the answers, by what happened to them. */
export function importAll(text) {
  const all = parse(text).answers.map(([id, there]) => {
    const before = load(id);
    return { id, there, before, after: merge(before, there) };
  });
  const changed = all.filter(({ before, after }) => !same(before, after));
  if (changed.length) {
    const record = changed.map(({ id, before, after }) => ({ id, before, after }));
    const stamp = unexported() ? [] : [now()];
    setAll([...changed.map(({ id, after }) => entry(id, after)), ["import", record], ...stamp]);
    announce();
  }
  const gave = (part, side) =>
    all.filter((one) => one[side][part] && one[side][part].code !== one.after[part].code);
  const lists = {
    changed,
    drafts: gave("draft", "before"),
    passed: gave("passed", "before"),
    kept: gave("draft", "there"),
  };
  return Object.fromEntries(Object.entries(lists).map(([k, list]) => [k, list.map((o) => o.id)]));
}

/** The changes of the last import that are still as it left them. */
const undoable = () =>
  attempt(() => get("import").filter(({ id, after }) => same(load(id), after))) ?? [];

export const canUndoImport = () => undoable().length > 0;

/** Undo the last import. Return the ids of answers that stay, having been worked on since. */
export function undoImport() {
  const [all, undone] = [get("import"), undoable()];
  setAll([["import", null], ...undone.map(({ id, before }) => entry(id, before))]);
  announce();
  return all.map(({ id }) => id).filter((id) => !undone.some((one) => one.id === id));
}
