// Objects of three.js as a bare glTF, so that they are read by the same rules as any file.

/** @typedef {import("three").BufferAttribute | import("three").InterleavedBufferAttribute} Attribute */

const [FLOAT, UNSIGNED_INT] = [5126, 5125];
/** @type {Record<number, string>} */
const SHAPES = { 1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4" };

/**
 * @param {Attribute} attribute
 * @param {number} width
 * @returns {Float32Array} its values, however they were packed
 */
function unpacked(attribute, width) {
  const value = (/** @type {unknown} */ _, /** @type {number} */ n) => attribute.getComponent(Math.floor(n / width), n % width);
  return Float32Array.from({ length: attribute.count * width }, value);
}

/**
 * @param {import("three").Object3D} object
 * @returns {import("three").Object3D} the bone that it stands for. `FBXLoader` gives each further mesh a copy of a bone, inside that bone.
 */
export function originalOf(object) {
  const { parent } = object;
  const isCopy = parent && "isBone" in object && "ID" in object && Reflect.get(parent, "ID") === object.ID;
  return isCopy ? originalOf(parent) : object;
}

/**
 * @param {import("./character.js").Joint[]} joints
 * @param {Record<string, { node: number }> | null} humanBones those of a VRM
 * @returns {{ bytes: Blob, linked: Record<string, ArrayBufferView> }}
 */
export function asGltf(joints, humanBones) {
  /** @type {Record<string, ArrayBufferView>} */
  const linked = {};
  /** @type {Record<"buffers" | "bufferViews" | "accessors" | "meshes" | "skins", object[]>} */
  const lists = { buffers: [], bufferViews: [], accessors: [], meshes: [], skins: [] };
  const indices = new Map(joints.map(({ object }, index) => [object, index]));

  /** @type {(values: Float32Array | Uint32Array, width: number) => number} */
  const accessor = (values, width) => {
    const [index, { byteLength }] = [lists.accessors.length, values];
    linked[`${index}.bin`] = values;
    lists.buffers.push({ uri: `${index}.bin`, byteLength });
    lists.bufferViews.push({ buffer: index, byteLength });
    const componentType = values instanceof Float32Array ? FLOAT : UNSIGNED_INT;
    return lists.accessors.push({ bufferView: index, componentType, type: SHAPES[width], count: values.length / width }) - 1;
  };

  /** @type {(mesh: import("three").SkinnedMesh) => number} */
  const skinOf = ({ skeleton, bindMatrix, name }) => {
    if (!skeleton.bones.every((bone) => indices.has(originalOf(bone)))) throw new Error(`${name}: some of its bones lie outside the model`);
    const inverses = skeleton.boneInverses.flatMap((inverse) => inverse.clone().multiply(bindMatrix).elements);
    const own = { joints: skeleton.bones.map((bone) => indices.get(originalOf(bone))), inverseBindMatrices: accessor(new Float32Array(inverses), 16) };
    return lists.skins.push(own) - 1;
  };

  /** @type {(mesh: import("three").Mesh) => object} */
  const primitiveOf = ({ geometry: { attributes: { position, skinIndex, skinWeight }, index } }) => {
    const skinning = skinIndex && skinWeight && { JOINTS_0: accessor(new Uint32Array(unpacked(skinIndex, 4)), 4), WEIGHTS_0: accessor(unpacked(skinWeight, 4), 4) };
    return { attributes: { POSITION: accessor(unpacked(position, 3), 3), ...skinning }, indices: index ? accessor(new Uint32Array(index.array), 1) : undefined };
  };

  /** @type {(objects: import("three").Object3D[]) => object} */
  const skinAndMesh = (objects) => {
    const meshes = /** @type {import("three").SkinnedMesh[]} */ (objects).filter(({ geometry }) => geometry.attributes.position?.count);
    if (meshes.length === 0) return {};
    return { mesh: lists.meshes.push({ primitives: meshes.map(primitiveOf) }) - 1, skin: meshes[0].skeleton && skinOf(meshes[0]) };
  };

  const nodes = joints.map(({ object, rest, meshes }) => ({
    name: object.name,
    children: object.children.flatMap((child) => indices.get(child) ?? []),
    translation: rest.position.toArray(),
    rotation: rest.quaternion.toArray(),
    scale: rest.scale.toArray(),
    ...skinAndMesh(meshes),
  }));
  const extensions = humanBones ? { VRMC_vrm: { humanoid: { humanBones } } } : undefined;
  const json = { asset: { version: "2.0" }, scenes: [{ nodes: [0] }], nodes, ...lists, extensions };
  return { bytes: new Blob([JSON.stringify(json)]), linked };
}
