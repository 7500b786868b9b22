// The stage of `surefoot live`. The server plays the take, and this draws it and passes presses on.

import { Camera } from "./camera.js";
import { Content } from "./content.js";
import { blank, find, make, theme } from "./dom.js";
import { Pane } from "./pane.js";

/**
 * @typedef {{ name: string, key: string | null, is_fader: boolean, value: number }} Pad
 * @typedef {{ time_s: number, duration_s: number, is_recording: boolean, is_waiting: boolean, is_streaming: boolean,
 *   dropped: number, joints: number[][], place: number[], tracks: [string, number[][]][], pads: Pad[] }} Status
 */

/** The tracks show at least this many seconds. */
const SHORTEST_VIEW_S = 10;
/** @type {Promise<void>} Orders go one after the other, or a release could overtake its press. */
let orders = Promise.resolve();

/** @param {string} text */
function tell(text) {
  Object.assign(find("notice", HTMLElement), { textContent: text, hidden: !text });
}

/** @param {string} path */
function order(path) {
  const send = async () => {
    const answer = await fetch(path, { method: "POST" });
    tell(answer.ok ? "" : await answer.text());
    if (answer.ok && path === "record") find("saved", HTMLElement).textContent = `saved as ${await answer.text()}`;
  };
  orders = orders.then(send).catch((error) => tell(`${error}`));
}

/**
 * @param {Pad} pad
 * @param {number} index
 * @returns {HTMLElement}
 */
function controlOf({ name, key, is_fader }, index) {
  let isDown = false;
  const hold = (/** @type {boolean} */ now) => {
    if (now !== isDown) order(`press/${index}/${Number(now)}`);
    isDown = now;
  };
  const isOwn = (/** @type {KeyboardEvent} */ event) => event.key.toLowerCase() === key;
  addEventListener("keydown", (event) => isOwn(event) && !event.ctrlKey && !event.metaKey && !event.altKey && hold(true));
  addEventListener("keyup", (event) => isOwn(event) && hold(false));
  addEventListener("blur", () => hold(false));
  const caption = [name, ...(key ? [make("kbd", key)] : [])];
  if (is_fader) {
    const fader = Object.assign(make("input"), { type: "range", min: "0", max: "1", step: "0.01" });
    fader.oninput = () => order(`press/${index}/${fader.value}`);
    return make("label", make("span", ...caption), fader);
  }
  const button = make("button", ...caption);
  button.onpointerdown = () => hold(true);
  button.onpointerup = button.onpointerleave = button.onpointercancel = () => hold(false);
  // A click that no pointer made is the keyboard's.
  button.onclick = (event) => event.detail === 0 && [true, false].forEach(hold);
  return button;
}

/** @param {Pad[]} pads */
function showPads(pads) {
  const list = find("pads", HTMLElement);
  if (list.childElementCount === 0) list.append(...pads.map(controlOf));
  list.hidden = pads.length === 0;
  pads.forEach(({ value }, index) => {
    const fader = list.children[index].querySelector("input");
    if (!fader) list.children[index].ariaPressed = `${value > 0}`;
    else if (!fader.matches(":active")) fader.value = `${value}`;
  });
}

/** @param {Status} status */
function showTracks({ tracks, time_s, duration_s, is_recording }) {
  const [list, colours] = [find("tracks", HTMLElement), theme()];
  if (list.childElementCount !== 2 * tracks.length) list.replaceChildren(...tracks.flatMap(([name]) => [make("span", name), make("canvas")]));
  list.querySelectorAll("canvas").forEach((canvas, index) => {
    const [pen, scale] = [blank(canvas), canvas.clientWidth / Math.max(duration_s, time_s, SHORTEST_VIEW_S)];
    pen.fillStyle = is_recording && index === tracks.length - 1 ? colours.fault : colours.accent;
    for (const [from, to] of tracks[index][1]) pen.fillRect(from * scale, 3, Math.max(3, Math.min((to - from) * scale, canvas.clientWidth)), 10);
    pen.fillStyle = colours.ink;
    pen.fillRect(time_s * scale - 1, 0, 2, 16);
  });
}

/** @param {Status} status */
function showTransport({ time_s, is_recording, is_waiting, is_streaming, dropped }) {
  find("record", HTMLElement).ariaPressed = `${is_recording}`;
  find("stop", HTMLElement).textContent = is_recording ? "■ Stop" : "▶ Play from the start";
  find("clock", HTMLElement).textContent = is_waiting ? "begins as you perform" : `${time_s.toFixed(1)} s`;
  const overflow = dropped ? `, and ${dropped} messages came too fast` : "";
  find("performer", HTMLElement).textContent = (is_streaming ? "A performer is streaming" : "No performer is streaming") + overflow;
}

/** @returns {Promise<never>} once the server has gone */
async function runStage() {
  const content = await Content.load(find("content", HTMLElement).textContent ?? "");
  const [{ result: act, ground }] = content.clips;
  const [pane, camera] = [new Pane(find("result", HTMLElement), () => {}), Object.assign(new Camera(), { yaw: 0.6 })];
  if (!pane.renderer) tell("This browser offers no WebGL 2, so the character can't be drawn.");
  pane.label("", content.figures[act.figure].name);
  camera.listen(find("stage", HTMLElement), () => {});
  for (const id of ["record", "stop"]) find(id, HTMLElement).onclick = () => order(id);
  // For the tests, and for the console.
  Object.assign(window, { surefoot: pane });
  /** @type {number[] | undefined} */
  let focus;
  for (;;) {
    /** @type {Status} */
    const status = await (await fetch("status")).json();
    const wanted = status.place.map((part, axis) => part + (axis === 1 ? 0.85 * act.size : 0));
    focus = (focus ?? wanted).map((part, axis) => part + 0.15 * (wanted[axis] - part));
    pane.draw(act, status.joints, focus, { content, ground, camera, marks: false, colours: theme() });
    showPads(status.pads);
    showTracks(status);
    showTransport(status);
    await new Promise(requestAnimationFrame);
  }
}

runStage().catch((error) => tell(error instanceof TypeError ? "The command has ended. Start it again, and open the stage that it names." : `${error}`));
