// Opens a result as a three.js application would.

import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { createVRMAnimationClip, VRMAnimationLoaderPlugin, VRMLookAtQuaternionProxy } from "@pixiv/three-vrm-animation";
import { Group, Texture } from "three";
import { MeshoptDecoder } from "three/examples/jsm/libs/meshopt_decoder.module.js";
import { BVHLoader } from "three/examples/jsm/loaders/BVHLoader.js";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";

/**
 * @typedef {object} Opened
 * @property {import("three").Object3D} root
 * @property {import("three").AnimationClip} clip
 * @property {Map<string, import("three").Object3D>} joints by their names in the file
 * @property {() => void} settle finishes a pose after the mixer has set it
 */

/**
 * @param {string} file
 * @returns {Promise<import("three/examples/jsm/loaders/GLTFLoader.js").GLTF>}
 */
export function load(file) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  // Node decodes no images, and no joint depends on one.
  loader.register(() => ({ name: "no images", loadTexture: async () => new Texture() }));
  if (extname(file) === ".vrm") loader.register((parser) => new VRMLoaderPlugin(parser));
  if (extname(file) === ".vrma") loader.register((parser) => new VRMAnimationLoaderPlugin(parser));
  return loader.parseAsync(new Uint8Array(readFileSync(file)).buffer, "");
}

/**
 * @param {string} file
 * @returns {Opened}
 */
function openBvh(file) {
  const { skeleton, clip } = new BVHLoader().parse(readFileSync(file, "utf8"));
  const joints = new Map(skeleton.bones.map((bone) => [bone.name, bone]));
  // The mixer can't find a bone whose name holds a dot or a colon.
  for (const track of clip.tracks) {
    const dot = track.name.lastIndexOf(".");
    track.name = joints.get(track.name.slice(0, dot))?.uuid + track.name.slice(dot);
  }
  return { root: new Group().add(skeleton.bones[0]), clip, joints, settle: () => {} };
}

/**
 * @param {string} file
 * @param {string} animation
 * @param {string} [character] the VRM that plays the file, if that is a VRM animation
 * @returns {Promise<Opened>}
 */
export async function open(file, animation, character) {
  if (extname(file) === ".bvh") return openBvh(file);
  const { scene, parser, animations, userData } = await load(character ?? file);
  if (extname(character ?? file) === ".vrm" && !userData.vrm) throw new Error(`three-vrm refuses ${file}`);
  /** @type {import("three").Object3D[]} */
  const nodes = await parser.getDependencies("node");
  const joints = new Map(nodes.map((node, index) => [parser.json.nodes[index].name, node]));
  if (character) {
    const { vrm } = userData;
    if (vrm.lookAt) scene.add(Object.assign(new VRMLookAtQuaternionProxy(vrm.lookAt), { name: "gaze" }));
    const clip = createVRMAnimationClip((await load(file)).userData.vrmAnimations[0], vrm);
    return { root: scene, clip, joints, settle: () => vrm.humanoid.update() };
  }
  const clip = animations.find((other) => other.name === animation);
  if (!clip) throw new Error(`${file} has no animation ${animation}`);
  return { root: scene, clip, joints, settle: () => {} };
}
