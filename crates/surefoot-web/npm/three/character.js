// A character of three.js as Surefoot sees it, and the way back from a pose to its objects.

import { Matrix4, Quaternion, Vector3 } from "three";
import { asGltf, originalOf } from "./gltf.js";

/**
 * @typedef {import("three").Object3D} Object3D
 * @typedef {import("three").SkinnedMesh} SkinnedMesh
 * @typedef {{ scene: Object3D, humanoid: { humanBones: Record<string, { node: Object3D } | undefined>,
 *   rawRestPose: Record<string, { position?: number[], rotation?: number[] } | undefined>, autoUpdateHumanBones: boolean,
 *   getNormalizedBoneNode(name: never): Object3D | null } }} Vrm as much of three-vrm's `VRM` as is needed
 * @typedef {Object3D | Vrm} Model a `SkinnedMesh`, the group that a loader gave, or a VRM
 * @typedef {{ position: Vector3, quaternion: Quaternion, scale: Vector3 }} Place
 * @typedef {{ object: Object3D, parent: number | null, rest: Place, meshes: Object3D[] }} Joint
 * @typedef {{ joint: number, object: Object3D, parts: (keyof Place)[], convert: (place: Place) => void }} Driver
 *   it takes a joint's local place to the `parts` of the object that is animated for it
 */

/** The numbers of a place, as the engine gives them. */
export const PLACE_NUMBERS = 10;

/** @returns {Place} */
export function newPlace() {
  return { position: new Vector3(), quaternion: new Quaternion(), scale: new Vector3(1, 1, 1) };
}

/**
 * @param {Place} place
 * @param {Float32Array} numbers
 * @param {number} index
 */
export function readPlace({ position, quaternion, scale }, numbers, index) {
  position.fromArray(numbers, PLACE_NUMBERS * index);
  quaternion.fromArray(numbers, PLACE_NUMBERS * index + 3);
  scale.fromArray(numbers, PLACE_NUMBERS * index + 7);
}

/**
 * @param {Object3D} object
 * @returns {object is SkinnedMesh}
 */
export function isSkinned(object) {
  return "isSkinnedMesh" in object;
}

/**
 * @param {Object3D} object
 * @returns {boolean} whether it is one unskinned mesh of several materials, which a loader splits into a group
 */
function isRigidPart(object) {
  const isPiece = (/** @type {Object3D} */ piece) =>
    "isMesh" in piece && !isSkinned(piece) && piece.children.length === 0 && new Matrix4().compose(piece.position, piece.quaternion, piece.scale).equals(new Matrix4());
  return "isGroup" in object && object.children.every(isPiece);
}

/**
 * @param {Object3D} object
 * @returns {Object3D[]} it, and all that it hangs from
 */
function lineOf(object) {
  return [object, ...(object.parent ? lineOf(object.parent) : [])];
}

/**
 * @param {Model} model
 * @returns {Object3D} what a loader gave: a mesh's bones usually lie beside it, and not under it
 */
function rootOf(model) {
  if ("humanoid" in model) return model.scene;
  if (!model.isObject3D) throw new TypeError("expected a SkinnedMesh, an Object3D that holds one, or a VRM");
  if (!isSkinned(model)) return model;
  const holders = lineOf(model).filter((object) => model.skeleton.bones.every((bone) => lineOf(bone).includes(object)));
  const own = holders.filter((object) => !("isScene" in object));
  const root = own.find((object) => "isGroup" in object) ?? own.at(-1);
  if (!root) throw new Error(`${model.name}: put the mesh and its bones in one group`);
  return root;
}

export class Character {
  /**
   * The root and what hangs from it, with each before its children.
   * @type {Joint[]}
   */
  joints = [];

  /** @param {Model} model */
  constructor(model) {
    this.root = rootOf(model);
    this.humanoid = "humanoid" in model ? model.humanoid : null;
    // Where it stands and faces is the game's business. Its tilt and its scale are its own.
    const { quaternion, scale } = this.root;
    const heading = new Quaternion(0, quaternion.y, 0, quaternion.w).normalize();
    const rest = { position: new Vector3(), quaternion: heading.invert().multiply(quaternion), scale: scale.clone() };
    const wanted = new Set();
    this.root.traverse((object) => {
      if (isSkinned(object)) object.skeleton.bones.forEach((bone) => wanted.add(originalOf(bone)));
      if ("isBone" in object || "isMesh" in object) wanted.add(originalOf(object));
    });
    for (const { object } of this.#humanBones()) wanted.add(object);
    this.#gather(this.root, null, new Set([...wanted].flatMap(lineOf)));
    this.joints[0].rest = rest;
    // A VRM's T-pose is that of its nodes as they were loaded.
    for (const { name, object } of this.#humanBones()) {
      const [own, loaded] = [this.joints[this.#indexOf(object)].rest, this.humanoid?.rawRestPose[name]];
      if (loaded?.position) own.position.fromArray(loaded.position);
      if (loaded?.rotation) own.quaternion.fromArray(loaded.rotation);
    }
  }

  /**
   * @param {Object3D} object
   * @param {number | null} parent
   * @param {Set<Object3D>} wanted
   */
  #gather(object, parent, wanted) {
    const rest = { position: object.position.clone(), quaternion: object.quaternion.clone(), scale: object.scale.clone() };
    const meshes = isRigidPart(object) ? object.children : [object].filter((own) => "isMesh" in own);
    const index = this.joints.push({ object, parent, rest, meshes }) - 1;
    for (const child of object.children) if (wanted.has(child) && !meshes.includes(child)) this.#gather(child, index, wanted);
  }

  /** @returns {{ name: string, object: Object3D }[]} */
  #humanBones() {
    return Object.entries(this.humanoid?.humanBones ?? {}).flatMap(([name, bone]) => (bone ? [{ name, object: bone.node }] : []));
  }

  /**
   * @param {Object3D} object
   * @returns {number}
   */
  #indexOf(object) {
    return this.joints.findIndex((joint) => joint.object === object);
  }

  /** @returns {boolean} whether it is played through three-vrm's normalized bones, of which only the hips can translate */
  get isNormalized() {
    return this.humanoid?.autoUpdateHumanBones ?? false;
  }

  /**
   * @param {import("../index.js").About["rig"]} [rig]
   * @returns {import("../index.js").About}
   */
  asInput(rig) {
    const humanBones = this.#humanBones().map(({ name, object }) => [name, { node: this.#indexOf(object) }]);
    return { ...asGltf(this.joints, this.humanoid && Object.fromEntries(humanBones)), name: "character", rig };
  }

  /** @returns {Driver[]} */
  drivers() {
    if (this.isNormalized) return this.#humanBones().flatMap(({ name, object }) => this.#normalizedDriver(name, object));
    /** @type {(keyof Place)[]} */
    const parts = ["position", "quaternion", "scale"];
    return this.joints.map(({ object }, joint) => ({ joint, object, parts, convert: () => {} })).slice(1);
  }

  /**
   * `vrm.update` copies the normalized bones over the real ones, so those are the ones to animate.
   * @param {string} name
   * @param {Object3D} real
   * @returns {Driver[]}
   */
  #normalizedDriver(name, real) {
    const [joint, object] = [this.#indexOf(real), this.humanoid?.getNormalizedBoneNode(/** @type {never} */ (name))];
    const [ofParent, above] = [new Matrix4(), new Quaternion()];
    for (let at = this.joints[joint].parent; at; at = this.joints[at].parent) {
      const { position, quaternion, scale } = this.joints[at].rest;
      ofParent.premultiply(new Matrix4().compose(position, quaternion, scale));
      above.premultiply(quaternion);
    }
    const fromRest = above.clone().multiply(this.joints[joint].rest.quaternion).invert();
    const convert = (/** @type {Place} */ { position, quaternion }) => {
      position.applyMatrix4(ofParent);
      quaternion.premultiply(above).multiply(fromRest);
    };
    return object ? [{ joint, object, parts: name === "hips" ? ["position", "quaternion"] : ["quaternion"], convert }] : [];
  }
}
