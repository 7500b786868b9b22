// Surefoot's run time on a model's bones.

import { Vector3 } from "three";
import { allOpened, asJson, newEngine, opened } from "../engine.js";
import { Character, newPlace, readPlace } from "./character.js";

/**
 * @typedef {import("../index.js").Input} Input
 * @typedef {{ x: number, y: number, z: number }} Point
 * @typedef {{ height: number, normal?: Point, velocity?: Point }} Surface `velocity` is that of a platform
 * @typedef {{ name: string, position?: Vector3 }} AnimatorEvent
 *   "LeftFootstep" or "RightFootstep" with its place, "Ended", "Airborne", "Landed", or an event of a clip
 */

/**
 * @typedef {object} SkillOptions
 * @property {number} [layer] 0 by default. A higher one lies over it, and on a layer the newest skill wins.
 * @property {string[]} [mask] The parts that it moves, such as "upper-body" or "left-arm". By default it is all.
 * @property {number} [fadeIn] In seconds, and 0.2 by default.
 * @property {number} [fadeOut] The same.
 * @property {boolean} [inertialize] In place of a fade, the difference from the pose before dies away.
 */

/** @typedef {SkillOptions & { loop?: boolean, speed?: number, mirror?: boolean, additive?: boolean }} PlayOptions */

/**
 * One character: it blends, steers, moves the model's root, and plants the feet on your ground. Places and speeds are in
 * the space of the root's parent, with +Y up.
 */
export class Animator {
  /**
   * What a foot at a point would stand on: a height, a surface, or nothing. Without it, the floor is level.
   * @type {((point: Vector3) => number | Surface | null | undefined) | null}
   */
  ground = null;
  #engine;
  #puppet;
  #root;
  #drivers;
  #metresPerUnit;
  #rootRest;
  #place = newPlace();

  /**
   * Use {@link Animator.of}.
   * @private
   * @param {import("../engine.js").Engine} engine
   * @param {InstanceType<import("../engine.js").Engine["Input"]>} input
   * @param {Character} character
   */
  constructor(engine, input, character) {
    this.#engine = engine;
    this.#puppet = new engine.Puppet(input, !character.isNormalized);
    this.#root = character.root;
    this.#rootRest = character.joints[0].rest;
    this.#drivers = character.drivers();
    this.#metresPerUnit = this.#puppet.metresPerUnit();
    // A model that faces -Z, as a VRM 0.x does, has half a turn in its pose at a heading of zero.
    readPlace(this.#place, this.#puppet.pose(), 0);
    const turn = this.#place.quaternion.multiply(this.#rootRest.quaternion).invert().premultiply(this.#root.quaternion);
    this.setPlace(this.#root.position, 2 * Math.atan2(turn.y, turn.w));
  }

  /**
   * It starts where the model stands.
   * @param {import("./character.js").Model} model
   * @param {{ rig?: import("../index.js").About["rig"] }} [options]
   * @returns {Promise<Animator>}
   */
  static async of(model, { rig } = {}) {
    const character = new Character(model);
    const [input, engine] = [character.asInput(rig), await sharedEngine()];
    return new Animator(engine, await opened(engine, input, "character"), character);
  }

  /** @returns {string[]} what was guessed about the model and its clips */
  get notes() {
    return this.#puppet.notes();
  }

  /** @returns {number} the way that it faces, in radians about +Y from +Z */
  get heading() {
    return this.#puppet.place()[3];
  }

  /**
   * Adds a skill that plays a motion of any format. Like the next two, it is idle until it is played.
   * @param {string} name
   * @param {Input} motion
   * @param {PlayOptions} [options]
   * @returns {Promise<void>}
   */
  async addClip(name, motion, options = {}) {
    this.#puppet.addClip(name, await opened(this.#engine, motion, name), asJson(options));
  }

  /**
   * Adds a skill that blends loops in step, by the speed that {@link setSpeed} asks for.
   * @param {string} name
   * @param {Input[]} loops
   * @param {SkillOptions} [options]
   * @returns {Promise<void>}
   */
  async addBlend(name, loops, options = {}) {
    this.#puppet.addBlend(name, await allOpened(this.#engine, loops), asJson(options));
  }

  /**
   * Adds a skill that goes where {@link steer} says.
   * @param {string} name
   * @param {Input} moves a `.moves` file
   * @param {SkillOptions} [options]
   * @returns {Promise<void>}
   */
  async addSteering(name, moves, options = {}) {
    this.#puppet.addSteering(name, await opened(this.#engine, moves, name), asJson(options));
  }

  /**
   * Starts a state graph, which goes where {@link steer} says. If one plays already, the new one takes its place as it
   * runs, in the same states and with the same parameters.
   * @param {Input} graph a `.graph` file, or a graph's TOML with its library as `linked` files
   * @returns {Promise<void>}
   */
  async playGraph(graph) {
    this.#puppet.playGraph("graph", await opened(this.#engine, graph, "graph.toml"));
  }

  /**
   * Sets a parameter of the graph. `true` is a request for a trigger.
   * @param {string} name
   * @param {boolean | number | Point} value
   */
  set(name, value) {
    const unit = this.#metresPerUnit;
    this.#puppet.set(name, JSON.stringify(typeof value === "object" ? [value.x * unit, value.y * unit, value.z * unit] : value));
  }

  /** @returns {string} the graph's active states, and why the last transition was taken */
  get states() {
    return this.#puppet.states();
  }

  /** @param {string} name the skill to start from its beginning */
  play(name) {
    this.#puppet.play(name);
  }

  /** @param {string} name the skill to fade out */
  stop(name) {
    this.#puppet.stop(name);
  }

  /**
   * @param {string} name a blend
   * @param {number} speed
   */
  setSpeed(name, speed) {
    this.#puppet.setSpeed(name, speed * this.#metresPerUnit);
  }

  /**
   * The wish holds until the next.
   * @param {{ x: number, z: number }} velocity
   * @param {number} [facing] a heading. Without one, it faces the way that it goes.
   */
  steer({ x, z }, facing) {
    this.#puppet.steer(x * this.#metresPerUnit, z * this.#metresPerUnit, facing);
  }

  /**
   * Puts the root somewhere. Planted feet stay, unless it is a teleport.
   * @param {Point} position
   * @param {number} [heading]
   */
  setPlace({ x, y, z }, heading = this.heading) {
    this.#puppet.setPlace(x * this.#metresPerUnit, y * this.#metresPerUnit, z * this.#metresPerUnit, heading);
  }

  /**
   * The same for a cut or a respawn, however near: the feet come along.
   * @param {Point} position
   * @param {number} [heading]
   */
  teleport({ x, y, z }, heading = this.heading) {
    this.#puppet.teleport(x * this.#metresPerUnit, y * this.#metresPerUnit, z * this.#metresPerUnit, heading);
  }

  /**
   * Runs one tick, and poses the model. For a VRM, call its own `update` after this.
   * @param {number} seconds
   * @returns {AnimatorEvent[]}
   */
  update(seconds) {
    /** @type {{ name: string, position?: number[] }[]} */
    const events = JSON.parse(this.#puppet.update(seconds, this.ground && { under: (x, y, z) => this.#under(x, y, z) }));
    const [pose, place] = [this.#puppet.pose(), this.#place];
    readPlace(place, pose, 0);
    this.#root.position.copy(place.position).divideScalar(this.#metresPerUnit);
    this.#root.quaternion.multiplyQuaternions(place.quaternion, this.#rootRest.quaternion);
    for (const { joint, object, parts, convert } of this.#drivers) {
      readPlace(place, pose, joint + 1);
      convert(place);
      object.quaternion.copy(place.quaternion);
      for (const part of parts) if (part !== "quaternion") object[part].copy(place[part]);
    }
    return events.map(({ name, position }) => (position ? { name, position: new Vector3(...position).divideScalar(this.#metresPerUnit) } : { name }));
  }

  /** Frees its memory now, and not when it is collected. */
  dispose() {
    this.#puppet.free();
  }

  /** @type {(x: number, y: number, z: number) => number[]} */
  #under = (x, y, z) => {
    const unit = this.#metresPerUnit;
    const found = this.ground?.(new Vector3(x, y, z).divideScalar(unit)) ?? null;
    if (found === null) return [];
    const { height, normal = { x: 0, y: 1, z: 0 }, velocity = { x: 0, y: 0, z: 0 } } = typeof found === "number" ? { height: found } : found;
    return [height * unit, normal.x, normal.y, normal.z, velocity.x * unit, velocity.y * unit, velocity.z * unit];
  };
}

/** @type {import("../engine.js").Engine | undefined} */
let shared;

/** @returns {Promise<import("../engine.js").Engine>} the one that all animators live in */
async function sharedEngine() {
  return (shared ??= await newEngine());
}
