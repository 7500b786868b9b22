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
  addEventListener("change", () => player.refresh());

  const click = (/** @type {string} */ id) => () => find(id, HTMLElement).click();
  /** @type {Record<string, (frames: number) => void>} */
  const keys = {
    " ": click("play"),
    arrowleft: (frames) => player.seek(player.frame - frames),
    arrowright: (frames) => player.seek(player.frame + frames),
    home: () => player.seek(0),
    end: () => player.seek(Infinity),
    "[": () => stepChoice("speed", -1),
    "]": () => stepChoice("speed", 1),
    ",": () => stepChoice("clips", -1),
    ".": () => stepChoice("clips", 1),
    j: () => camera.turn(0.15, 0),
    l: () => camera.turn(-0.15, 0),
    i: () => camera.turn(0, 0.1),
    k: () => camera.turn(0, -0.1),
    "+": () => camera.zoom(1.15),
    "=": () => camera.zoom(1.15),
    "-": () => camera.zoom(1 / 1.15),
    b: () => click(isOn("before") ? "after" : "before")(),
    f: click("follow"),
    s: click("skeleton"),
    t: click("trails"),
    p: click("footprints"),
    c: click("centre"),
  };
  let isTabbing = false;
  addEventListener("keydown", (event) => {
    const action = keys[event.key.toLowerCase()];
    // A control that was reached by the keyboard keeps its own use of the space bar.
    const isOwn = event.key === " " && event.target instanceof Element && event.target.matches("button, select, label input") && isTabbing;
    if (event.key === "Tab") isTabbing = true;
    if (!action || isOwn || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event.shiftKey ? 10 : 1);
    player.refresh();
  });
  addEventListener("pointerdown", () => (isTabbing = false));
}

/** @param {import("./player.js").Player} player */
export function showPlayhead({ frame, time, isPlaying, clip }) {
  Object.assign(find("scrub", HTMLInputElement), { max: clip.report.frames - 1, value: frame });
  find("clock", HTMLElement).textContent = `${time.toFixed(2)} s · frame ${frame}`;
  const [button, text] = [find("play", HTMLElement), isPlaying ? "Pause" : "Play"];
  if (button.textContent !== text) button.textContent = text;
}
