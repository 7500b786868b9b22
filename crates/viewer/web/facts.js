// The figures, the losses and the bone map, in words.

import { find, make } from "./dom.js";

/**
 * @typedef {import("./content.js").Clip} Clip
 * @typedef {(time: number, compares?: boolean) => void} Jump it can also put Before beside After
 */

/**
 * @param {string} text
 * @param {() => void} go
 * @returns {HTMLElement}
 */
function link(text, go) {
  return Object.assign(make("button", text), { className: "jump", onclick: go });
}

/**
 * @param {string} text
 * @returns {HTMLElement}
 */
function aside(text) {
  return Object.assign(make("p", text), { className: "quiet" });
}

/**
 * @param {string[]} heads
 * @param {(Node | string)[][]} rows
 * @returns {HTMLElement}
 */
export function table(heads, rows) {
  const body = rows.map((row) => make("tr", ...row.map((cell) => make("td", cell))));
  return make("table", ...(heads.some(Boolean) ? [make("tr", ...heads.map((head) => make("th", head)))] : []), ...body);
}

/**
 * @param {import("./content.js").Content} content
 * @param {import("./content.js").Act} act
 * @returns {number} the time at which a toe is lowest
 */
function lowestTime(content, { traces, fps }) {
  const [left = [], right = []] = traces?.heights.map((list) => [...content.numbers(list)]) ?? [];
  const heights = left.map((height, frame) => Math.min(height, right[frame]));
  return heights.reduce((lowest, height, frame) => (height < heights[lowest] ? frame : lowest), 0) / fps;
}

/**
 * @param {import("./content.js").Content} content
 * @param {Clip} clip
 * @param {Jump} jump
 * @returns {HTMLElement[]}
 */
function feetFacts(content, { report: { feet, body, fps, speed_m_s: speed }, before, result }, jump) {
  if (!feet) return [aside("This skeleton is no humanoid, so its feet are not known.")];
  const figure = (/** @type {string} */ text, /** @type {number} */ time) => link(text, () => jump(time, true));
  const acts = before ? [before, result] : [result];
  const versions = before ? [feet.before, feet.after] : [feet.after];
  const bodies = body ? (before ? [body.before, body.after] : [body.after]) : [];
  const ofFeet = [
    ["Usual slide", ...versions.map((own) => `${own.slide_cm_s.toFixed(2)} cm/s`)],
    ["Worst slide", ...versions.map((own) => figure(`${own.worst_slide_cm_s.toFixed(2)} cm/s`, own.worst_frame / fps))],
    ["Deepest sink", ...versions.map((own, n) => figure(`${own.sink_cm.toFixed(2)} cm`, lowestTime(content, acts[n])))],
  ];
  const ofBody = [
    ["Body under the floor", ...bodies.map((own) => figure(`${own.under_floor_cm.toFixed(1)} cm`, own.under_floor_s))],
    ["Arms inside the body", ...bodies.map((own) => figure(`${own.inside_cm.toFixed(1)} cm`, own.inside_s))],
  ];
  const planted =
    `Toes are planted ${feet.stances === 1 ? "once" : `${feet.stances} times`}. Slide is how fast they move then, and sink ` +
    "is how far they go under the floor. Both are scaled to a person with 85 cm legs.";
  const rows = [...(feet.stances > 0 ? ofFeet : []), ...(body ? ofBody : [])];
  return [
    ...(rows.length > 0 ? [table(before ? ["", "Before", "After"] : [], rows)] : []),
    ...(speed === undefined ? [] : [make("p", `It plays in place. Move the character at ${speed.toFixed(3)} m/s.`)]),
    aside(feet.stances > 0 ? planted : "The feet are never planted in this clip."),
    ...(body ? [aside("The body's figures are scaled to a height of 1.75 m. They leave out what it wears or holds.")] : []),
    aside("On the timeline, solid bands are planted toes and supports. Pale ones are heels, and hands on the body."),
  ];
}

/**
 * @param {Clip} clip
 * @param {Jump} jump
 * @returns {HTMLElement[]}
 */
function lossFacts({ report: { losses, fps }, lossTimes, notes }, jump) {
  const told = notes.map(({ text, time }) => make("p", time === null ? text : link(text, () => jump(time))));
  if (!lossTimes) return [...told, aside("What was lost can't be known here: that takes the motion that this one was made from.")];
  // A message counts the file's frames, and the clock the result's.
  const onClock = (/** @type {string} */ message, /** @type {number} */ time) => message.replace(/\d+$/, `${Math.round(time * fps)}`);
  const items = losses.map(({ message }, n) => make("li", link(onClock(message, lossTimes[n]), () => jump(lossTimes[n]))));
  const lead = losses.length
    ? "Muscle space holds only what every humanoid can do. These parts of the source don't fit, the largest first."
    : "Nothing of a millimetre or a degree is known to be lost.";
  return [...told, aside(lead), make("ul", ...items)];
}

/**
 * @param {string} bone such as "LeftHand"
 * @returns {string} such as "Left hand"
 */
export function inWords(bone) {
  return bone.replace(/(?<=.)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

/**
 * @param {import("./content.js").Figure[]} figures the source's, if there is one, and the result's
 * @returns {HTMLElement}
 */
function boneFacts(figures) {
  const maps = figures.map((figure) => new Map(figure.bones));
  const bones = [...new Set([...maps].reverse().flatMap((map) => [...map.keys()]))];
  const rows = bones.map((bone) => [inWords(bone), ...maps.map((map) => map.get(bone) ?? "none")]);
  return rows.length ? table(["Bone", ...(maps.length > 1 ? ["Source", "Result"] : ["Joint"])], rows) : aside("No human bones were found.");
}

/**
 * @param {import("./content.js").Content} content
 * @param {Clip} clip
 * @param {Jump} jump
 */
export function showFacts(content, clip, jump) {
  const [name, { frames, fps, duration_s: duration, looping }] = [clip.title, clip.report];
  document.title = `${name} · Surefoot`;
  find("title", HTMLElement).textContent = name;
  const length = frames > 1 ? `${duration.toFixed(2)} s · ${frames} frames at ${+fps.toFixed(3)} fps` : "one pose";
  find("length", HTMLElement).textContent = length + (looping ? " · a loop" : "");
  find("feet", HTMLElement).replaceChildren(...feetFacts(content, clip, jump));
  const concerns = clip.report.concerns ?? [];
  const concern = (/** @type {import("./content.js").Concern} */ { reason, time_s: time }) =>
    make("li", link(`At ${time.toFixed(2)} s ${reason}`, () => jump(time, true)));
  find("look", HTMLElement).hidden = concerns.length === 0;
  find("concerns", HTMLElement).replaceChildren(...concerns.map(concern));
  find("losses-title", HTMLElement).textContent = clip.source || !clip.lossTimes ? "What was lost" : "What retargeting would lose";
  find("losses", HTMLElement).replaceChildren(...lossFacts(clip, jump));
  const acts = clip.source ? [clip.source, clip.result] : [clip.result];
  find("bones", HTMLElement).replaceChildren(boneFacts(acts.map((act) => content.figures[act.figure])));
}
