// The files that were dropped, and the part that each plays.

import { find, make } from "../../viewer/web/dom.js";
import { Cancelled } from "./helper.js";

const ROLES = {
  motion: "Motion",
  character: "Character",
  characterRig: "The character's rig file",
  motionRig: "The motions' rig file",
  moves: "Set of moves",
  linked: "Part of a .gltf",
};

/**
 * @typedef {keyof typeof ROLES} Role
 * @typedef {{ file: File, role: Role | null, corrections: Map<string, string> }} Entry
 *   its role is null until it has been looked at, and its corrections give the joints of bones
 */

/** @type {[RegExp, Role | null][]} */
const BY_ENDING = [
  [/\.vrm$/i, "character"],
  [/\.toml$/i, "characterRig"],
  [/\.moves$/i, "moves"],
  [/\.(bin|png|jpe?g|webp|ktx2)$/i, "linked"],
  [/\.(glb|gltf|fbx)$/i, null],
  [/(?:)/, "motion"],
];

/**
 * @param {File} file
 * @param {Role | null} role
 * @returns {Entry}
 */
export function entryOf(file, role) {
  return { file, role, corrections: new Map() };
}

/**
 * @param {Entry} entry
 * @returns {string} its corrections as a rig file
 */
export function rigFileOf({ corrections }) {
  const lines = [...corrections].map(([bone, joint]) => `${bone} = ${JSON.stringify(joint).replaceAll("\x7f", "\\u007F")}\n`);
  return `# A Surefoot rig. What it leaves out is found.\nversion = 1\n\n[bones]\n${lines.join("")}`;
}

export class Files {
  /** @type {Entry[]} */
  entries = [];

  /** @param {() => void} changed it is called when the user has changed the list */
  constructor(changed) {
    this.changed = changed;
  }

  /**
   * A file takes the place of an earlier one of its name.
   * @param {File[]} files
   * @param {File[]} standIns they give way to any
   */
  add(files, standIns) {
    this.entries = this.entries.filter(({ file }) => !standIns.includes(file) && !files.some(({ name }) => name === file.name));
    for (const file of files) {
      const entry = entryOf(file, null);
      this.entries.push(entry);
      this.#cast(entry, BY_ENDING.find(([ending]) => ending.test(file.name))?.[1] ?? null);
    }
    this.#list();
  }

  /**
   * Looks into the files whose endings don't say what they are. A skinned one is the character, unless it moves and
   * there is a character already. Those that don't move go first.
   * @param {import("./helper.js").Helper} helper
   * @returns {Promise<void>}
   */
  async sort(helper) {
    const looks = [];
    for (const entry of this.entries.filter(({ role }) => !role)) {
      // A file that can't be read gets its message as a motion.
      const unread = (/** @type {Error} */ error) => (error instanceof Cancelled ? Promise.reject(error) : { hasSkin: false, moves: true });
      looks.push({ entry, ...(await helper.call("look", this.input(entry)).catch(unread)) });
    }
    for (const { entry, hasSkin, moves } of looks.sort((a, b) => Number(a.moves) - Number(b.moves))) {
      this.#cast(entry, !moves || (hasSkin && !this.with("character")[0]) ? "character" : "motion");
    }
    if (looks.length > 0) this.#list();
  }

  /**
   * @param {Role} role
   * @returns {Entry[]} the newest first
   */
  with(role) {
    return this.entries.filter((entry) => entry.role === role).reverse();
  }

  /**
   * @param {Entry} entry
   * @returns {File | undefined} the rig file that was dropped for it
   */
  givenRig({ role }) {
    return role === "character" || role === "motion" ? this.with(`${role}Rig`)[0]?.file : undefined;
  }

  /**
   * @param {Entry} entry
   * @returns {import("./worker.js").About}
   */
  input(entry) {
    const linked = Object.fromEntries(this.with("linked").map(({ file }) => [file.name, file]));
    const rig = this.givenRig(entry) ?? (entry.corrections.size > 0 ? new File([rigFileOf(entry)], "your corrections") : undefined);
    return { name: entry.file.name, bytes: entry.file, linked, rig };
  }

  /**
   * @param {Entry} entry
   * @param {Role | null} role
   */
  #cast(entry, role) {
    entry.role = role;
    // Of the roles that only one can play, the one that was cast last does.
    if (role !== "motion") this.entries = [...this.entries.filter((other) => other !== entry), entry];
  }

  #list() {
    const items = this.entries.map((entry) => {
      const { name } = entry.file;
      const roles = make("select", ...Object.entries(ROLES).map(([role, text]) => new Option(text, role)));
      Object.assign(roles, { value: entry.role ?? "", ariaLabel: `What ${name} is` }).onchange = () => {
        this.#cast(entry, /** @type {Role} */ (roles.value));
        this.changed();
      };
      const remove = Object.assign(make("button", "×"), { ariaLabel: `Remove ${name}` });
      remove.onclick = () => {
        this.entries = this.entries.filter((other) => other !== entry);
        this.#list();
        find("pick", HTMLElement).focus();
        this.changed();
      };
      return make("li", make("span", name), roles, remove);
    });
    find("files", HTMLElement).replaceChildren(...items);
  }
}
