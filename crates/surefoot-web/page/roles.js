// Which part each dropped file plays. It is worked out anew at each drop, but for what the user has chosen.

import { stemOf } from "./saving.js";

export const ROLES = {
  motion: "Motion",
  character: "Character",
  both: "Character, with its own clips",
  rig: "Rig file",
  labels: "Label file",
  moves: "Set of moves, or graph",
  linked: "Buffer or texture",
};

/**
 * @typedef {keyof typeof ROLES} Role
 * @typedef {object} Entry
 * @property {File} file it is in memory, so a change on disk does it no harm
 * @property {number} drop how many drops came before its own
 * @property {Role} role
 * @property {boolean} isChosen whether the user gave it that role
 * @property {{ hasSkin: boolean, moves: boolean } | null} look what it holds, once it has been read
 * @property {Entry[]} serves for a rig file or a label file, those that it is of
 * @property {Map<string, string>} corrections the joints of its bones
 * @property {string[]} clips the names of its clips, once it has been shown
 * @property {Set<string>} leftOut those that the user doesn't want
 */

/** @type {[RegExp, Role][]} */
const BY_ENDING = [
  [/\.toml$/i, "rig"],
  [/\.csv$/i, "labels"],
  [/\.(moves|graph)$/i, "moves"],
  [/\.(bin|png|jpe?g|webp|ktx2|tga|bmp)$/i, "linked"],
];

/**
 * @param {File} file
 * @param {number} drop
 * @returns {Entry}
 */
export function entryOf(file, drop) {
  const role = BY_ENDING.find(([ending]) => ending.test(file.name))?.[1] ?? "motion";
  return { file, drop, role, isChosen: false, look: null, serves: [], corrections: new Map(), clips: [], leftOut: new Set() };
}

/**
 * @param {Entry} entry
 * @returns {boolean} whether its ending leaves open if it is a motion or a character
 */
export function isModel({ file }) {
  return /\.(glb|gltf|vrm|fbx)$/i.test(file.name);
}

/**
 * A model that doesn't move is a character. One that has a skin and moves is a library, unless plain motions were
 * waiting for a character. If nothing else is there to play them, it plays its own clips.
 * @param {Entry[]} entries in the order in which they came
 */
export function cast(entries) {
  const open = entries.filter((entry) => !entry.isChosen && isModel(entry));
  for (const entry of open) entry.role = entry.look && (!entry.look.moves || /\.vrm$/i.test(entry.file.name)) ? "character" : "motion";
  const animated = open.filter(({ look, role }) => role === "motion" && look?.hasSkin);
  const plain = entries.filter((entry) => entry.role === "motion" && !animated.includes(entry));
  const characters = () => entries.filter(({ role }) => role === "character" || role === "both");
  for (const entry of animated.toReversed()) {
    const hasRival = characters().some(({ drop }) => drop === entry.drop);
    if (!hasRival && plain.some(({ drop }) => drop <= entry.drop)) entry.role = "character";
  }
  const newest = animated.at(-1);
  if (newest && characters().length === 0) newest.role = animated.length + plain.length > 1 ? "character" : "both";
}

/**
 * @param {Entry} entry a rig file or a label file
 * @param {Entry[]} candidates
 * @returns {Entry[]} those of its name
 */
export function namesakes({ file }, candidates) {
  return candidates.filter((other) => stemOf(other.file.name).toLowerCase() === stemOf(file.name).toLowerCase());
}
