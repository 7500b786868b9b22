// The files that were dropped, and their list.

import { isOn } from "../../viewer/web/controls.js";
import { find, make } from "../../viewer/web/dom.js";
import { Cancelled } from "./helper.js";
import { cast, entryOf, isModel, namesakes, ROLES } from "./roles.js";

/**
 * @typedef {import("./roles.js").Entry} Entry
 * @typedef {import("./roles.js").Role} Role
 * @typedef {import("./worker.js").About} About
 */

/** @type {(text: string) => string} */
const asToml = (text) => JSON.stringify(text).replaceAll("\x7f", "\\u007F");

/**
 * @param {Entry} entry
 * @returns {string} its corrections as a rig file
 */
export function rigFileOf({ corrections }) {
  const lines = [...corrections].map(([bone, joint]) => `${bone} = ${asToml(joint)}\n`);
  return `# A Surefoot rig. What it leaves out is found.\nversion = 1\n\n[bones]\n${lines.join("")}`;
}

export class Files {
  /**
   * The oldest first.
   * @type {Entry[]}
   */
  entries = [];
  #drops = 0;

  /**
   * @param {() => void} changed it is called when the user has changed the list
   * @param {Entry} sampleCharacter it stands in while there is no other
   */
  constructor(changed, sampleCharacter) {
    this.changed = changed;
    this.sampleCharacter = sampleCharacter;
    find("clear", HTMLElement).onclick = () => this.#keep(() => false);
  }

  /**
   * A file takes the place of an earlier one of its name.
   * @param {File[]} files
   * @param {File[]} standIns they give way to any
   */
  add(files, standIns) {
    this.entries = this.entries.filter(({ file }) => !standIns.includes(file) && !files.some(({ name }) => name === file.name));
    this.#drops++;
    this.entries.push(...files.map((file) => entryOf(file, this.#drops)));
  }

  /**
   * Gives each file its role. One that couldn't be read is tried again, since what it lacked may have come.
   * @param {import("./helper.js").Helper} helper
   * @returns {Promise<void>}
   */
  async sort(helper) {
    const failed = (/** @type {Error} */ error) => (error instanceof Cancelled ? Promise.reject(error) : null);
    for (const entry of this.entries) entry.serves = [];
    for (const entry of this.with("rig")) if (!entry.isChosen && /^\s*\[\s*state\b/im.test(await entry.file.text())) entry.role = "moves";
    for (const entry of this.entries.filter(isModel)) entry.look ??= await helper.call("look", this.input(entry)).catch(failed);
    cast(this.entries);
    const skeletons = [...new Set([this.character, ...this.partners, ...this.motions])];
    for (const entry of this.with("labels")) entry.serves = this.motions.length === 1 ? this.motions : namesakes(entry, this.motions);
    // A rig file goes to the skeleton of its name. Failing that, it goes to the character if it fits, or to the motions that it does.
    for (const entry of this.with("rig")) {
      entry.serves = namesakes(entry, skeletons);
      for (const skeleton of entry.serves.length === 0 ? skeletons : []) {
        const tried = await helper.call("rig", { ...this.input(skeleton), rig: entry.file }).catch(failed);
        if (tried?.refusal === "") entry.serves.push(skeleton);
        if (entry.serves[0] === this.character) break;
      }
    }
    this.#list();
  }

  /**
   * @param {...Role} roles
   * @returns {Entry[]} the oldest first
   */
  with(...roles) {
    return this.entries.filter(({ role }) => roles.includes(role));
  }

  /** @returns {Entry} */
  get character() {
    return this.with("character", "both").at(isOn("together") ? 0 : -1) ?? this.sampleCharacter;
  }

  /** @returns {Entry[]} in a scene, the characters after the first */
  get partners() {
    return isOn("together") ? this.with("character", "both").slice(1) : [];
  }

  /** @returns {Entry[]} */
  get motions() {
    return this.with("motion", "both").filter((entry) => entry.role === "motion" || entry === this.character);
  }

  /**
   * @param {"rig" | "labels"} role
   * @param {Entry} entry
   * @returns {File | undefined} the file of that role that was dropped for it
   */
  given(role, entry) {
    return this.with(role).findLast(({ serves }) => serves.includes(entry))?.file;
  }

  /**
   * @param {Entry} entry
   * @returns {About}
   */
  input(entry) {
    // A graph may have any file as its library.
    const linked = Object.fromEntries((entry.role === "moves" ? this.entries : this.with("linked")).map(({ file }) => [file.name, file]));
    const rig = this.given("rig", entry) ?? (entry.corrections.size > 0 ? new File([rigFileOf(entry)], "your corrections") : undefined);
    return { name: entry.file.name, bytes: entry.file, linked, rig, contacts: this.given("labels", entry) };
  }

  /**
   * @param {Entry} entry
   * @returns {About[]} a motion without the clips that are left out. It is nothing if all are.
   */
  keptOf(entry) {
    const [whole, { file, leftOut }] = [this.input(entry), entry];
    if (leftOut.size === 0) return [whole];
    const clips = entry.clips.filter((name) => !leftOut.has(name)).map((name) => `[[clip]]\nfile = ${asToml(file.name)}\nanimation = ${asToml(name)}\n`);
    return clips.length === 0 ? [] : [{ ...whole, name: `${file.name}.toml`, bytes: new Blob(clips), linked: { ...whole.linked, [file.name]: file } }];
  }

  /**
   * @param {Entry} entry
   * @returns {boolean}
   */
  #isUsed(entry) {
    const { role } = entry;
    if (role === "linked") return this.entries.some(isModel);
    if (role === "rig" || role === "labels") return entry.serves.some((served) => this.given(role, served) === entry.file);
    return role === "motion" || [this.character, ...this.partners].includes(entry) || entry === this.with("moves").at(-1);
  }

  /** @param {(entry: Entry) => boolean} isKept */
  #keep(isKept) {
    this.entries = this.entries.filter(isKept);
    this.#list();
    find("pick", HTMLElement).focus();
    this.changed();
  }

  #list() {
    const items = this.entries.map((entry) => {
      const { name } = entry.file;
      const roles = make("select", ...Object.entries(ROLES).map(([role, text]) => new Option(text, role)));
      Object.assign(roles, { value: entry.role, ariaLabel: `What ${name} is` }).onchange = () => {
        Object.assign(entry, { role: roles.value, isChosen: true });
        // Of the roles that only one can play, the one that was chosen last does.
        if (entry.role !== "motion") this.entries = [...this.entries.filter((other) => other !== entry), entry];
        this.changed();
      };
      const remove = Object.assign(make("button", "×"), { ariaLabel: `Remove ${name}` });
      remove.onclick = () => this.#keep((other) => other !== entry);
      const back = Object.assign(make("button", `Put back ${entry.leftOut.size}`), { hidden: entry.leftOut.size === 0 });
      back.onclick = () => {
        entry.leftOut.clear();
        this.changed();
      };
      const unused = Object.assign(make("em", "not used"), { hidden: this.#isUsed(entry) });
      return make("li", make("span", name), unused, roles, back, remove);
    });
    find("files", HTMLElement).replaceChildren(...items);
    find("clear", HTMLElement).hidden = items.length === 0;
  }
}
