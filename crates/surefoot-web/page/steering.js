// The view in which the character is steered over stairs.

import { Camera } from "../../viewer/web/camera.js";
import { Content } from "../../viewer/web/content.js";
import { isShortcut } from "../../viewer/web/controls.js";
import { find, make, theme } from "../../viewer/web/dom.js";
import { Pane } from "../../viewer/web/pane.js";
import { Helper } from "./helper.js";

/** These are for a person with 85 cm legs. */
const [WALK_M_S, RUN_M_S, TREAD_M, RISER_M] = [1.15, 2.8, 0.42, 0.13];
/** A drag of this many pixels is a walk. */
const WALK_PIXELS = 50;
/** @type {Record<string, number[]>} to the right, and away from the camera */
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1], KeyA: [-1, 0], KeyD: [1, 0], KeyW: [0, 1], KeyS: [0, -1] };

/**
 * @param {number} size
 * @returns {number[][]} the corners of a flight up, a landing and a flight down, on either side of the origin
 */
function stairsFor(size) {
  const flight = (/** @type {number} */ z, /** @type {number} */ from, /** @type {number} */ way) =>
    Array.from({ length: 6 }, (_, step) => [0, 1].map((edge) => [z + TREAD_M * step, RISER_M * (from + way * (step + edge))])).flat();
  const ahead = [...flight(1.2, 0, 1), ...flight(5.5, 6, -1)];
  return [...ahead.map(([z, height]) => [-z, height]).reverse(), ...ahead].map((corner) => corner.map((part) => part * size));
}

export class Steering {
  #helper = new Helper();
  #element = find("course", HTMLElement);
  #pane = new Pane(this.#element, () => {});
  #camera = Object.assign(new Camera(), { yaw: -Math.PI / 2, pitch: 0.3, distance: 5.5 });
  /** @type {Set<string>} */
  #held = new Set();
  /** @type {{ from: PointerEvent, to: PointerEvent } | null} */
  #drag = null;
  /** @type {string[]} the triggers and flags of a graph that were pressed since the last tick */
  #pressed = [];
  #runs = 0;

  constructor() {
    addEventListener("keydown", (event) => {
      const isTyping = event.target instanceof Element && event.target.matches("select, input");
      if (this.#element.offsetParent === null || isTyping || isShortcut(event)) return;
      this.#held.add(event.code);
      if (event.code in WAYS) event.preventDefault();
      if (/^Digit[1-9]$/.test(event.code) && !event.repeat) find("switches", HTMLElement).querySelectorAll("button")[Number(event.code.at(-1)) - 1]?.click();
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
    this.#element.onpointerdown = (event) => {
      this.#element.setPointerCapture(event.pointerId);
      this.#drag = { from: event, to: event };
    };
    this.#element.onpointermove = (event) => this.#drag && (this.#drag.to = event);
    this.#element.onpointerup = this.#element.onpointercancel = () => (this.#drag = null);
    // For the tests, and for the console.
    Object.assign(window, { steered: this.#pane });
  }

  stop() {
    this.#runs++;
    this.#helper.cancel();
  }

  /**
   * Puts a character on the stairs, and steers it until it is stopped.
   * @param {Parameters<import("./helper.js").Jobs["stage"]>} cast
   * @returns {Promise<void>}
   */
  async run(...cast) {
    this.stop();
    const run = this.#runs;
    const staged = await this.#helper.call("stage", ...cast);
    const [content, ground] = [await Content.load(staged.content), stairsFor(staged.size)];
    if (!this.#pane.renderer) throw new Error("This browser offers no WebGL 2, so the character can't be drawn.");
    const act = content.clips[0].result;
    this.#pane.label(content.figures[act.figure].name, `by ${cast[1].name}`);
    find("lacks", HTMLElement).textContent = staged.lacks.length === 0 ? "" : `This set lacks: ${staged.lacks.join("; ")}.`;
    const button = (/** @type {string} */ name, /** @type {number} */ index) =>
      Object.assign(make("button", `${index + 1} ${name}`), { onclick: () => this.#pressed.push(name) });
    find("switches", HTMLElement).replaceChildren(...staged.switches.map(button));
    this.#pressed = [];
    for (let lastMs = performance.now(), height = 0; ; ) {
      await new Promise(requestAnimationFrame);
      if (run !== this.#runs) return;
      const seconds = Math.min((performance.now() - lastMs) / 1000, 0.05);
      lastMs = performance.now();
      const velocity = this.#wish().map((speed) => speed * staged.size);
      const { matrices, place, states } = await this.#helper.call("tick", seconds, velocity, ground, this.#pressed.splice(0));
      if (states) find("lacks", HTMLElement).textContent = `State: ${states}`;
      const joints = Array.from({ length: matrices.length / 16 }, (_, joint) => [...matrices.subarray(16 * joint, 16 * joint + 16)]);
      height += (place[1] - height) * Math.min(4 * seconds, 1);
      const focus = [place[0], height + 0.8 * act.size, place[2]];
      this.#pane.draw(act, joints, focus, { content, ground, camera: this.#camera, marks: false, colours: theme() });
    }
  }

  /** @returns {number[]} the wanted velocity along X and Z. The camera looks along +X. */
  #wish() {
    const ways = [...this.#held].flatMap((code) => (code in WAYS ? [WAYS[code]] : []));
    const { from, to } = this.#drag ?? {};
    const [right, away] = from && to ? [to.clientX - from.clientX, from.clientY - to.clientY] : [0, 1].map((axis) => ways.reduce((sum, way) => sum + way[axis], 0));
    const [length, isShifted] = [Math.hypot(right, away), this.#held.has("ShiftLeft") || this.#held.has("ShiftRight")];
    const speed = this.#drag ? Math.min((WALK_M_S * length) / WALK_PIXELS, RUN_M_S) : isShifted ? RUN_M_S : WALK_M_S;
    return [away, right].map((part) => (length ? (part * speed) / length : 0));
  }
}
