// The command's results, and how far others are from them.

import { execFileSync } from "node:child_process";
import { AnimationMixer, Vector3 } from "three";

/** Joints are compared at this many times. */
const SAMPLES = 8;

/**
 * @param {string} program
 * @param {string[]} words
 * @returns {string} what it prints, or its error
 */
export function command(program, ...words) {
  try {
    return execFileSync(program, words, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
  } catch (error) {
    return /** @type {{ stderr: string }} */ (error).stderr;
  }
}

/**
 * @param {import("./readers.js").Opened} opened
 * @param {string[]} names
 * @returns {Vector3[]} where those joints are, through the clip
 */
function places({ root, clip, joints, settle }, names) {
  const mixer = new AnimationMixer(root);
  mixer.clipAction(clip).play();
  return Array.from({ length: SAMPLES }, (_, sample) => {
    mixer.setTime((sample * clip.duration) / SAMPLES);
    settle();
    return names.map((name) => joints.get(name)?.getWorldPosition(new Vector3()) ?? new Vector3(NaN));
  }).flat();
}

/**
 * @param {import("./readers.js").Opened} own
 * @param {import("./readers.js").Opened} expected
 * @param {string[]} [names] the joints to compare, or else all
 * @returns {number} the furthest that one is from its place, in millimetres
 */
export function apartMm(own, expected, names = [...expected.joints.keys()]) {
  const theirs = places(expected, names);
  return 1000 * Math.max(...places(own, names).map((place, n) => place.distanceTo(theirs[n])));
}
