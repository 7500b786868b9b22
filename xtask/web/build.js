// Packs the npm package and joins the page into one file. `cargo xtask web` has built the WebAssembly.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const [folder, version] = process.argv.slice(2);
const MOST_GZIPPED_BYTES = 2_200_000;

/** @type {(path: string) => string} */
const text = (path) => readFileSync(join("crates", path), "utf8");

/**
 * @param {string} entry
 * @returns {string} it with all that it imports, fit to stand in a script element
 */
function script(entry) {
  const entryPoints = [join("crates/surefoot-web/page", entry)];
  // The page gives the WebAssembly itself, so the package never looks beside its scripts.
  const define = { "import.meta.url": "location.href" };
  /** @type {Record<string, "binary">} */
  const loader = { ".bvh": "binary", ".glb": "binary", ".moves": "binary" };
  return buildSync({ entryPoints, bundle: true, minify: true, write: false, format: "iife", define, loader }).outputFiles[0].text;
}

function pack() {
  const staged = join(folder, "package");
  cpSync("crates/surefoot-web/npm", staged, { recursive: true });
  cpSync(join(staged, "generated/bindings.d.ts"), join(staged, "types/generated/bindings.d.ts"));
  for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) cpSync(licence, join(staged, licence));
  writeFileSync(join(staged, "package.json"), JSON.stringify({ ...JSON.parse(text("surefoot-web/npm/package.json")), version }, null, 2));
  execFileSync("npm", ["pack", "--silent", "--pack-destination", folder], { cwd: staged, shell: process.platform === "win32" });
  rmSync(staged, { recursive: true });
}

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
pack();
const wasm = gzipSync(readFileSync("crates/surefoot-web/npm/generated/surefoot.wasm"), { level: 9 });
/** @type {Record<string, string>} */
const parts = {
  "/* style */": text("viewer/web/page.css") + text("surefoot-web/page/page.css"),
  "<!-- viewer -->": text("viewer/web/viewer.html"),
  "/* wasm */": wasm.toString("base64"),
  "/* worker */": script("worker.js"),
  "/* script */": script("main.js"),
};
writeFileSync(join(folder, "index.html"), text("surefoot-web/page/index.html").replace(/\/\* \w+ \*\/|<!-- \w+ -->/g, (mark) => parts[mark]));

/** @type {(bytes: number) => string} */
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;
for (const name of [`surefoot-${version}.tgz`, "index.html"]) console.log(`wrote target/web/${name}, ${megabytes(statSync(join(folder, name)).size)}`);
console.log(`the WebAssembly is ${megabytes(wasm.length)} gzipped`);
if (wasm.length > MOST_GZIPPED_BYTES) throw new Error(`that is over ${megabytes(MOST_GZIPPED_BYTES)}`);
