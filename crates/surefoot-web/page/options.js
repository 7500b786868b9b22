// The form of options: what it holds, what of it a format takes, and notes in its own words.

import { find } from "../../viewer/web/dom.js";

export const form = find("options", HTMLFormElement);

const OF_PLAYING = ["feet", "body", "seatHeight", "reduce"];
/** @type {Record<string, string[]>} */
const NOT_TAKEN = { muscle: OF_PLAYING, anim: OF_PLAYING, moves: [...OF_PLAYING, "rootMotion", "start", "end", "fps", "loop", "mirror", "speed"] };
/** @type {Record<string, string>} */
const NOT_IN_FORM = { rig: "“Check the bones”", contacts: "a dropped label file" };

/**
 * @param {string} name
 * @returns {HTMLInputElement | HTMLSelectElement | null}
 */
function control(name) {
  return /** @type {HTMLInputElement | HTMLSelectElement | null} */ (form.elements.namedItem(name));
}

/** @type {(own: HTMLInputElement | HTMLSelectElement | null) => string} */
const labelOf = (own) => [...(own?.labels?.[0]?.childNodes ?? [])].find((node) => node instanceof Text && node.data.trim())?.textContent?.trim() ?? "";

/**
 * @param {string} format
 * @returns {string[]} the options that have no effect on it
 */
function notTaken(format) {
  // A clip has no joints, so its travel either stays or is taken out.
  const needsJoints = format in NOT_TAKEN && format !== "moves" && ["hips", "root"].includes(control("rootMotion")?.value ?? "");
  return [...(NOT_TAKEN[format] ?? []), ...(needsJoints ? ["rootMotion"] : []), ...(format === "fbx" ? [] : ["noMesh"])];
}

/**
 * @param {string} format
 * @returns {import("./worker.js").Options} those that are set, and that it takes
 */
export function chosenOptions(format) {
  const fields = [...new FormData(form)].filter(([name, value]) => value !== "" && !notTaken(format).includes(name));
  /** @type {(name: string, value: unknown) => unknown} */
  const typed = (name, value) => ({ checkbox: true, number: Number(value) })[control(name)?.type ?? ""] ?? value;
  return Object.fromEntries(fields.map(([name, value]) => [name, typed(name, value)]));
}

/** @param {string} format */
export function showWhatApplies(format) {
  const [data, names] = [new FormData(form), notTaken(format)];
  const labels = names.filter((name) => data.get(name)).map((name) => labelOf(control(name)));
  find("not-applied", HTMLElement).textContent = labels.length === 0 ? "" : `This format doesn't take: ${labels.join(", ")}.`;
}

/**
 * @param {string} note
 * @returns {string} with each of the package's keys as the control that stands for it here
 */
export function inPageWords(note) {
  return note.replace(/`(\w+)(?:: "?([\w-]+)"?)?`/g, (whole, /** @type {string} */ key, /** @type {string | undefined} */ value) => {
    const own = control(`source${key[0].toUpperCase()}${key.slice(1)}`) ?? control(key);
    if (!own) return NOT_IN_FORM[key] ?? whole;
    const word = { true: "on", false: "off" }[value ?? ""] ?? value;
    const choice = own instanceof HTMLSelectElement && [...own.options].find((option) => option.value === word);
    return `“${labelOf(own)}${choice ? `: ${choice.text}` : ""}”`;
  });
}
