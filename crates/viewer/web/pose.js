// Where a figure's joints are at a moment.

import { compose, multiply } from "./matrix.js";

/**
 * @param {import("./content.js").Content} content
 * @param {import("./content.js").Act} act
 * @param {import("./content.js").Act} like it has the tracks that `act` lacks
 * @param {number} frame
 * @returns {import("./matrix.js").Matrix[]} each joint on the stage
 */
export function jointsAt(content, act, like, frame) {
  const root = compose(act.toStage);
  /** @type {import("./matrix.js").Matrix[]} */
  const joints = [];
  content.figures[act.figure].parents.forEach((parent, joint) => {
    const parts = (act.tracks[joint] ?? like.tracks[joint] ?? []).map((part) => content.at(part, frame));
    joints.push(multiply(parent === null ? root : joints[parent], compose(parts)));
  });
  return joints;
}

/**
 * @param {import("./content.js").Content} content
 * @param {import("./content.js").Act} act
 * @param {number} frame
 * @param {boolean} isOnFeet
 * @returns {import("./matrix.js").Point} the spot for a camera to watch, without the body's sway
 */
export function focusAt(content, act, frame, isOnFeet) {
  const { traces, fps, size } = act;
  const aroundNow = (/** @type {import("./content.js").Packed} */ list) =>
    Array.from({ length: 17 }, (_, n) => content.at(list, frame + (n - 8) * fps * 0.05));
  const points = traces
    ? (isOnFeet ? traces.toes : [traces.centres]).flatMap(aroundNow)
    : jointsAt(content, act, act, frame).map((joint) => joint.slice(12, 15));
  const [x, y, z] = [0, 1, 2].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  if (!traces) return [x, y, z];
  if (isOnFeet) return [x, y + 0.15 * size, z];
  // It rises with a climb and sinks with a descent, but keeps the floor in view through a crouch.
  const floor = Math.min(Math.max(0, y - 0.7 * size), ...traces.toes.flatMap(aroundNow).map((toe) => toe[1]));
  return [x, Math.max(floor + 0.85 * size, y - 0.4 * size), z];
}

/**
 * @param {import("./content.js").Content} content
 * @param {import("./content.js").Act} act
 * @returns {number} the furthest that a bone is to the side of the spot that is watched, in sizes of the figure
 */
export function reachOf(content, act) {
  const bones = [...new Set(content.figures[act.figure].links.flat())];
  const reaches = Array.from({ length: 24 }, (_, n) => {
    const frame = ((act.frames - 1) * n) / 23;
    const [[x, , z], joints] = [focusAt(content, act, frame, false), jointsAt(content, act, act, frame)];
    return bones.reduce((most, joint) => Math.max(most, Math.hypot(joints[joint][12] - x, joints[joint][14] - z)), 0);
  });
  return Math.max(...reaches) / act.size;
}
