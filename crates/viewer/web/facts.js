// The figures, the losses and the bone map, in words.

import { find, make } from "./dom.js";

/**
 * @typedef {import("./content.js").Clip} Clip
 * @typedef {(time: number, before?: boolean) => void} Jump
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
 * @param {Clip} clip
 * @param {Jump} jump
 * @returns {HTMLElement[]}
 */
function feetFacts({ report: { feet, body, fps, speed_m_s: speed }, before }, jump) {
  if (!feet) return [aside("This skeleton is no humanoid, so its feet are not known.")];
  if (feet.stances === 0) return [aside("The feet are never planted in this clip.")];
  const versions = before ? [feet.before, feet.after] : [feet.after];
  const worst = versions.map((figures) =>
    link(`${figures.worst_slide_cm_s.toFixed(2)} cm/s`, () => jump(figures.worst_frame / fps, figures === feet.before)),
  );
  const rows = [
    ["Usual slide", ...versions.map((figures) => `${figures.slide_cm_s.toFixed(2)} cm/s`)],
    ["Worst slide", ...worst],
    ["Deepest sink", ...versions.map((figures) => `${figures.sink_cm.toFixed(2)} cm`)],
  ];
  const bodies = body ? (before ? [body.before, body.after] : [body.after]) : [];
  if (body) {
    rows.push(["Body under the floor", ...bodies.map((figures) => `${figures.under_floor_cm.toFixed(1)} cm`)]);
    rows.push(["Arms inside the body", ...bodies.map((figures) => `${figures.inside_cm.toFixed(1)} cm`)]);
  }
  return [
    table(before ? ["", "Before", "After"] : [], rows),
    ...(speed === undefined ? [] : [make("p", `It plays in place. Move the character at ${speed.toFixed(3)} m/s.`)]),
    aside(
      `Toes are planted ${feet.stances === 1 ? "once" : `${feet.stances} times`}. Slide is how fast they move then, and sink ` +
        "is how far they go under the floor. Both are scaled to a person with 85 cm legs.",
    ),
    ...(body ? [aside("The body's figures are scaled to a height of 1.75 m. Its Before is with the feet planted.")] : []),
    aside("On the timeline, solid bands are planted toes and supports. Pale ones are heels, and hands on the body."),
  ];
}

/**
 * @param {Clip} clip
 * @param {Jump} jump
 * @returns {HTMLElement[]}
 */
function lossFacts({ report: { losses }, lossTimes, notes }, jump) {
  const told = notes.map((note) => make("p", note));
  if (!lossTimes) return [...told, aside("What was lost can't be known here: that takes the motion that this one was made from.")];
  const items = losses.map(({ message }, n) => make("li", link(message, () => jump(lossTimes[n]))));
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
export function showFacts({ figures }, clip, jump) {
  const [name, { frames, fps, duration_s: duration, looping }] = [clip.title, clip.report];
  document.title = `${name} · Surefoot`;
  find("title", HTMLElement).textContent = name;
  const length = frames > 1 ? `${duration.toFixed(2)} s · ${frames} frames at ${+fps.toFixed(3)} fps` : "one pose";
  find("length", HTMLElement).textContent = length + (looping ? " · a loop" : "");
  find("feet", HTMLElement).replaceChildren(...feetFacts(clip, jump));
  find("losses-title", HTMLElement).textContent = clip.source || !clip.lossTimes ? "What was lost" : "What retargeting would lose";
  find("losses", HTMLElement).replaceChildren(...lossFacts(clip, jump));
  const acts = clip.source ? [clip.source, clip.result] : [clip.result];
  find("bones", HTMLElement).replaceChildren(boneFacts(acts.map((act) => figures[act.figure])));
}
