// A motion as an AnimationClip.

import { AnimationClip, PropertyBinding, QuaternionKeyframeTrack, VectorKeyframeTrack } from "three";
import { asJson, opened, withEngine } from "../engine.js";
import { Character, newPlace, readPlace } from "./character.js";

/**
 * @typedef {Omit<import("../index.js").RetargetOptions, "format" | "reduce" | "rootMotion"> &
 *   { rootMotion?: "hips" | "in-place", rig?: import("../index.js").About["rig"] }} ClipOptions
 *   `rig` is a rig file for the model.
 */

/** A part that differs from the object's own by less than this in every frame gets no track. */
const SAME = 1e-6;

/**
 * A name lets the clip play on copies of the model too, but the mixer can't follow every name.
 * @param {import("three").Object3D} root
 * @param {import("three").Object3D} object
 * @returns {string}
 */
function addressOf(root, object) {
  const { name, uuid } = object;
  return name && PropertyBinding.sanitizeNodeName(name) === name && PropertyBinding.findNode(root, name) === object ? name : uuid;
}

/**
 * Puts a motion of any format on a model. Play the clip with a mixer on the group that the loader gave.
 * @param {import("../index.js").Input} motion
 * @param {import("./character.js").Model} model
 * @param {ClipOptions} [options]
 * @returns {Promise<AnimationClip & { report: import("../index.js").Report }>}
 */
export async function retargetClip(motion, model, { rig, ...options } = {}) {
  if (String(options.rootMotion) === "root") throw new Error('expected rootMotion to be one of "hips", "in-place", found "root"');
  const character = new Character(model);
  const [input, drivers] = [character.asInput(rig), character.drivers()];
  const settings = character.isNormalized ? { ...options, stretch: 0 } : options;
  return withEngine(async (engine) => {
    const finished = engine.retargetOne(await opened(engine, motion, "motion"), await opened(engine, input, "character"), asJson(settings));
    /** @type {import("../index.js").Report} */
    const report = JSON.parse(finished.report());
    const { name, frames, fps, duration_s: duration } = report.clips[0];
    const [times, place] = [Float32Array.from({ length: frames }, (_, frame) => frame / fps), newPlace()];

    const tracks = drivers.flatMap(({ joint, object, parts, convert }) => {
      const keys = finished.keys(joint);
      return parts.flatMap((part) => {
        const own = object[part].toArray();
        const values = new Float32Array(frames * own.length);
        for (let frame = 0; frame < frames; frame++) {
          readPlace(place, keys, frame);
          convert(place);
          values.set(place[part].toArray(), frame * own.length);
        }
        if (values.every((value, n) => Math.abs(value - own[n % own.length]) <= SAME * Math.max(1, Math.abs(value)))) return [];
        const Track = part === "quaternion" ? QuaternionKeyframeTrack : VectorKeyframeTrack;
        return [new Track(`${addressOf(character.root, object)}.${part}`, times, values)];
      });
    });
    return Object.assign(new AnimationClip(name, duration, tracks), { report });
  });
}
