// Plays each result that `cargo xtask interop` lists in three.js, and holds its joints against ours.

import { readFileSync } from "node:fs";
import { basename, extname } from "node:path";
import validator from "gltf-validator";
import { AnimationMixer, LoopOnce, Vector3 } from "three";
import { open } from "./readers.js";

const TOLERANCE_MM = 1;

/**
 * @typedef {{ time: number, joints: Record<string, [number, number, number]> }} Frame
 * @typedef {{ animation: string, metresPerUnit: number, frames: Frame[] }} Poses
 * @typedef {{ file: string, original?: string | null, character?: string, poses: Poses }} Case
 */

/**
 * @param {string} file
 * @returns {Promise<string[]>} each kind of error that the validator finds
 */
async function errorsOf(file) {
  const report = await validator.validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 });
  return report.issues.messages.filter((issue) => issue.severity === 0).map((issue) => issue.code);
}

/**
 * @param {Case} trial
 * @returns {Promise<number>} the furthest that a joint is from ours, in mm at human size
 */
async function furthestMm({ file, character, poses }) {
  const { root, clip, joints, settle } = await open(file, poses.animation, character);
  const mixer = new AnimationMixer(root);
  Object.assign(mixer.clipAction(clip), { loop: LoopOnce, clampWhenFinished: true }).play();
  let furthest = 0;
  for (const frame of poses.frames) {
    mixer.setTime(frame.time);
    settle();
    for (const [name, ours] of Object.entries(frame.joints)) {
      const theirs = joints.get(name)?.getWorldPosition(new Vector3());
      furthest = Math.max(furthest, theirs?.distanceTo(new Vector3(...ours)) ?? Infinity);
    }
  }
  return 1000 * poses.metresPerUnit * furthest;
}

/** @type {Case[]} */
const cases = JSON.parse(readFileSync(process.argv[2], "utf8"));
let failed = 0;
for (const trial of cases) {
  const known = trial.original ? await errorsOf(trial.original) : [];
  const found = extname(trial.file) === ".bvh" ? [] : await errorsOf(trial.file);
  const errors = new Set(found.filter((code) => !known.includes(code)));
  const furthest = await furthestMm(trial);
  const holds = furthest <= TOLERANCE_MM && errors.size === 0;
  failed += holds ? 0 : 1;
  console.log(holds ? "ok  " : "FAIL", basename(trial.file), `${furthest.toFixed(3)} mm`, ...errors);
}
console.log(`${cases.length - failed} passed, ${failed} failed`);
process.exitCode = failed ? 1 : 0;
