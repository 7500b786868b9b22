// The buttons, the switches and the keys.

import { find } from "./dom.js";

/**
 * @param {string} id
 * @returns {boolean}
 */
export function isOn(id) {
  return find(id, HTMLInputElement).checked;
}

/**
 * @param {string} id
 * @param {number} by
 */
function stepChoice(id, by) {
  const list = find(id, HTMLSelectElement);
  const index = list.selectedIndex + by;
  if (index < 0 || index >= list.length) return;
  list.selectedIndex = index;
  list.dispatchEvent(new Event("change"));
}

/**
 * Whether the control that has the focus has its own use for a key.
 * @param {KeyboardEvent} event
 * @param {boolean} isTabbing a control that was only clicked leaves every key to the player
 * @returns {boolean}
 */
function belongsToControl({ key, target }, isTabbing) {
  if (!(target instanceof Element)) return false;
  if (target.matches("input[type=number], input[type=text]")) return true;
  // A list that was tabbed to is searched by what is typed in it.
  if (/^[\p{L}\d]$/u.test(key)) return isTabbing && target.matches("select");
  if (key === " ") return isTabbing && target.matches("button, select, summary, input:not([type=range])");
  return isTabbing && key.length > 1 && target.matches("select, input[type=radio]");
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} whether it is one of the browser's. Many keyboards type a bracket with AltGr or Option.
 */
export function isShortcut(event) {
  const typesSign = event.getModifierState("AltGraph") || (event.altKey && "[]".includes(event.key));
  return event.metaKey || (!typesSign && (event.ctrlKey || event.altKey));
}

/**
 * @param {import("./player.js").Player} player
 * @param {import("./camera.js").Camera} camera
 */
export function connect(player, camera) {
  const [scrub, speed] = [find("scrub", HTMLInputElement), find("speed", HTMLSelectElement)];
  scrub.oninput = () => player.seek(scrub.valueAsNumber);
  speed.onchange = () => (player.speed = Number(speed.value));
  find("play", HTMLElement).onclick = () => player.play(!player.isPlaying);
  find("back", HTMLElement).onclick = () => player.seek(player.frame - 1);
  find("forward", HTMLElement).onclick = () => player.seek(player.frame + 1);
  find("recentre", HTMLElement).onclick = () => {
    camera.recentre();
    player.refresh();
  };
  addEventListener("change", () => player.refresh());

  // The browser's Back may bring the list back as it was left.
  addEventListener("pageshow", () => (player.speed = Number(speed.value)));

  /** @type {(right: number, up: number) => (isShifted: boolean) => void} */
  const move = (right, up) => (isShifted) => (isShifted ? camera.pan(-0.05 * right, -0.05 * up) : camera.turn(-0.15 * right, 0.1 * up));
  const click = (/** @type {string} */ id) => () => find(id, HTMLElement).click();
  /** @type {Record<string, (isShifted: boolean) => void>} */
  const keys = {
    " ": click("play"),
    arrowleft: (isShifted) => player.seek(player.frame - (isShifted ? 10 : 1)),
    arrowright: (isShifted) => player.seek(player.frame + (isShifted ? 10 : 1)),
    home: () => player.seek(0),
    end: () => player.seek(Infinity),
    "[": () => stepChoice("speed", -1),
    "]": () => stepChoice("speed", 1),
    ",": () => stepChoice("clips", -1),
    ".": () => stepChoice("clips", 1),
    j: move(-1, 0),
    l: move(1, 0),
    i: move(0, 1),
    k: move(0, -1),
    0: click("recentre"),
    "+": () => camera.zoom(1.15),
    "=": () => camera.zoom(1.15),
    "-": () => camera.zoom(1 / 1.15),
    b: () => click(isOn("before") ? "after" : "before")(),
    v: click("compare"),
    g: click("close"),
    m: click("marks"),
    f: click("follow"),
    s: click("skeleton"),
    t: click("trails"),
    p: click("footprints"),
    c: click("centre"),
  };
  let isTabbing = false;
  addEventListener("keydown", (event) => {
    const action = keys[event.key.toLowerCase()];
    if (event.key === "Tab") isTabbing = true;
    if (!action || scrub.offsetParent === null || belongsToControl(event, isTabbing) || isShortcut(event)) return;
    event.preventDefault();
    action(event.shiftKey);
    player.refresh();
  });
  addEventListener("pointerdown", () => (isTabbing = false));
}

/** @param {import("./player.js").Player} player */
export function showPlayhead({ frame, time, isPlaying, clip }) {
  Object.assign(find("scrub", HTMLInputElement), { max: clip.report.frames - 1, value: frame });
  find("clock", HTMLElement).textContent = `${time.toFixed(2)} s · frame ${frame}`;
  const state = clip.states.findLast(([from]) => from <= time + 1e-6)?.[1] ?? "";
  Object.assign(find("states", HTMLElement), { hidden: clip.states.length === 0, textContent: `State: ${state || "none"}` });
  const [button, text] = [find("play", HTMLElement), isPlaying ? "Pause" : "Play"];
  if (button.textContent !== text) button.textContent = text;
}
