// node pack.js WHEELS OUT: write the runtime's files, and the licences of all that they hold.
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { loadPyodide } from "pyodide";

const [wheels, out] = process.argv.slice(2);
const read = (...parts) => fs.readFileSync(path.join(...parts), "utf8");
const pinned = JSON.parse(read("package.json")).dependencies;
const licences = fs
  .readdirSync("licences")
  .map((name) => [path.parse(name).name, read("licences", name)]);

const { metafile } = await build({
  entryPoints: ["libraries.js", "./reveal.js"],
  outdir: out,
  bundle: true,
  format: "esm",
  minify: true,
  metafile: true,
});
const PACKAGE = /^node_modules\/((?:.*\/node_modules\/)?(?:@[^/]+\/)?[^/]+)/;
const bundled = Object.keys(metafile.inputs).flatMap((file) => file.match(PACKAGE)?.[1] ?? []);
for (const name of new Set(bundled)) {
  if (!pinned[name]) throw new Error(`The site would serve ${name}. Pin it in package.json.`);
  const file = fs.readdirSync(`node_modules/${name}`).find((file) => /^licen[cs]e/i.test(file));
  licences.push([`${name} ${pinned[name]}`, read("node_modules", name, file)]);
}

for (const name of ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]) {
  fs.copyFileSync(`node_modules/pyodide/${name}`, path.join(out, name));
}

const python = await loadPyodide();
python.mountNodeFS("/wheels", wheels);
python.mountNodeFS("/out", out);
licences.push(...python.runPython(`${read("precompile.py")}\npack()`).toJs());

const rule = "=".repeat(80);
const text = licences.map(([name, licence]) => `${rule}\n${name}\n${rule}\n\n${licence}\n`);
fs.writeFileSync(path.join(out, "licences.txt"), text.join("\n"));
