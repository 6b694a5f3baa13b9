// Read the files that a class has handed in, and work out whose each is.
import { parse, tidyName } from "../transfer.js";

const LARGEST = 20e6; // bytes: more than a browser stores
const HIDDEN = /(^|\/)(\.|__MACOSX\/|thumbs\.db$|desktop\.ini$)/i;

async function walk(entry) {
  const result = (start) => new Promise((resolve, reject) => start(resolve, reject));
  if (entry.isFile) {
    const file = await result(entry.file.bind(entry)).catch(() => new Blob());
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await result(reader.readEntries.bind(reader))).length;) {
    for (const one of some) found.push(...(await walk(one)));
  }
  return found;
}

/** Each file of a drop, also from inside its folders, as {path, file}. */
export async function dropped({ items }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  return (await Promise.all(entries.map(walk))).flat();
}

export const picked = ({ files }) =>
  [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

/** What tells a path from the others: its own folders, and what was added to the file's name. */
function nameFrom(path, paths) {
  const folders = path.split("/");
  const file = folders.pop();
  const shared = (_, at) =>
    paths.every((p) => p.startsWith(`${folders.slice(0, at + 1).join("/")}/`));
  const added = file
    .replace(/mini_ml-answers|\(\d+\)|(\.json|\.txt)+$/gi, "")
    .replace(/^[\s_-]+|[\s_-]+$/g, "");
  const own = [...folders.filter((...each) => !shared(...each)), added].filter(Boolean).join(" / ");
  return tidyName(own || (paths.length === 1 && folders.at(-1)) || file);
}

async function read({ path, file }) {
  try {
    if (file.size > LARGEST) throw new Error("This file is too large to be an export of answers.");
    const text = await file.text();
    const { name, answers } = parse(text);
    return { path, text, name: name.slice(0, 100), answers: new Map(answers) };
  } catch (error) {
    return { path, problem: error.message };
  }
}

/** A student for each export, also for a damaged one, and the paths of the other files. */
export async function readAll(files) {
  const all = await Promise.all(files.filter(({ path }) => !HIDDEN.test(path)).map(read));
  const isExport = ({ path, problem }) => !problem || /\.json$/i.test(path);
  const paths = all.map(({ path }) => path);
  const student = (one) => ({
    ...one,
    name: one.name || nameFrom(one.path, paths),
    marks: new Map(),
  });
  return {
    students: all.filter(isExport).map(student),
    others: all.filter((one) => !isExport(one)).map(({ path }) => path),
  };
}
