// The table in which a file's bones are corrected.

import { find, make } from "../../viewer/web/dom.js";
import { inWords, table } from "../../viewer/web/facts.js";
import { rigFileOf } from "./files.js";
import { Cancelled, Helper } from "./helper.js";
import { save, stemOf } from "./saving.js";

/** @typedef {import("./roles.js").Entry} Entry */

export class Bones {
  #helper = new Helper();
  #panel = find("rig", HTMLElement);
  #list = find("rigged", HTMLSelectElement);
  #opener = find("correcting", HTMLElement);
  /** @type {Entry[]} */
  #entries = [];

  /** @param {import("./files.js").Files} files */
  constructor(files) {
    this.files = files;
    this.#list.onchange = () => this.#fill();
    this.#opener.onclick = () => this.open(this.#panel.hidden);
    find("save-rig", HTMLElement).onclick = () => {
      const entry = this.#entries[this.#list.selectedIndex];
      save(new Blob([rigFileOf(entry)]), `${stemOf(entry.file.name)}.toml`);
    };
  }

  /** @param {boolean} isOpen */
  open(isOpen) {
    this.#panel.hidden = !isOpen;
    this.#opener.ariaExpanded = String(isOpen);
    this.#fill();
  }

  /** @param {Entry[]} entries the character and the motions */
  offer(entries) {
    const chosen = this.#entries[this.#list.selectedIndex];
    this.#entries = entries;
    this.#list.replaceChildren(...entries.map(({ file }) => new Option(file.name)));
    this.#list.selectedIndex = Math.max(0, entries.indexOf(chosen));
    this.#fill();
  }

  /** @returns {Promise<void>} */
  async #fill() {
    const entry = this.#entries[this.#list.selectedIndex];
    if (this.#panel.hidden || !entry) return;
    const [status, rows, given] = [find("rig-status", HTMLElement), find("rig-bones", HTMLElement), this.files.given("rig", entry)];
    find("save-rig", HTMLButtonElement).disabled = entry.corrections.size === 0 || given !== undefined;
    this.#helper.cancel();
    try {
      const { bones, joints, found, refusal } = await this.#helper.call("rig", this.files.input(entry));
      const rated = bones.map((bone) => ({ bone, ...found.find((own) => own.bone === bone) }));
      // What needs a look comes first.
      const rank = (/** @type {typeof rated[0]} */ { certainty }) => Number(certainty !== "doubtful" && certainty !== "given");
      const cells = rated.sort((a, b) => rank(a) - rank(b)).map(({ bone, joint, certainty }) => {
        const choice = this.#choice(entry, bone, joint ?? "", joints);
        choice.disabled = given !== undefined;
        return [inWords(bone), choice, Object.assign(make("span", certainty ?? ""), { className: certainty === "doubtful" ? "error" : "quiet" })];
      });
      const focused = rows.querySelector(":focus")?.id;
      rows.replaceChildren(table(["Bone", "Joint", "Rating"], cells));
      if (focused) document.getElementById(focused)?.focus();
      const doubts = found.filter(({ certainty }) => certainty === "doubtful").length;
      status.textContent = refusal || (given ? `${given.name} corrects it. Remove that to correct it here.` : `Doubtful bones: ${doubts || "none"}.`);
    } catch (error) {
      if (error instanceof Cancelled || !(error instanceof Error)) return;
      rows.replaceChildren();
      status.textContent = error.message;
    }
  }

  /**
   * @param {Entry} entry
   * @param {string} bone
   * @param {string} found its joint, or nothing
   * @param {string[]} joints
   * @returns {HTMLSelectElement}
   */
  #choice({ corrections }, bone, found, joints) {
    const choice = make("select", new Option("(as it is found)"), new Option("(none)", ""), ...joints.map((joint) => new Option(joint, joint)));
    Object.assign(choice, { id: `joint-${bone}`, ariaLabel: inWords(bone), value: corrections.get(bone) ?? found });
    choice.onchange = () => {
      if (choice.selectedIndex === 0) corrections.delete(bone);
      else corrections.set(bone, choice.value);
      this.files.changed();
    };
    return choice;
  }
}
