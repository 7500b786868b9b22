// Times the package against the command. docs/reference/speed.md has the method.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { command } from "./results.js";

const [data, program, scratch] = process.argv.slice(2);
const ROUNDS = 5;
const PAIRS = [
  ["motion/100style/rushed.bvh", "characters/unreal_male.glb"],
  ["motion/cmu/01_01.fbx", "characters/unreal_male.glb"],
  ["motion/floor/111_03_crawl.fbx", "characters/fat_bunny.glb"],
];
const { retarget } = await import(pathToFileURL("crates/surefoot-web/npm/index.js").href);

/**
 * @param {() => unknown} work
 * @returns {Promise<number>}
 */
async function milliseconds(work) {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

for (const [motion, character] of PAIRS.map((pair) => pair.map((path) => join(data, path)))) {
  const [own, native] = /** @type {number[][]} */ ([[], []]);
  for (let round = 0; round < ROUNDS; round++) {
    own.push(await milliseconds(() => retarget(readFileSync(motion), readFileSync(character))));
    native.push(await milliseconds(() => command(program, "retarget", motion, "--to", character, "-o", scratch)));
  }
  const [least, theirs] = [Math.min(...own), Math.min(...native)];
  console.log(`${basename(motion)}: ${least} ms, and ${own[0]} at first; the command ${theirs} ms; ${(least / theirs).toFixed(1)} times`);
}
