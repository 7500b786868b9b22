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
 * @returns {import("./matrix.js").Point} the spot for a camera to watch, without the body's sway
 */
export function focusAt(content, act, frame) {
  const { traces, fps, size } = act;
  const points = traces
    ? Array.from({ length: 17 }, (_, n) => content.at(traces.centres, frame + (n - 8) * fps * 0.05))
    : jointsAt(content, act, act, frame).map((joint) => joint.slice(12, 15));
  const [x, y, z] = [0, 1, 2].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  // It rises with a climb, but keeps the floor in view through a crouch.
  return [x, traces ? Math.max(0.85 * size, y - 0.4 * size) : y, z];
}
