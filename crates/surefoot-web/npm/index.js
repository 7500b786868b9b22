// Surefoot's offline jobs, from bytes to bytes. They work on the caller's thread, so give long files to a worker.

import { allOpened, asJson, opened, withEngine } from "./engine.js";

export { useWasm } from "./engine.js";

/** @typedef {ArrayBufferView | ArrayBuffer | Blob} Bytes */

/**
 * A file, with what you say of it.
 * @typedef {object} About
 * @property {Bytes} bytes Its format is told by its content.
 * @property {string} [name] What messages and its only animation are called.
 * @property {Record<string, Bytes>} [linked] The files that a `.gltf`, an FBX or a manifest names, by their paths.
 * @property {Bytes | string} [rig] A rig file that corrects its bones.
 * @property {Bytes | string} [contacts] A label file, in place of the contacts that would be found.
 * @property {string} [animation] Take only this animation.
 * @property {string} [figure] Take the figure that has this joint.
 * @property {"+X" | "-X" | "+Y" | "-Y" | "+Z" | "-Z"} [up] Its up axis.
 * @property {number} [fps] The rate at which its frames were taken.
 * @property {"authored" | "captured" | "estimated"} [kind] How its motion was made.
 * @property {boolean} [keepHeights] Make no floor level.
 * @property {boolean} [steady] Filter noise, or don't. Like the next three, it is done where needed by default.
 * @property {boolean} [level] Take out a camera's tilt.
 * @property {boolean} [travel] Recover travel from the feet.
 * @property {boolean} [lift] Lift feet that drag.
 */

/** @typedef {Bytes | About} Input */

/**
 * @typedef {object} Edits
 * @property {number} [start] Leave out what comes before this time, in seconds.
 * @property {number} [end] Leave out what comes after it.
 * @property {boolean} [loop] Keep only the best whole cycle, and close its seam.
 * @property {number} [speed] Play so many times as fast.
 * @property {number} [hold] Keep the last pose for so many seconds.
 * @property {boolean} [mirror] Exchange left and right.
 * @property {boolean} [fromOrigin] Start at the origin, facing forward.
 * @property {number} [fps] The result's frame rate.
 * @property {boolean} [translation] Keep the translation of spine, neck, shoulder and hip joints.
 */

/**
 * @typedef {object} Playing
 * @property {"glb" | "gltf" | "vrm" | "vrma" | "bvh" | "fbx"} [format] "glb" by default.
 * @property {"clean" | "lock" | "goals" | "off"} [feet] "clean" by default.
 * @property {"fit" | "off"} [body] By default it is fitted if the feet are cleaned.
 * @property {"off" | "goals"} [hands] "goals" brings the hands to the source's own places.
 * @property {"pelvis" | "centre-of-mass"} [placement] How the body is put in the world.
 * @property {number} [stretch] How far a limb may lengthen, in percent. 5 by default.
 * @property {[number, number, number]} [lookAt] A point to look at, in metres.
 * @property {number} [reduce] Fit curves with few keys, so that nothing strays by more millimetres than this.
 * @property {number} [seatHeight] Where the source sits, sit so many metres above the floor.
 * @property {Record<string, number>} [direction] An offset pose, a stance and gains, as in a rig file.
 * @property {boolean} [noMesh] Write an FBX with only the skeleton and its takes.
 * @property {"source" | "hips" | "root" | "in-place"} [rootMotion] Where the root motion goes.
 * @property {("height" | "travel" | "heading")[]} [rootParts] What counts as root motion.
 */

/**
 * @typedef {Playing & Edits} RetargetOptions The command's, under the same names.
 * @typedef {Edits & { format?: "muscle" | "anim", toleranceMm?: number }} BakeOptions
 * @typedef {{ slide_cm_s: number, worst_slide_cm_s: number, worst_frame: number, sink_cm: number,
 *   slower_toe_cm_s: number, planted_pct: number, skating_pct: number }} FootFigures
 * @typedef {{ under_floor_cm: number, inside_cm: number }} BodyFigures
 * @typedef {{ name: string, frames: number, fps: number, duration_s: number, looping: boolean, speed_m_s?: number,
 *   footsteps?: { foot: "left" | "right", time_s: number }[],
 *   losses: { kind: string, joint: string, size: number, unit: "mm" | "deg", frame: number, message: string }[],
 *   feet?: { stances: number, before: FootFigures, after: FootFigures },
 *   body?: { before: BodyFigures, after: BodyFigures } }} ClipReport
 * @typedef {{ of: string, part: string, partner: string, on: string, start_s: number, end_s: number,
 *   gap_before_cm: number, gap_cm: number }} SceneTouch
 * @typedef {{ notes: string[], note_codes: string[], clips: ClipReport[],
 *   scene?: { inside_before_cm: number, inside_cm: number, touches: SceneTouch[] } }} Report
 *   What the command's `--json` prints. Its notes say what was guessed or dropped.
 * @typedef {{ bytes: Uint8Array<ArrayBuffer>, report: Report }} Result
 * @typedef {{ bone: string, parent: string | null, joint: string, certainty: "given" | "sure" | "likely" | "doubtful" }} Bone
 * @typedef {{ bones: Record<string, string>, tree: Bone[], up: string, facing: string, metres_per_unit: number,
 *   leg_length_m: number, notes: string[], note_codes: string[], rig_file: string }} Rig
 */

/**
 * @param {{ bytes(): Uint8Array, report(): string }} finished
 * @returns {Result}
 */
function result(finished) {
  return { bytes: /** @type {Uint8Array<ArrayBuffer>} */ (finished.bytes()), report: JSON.parse(finished.report()) };
}

/**
 * Puts motions on a character, and gives the character's own file with them added.
 * @param {Input | Input[]} motions
 * @param {Input} character
 * @param {RetargetOptions} [options]
 * @returns {Promise<Result>}
 */
export function retarget(motions, character, options = {}) {
  return withEngine(async (engine) =>
    result(engine.retarget(await allOpened(engine, motions), await opened(engine, character, "character"), asJson(options))),
  );
}

/**
 * Puts the motions of one scene, or the figures of one file, each on its character, so that they meet.
 * @param {Input | Input[]} motions
 * @param {Input | Input[]} characters one for each, or one for all
 * @param {RetargetOptions & { oneFile?: boolean }} [options]
 * @returns {Promise<Result[]>} one for each, or one file with all. The first one's report has the `scene`.
 */
export function together(motions, characters, { oneFile = false, ...options } = {}) {
  return withEngine(async (engine) =>
    engine.together(await allOpened(engine, motions), await allOpened(engine, characters), asJson(options), oneFile).map(result),
  );
}

/**
 * Turns a motion into a muscle clip, which is small and plays on any character.
 * @param {Input} motion
 * @param {BakeOptions} [options]
 * @returns {Promise<Result>}
 */
export function bake(motion, options = {}) {
  return withEngine(async (engine) => result(engine.bake(await opened(engine, motion, "motion"), asJson(options))));
}

/**
 * Makes a set of moves, which steers any character.
 * @param {Input[]} motions stands, walks, runs, starts, stops and turns
 * @returns {Promise<Result>}
 */
export function moves(motions) {
  return withEngine(async (engine) => result(engine.moves(await allOpened(engine, motions))));
}

/**
 * Finds which joint is which bone.
 * @param {Input} file
 * @returns {Promise<Rig>} its `rig_file` can be corrected, and passed back as an input's `rig`
 */
export function rig(file) {
  return withEngine(async (engine) => JSON.parse(engine.rig(await opened(engine, file, "file"))));
}
