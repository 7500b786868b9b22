// One of the two pictures: a figure between what is drawn under it and over it.

import { fit, make } from "./dom.js";
import { compose, multiply } from "./matrix.js";
import { Overlay } from "./overlay.js";
import { focusAt, jointsAt } from "./pose.js";
import { Renderer } from "./renderer.js";

/**
 * @typedef {{ skeleton: boolean, trails: boolean, footprints: boolean, centre: boolean }} Switches
 * @typedef {{ time: number, focusTime: number, camera: import("./camera.js").Camera, switches: Switches,
 *   colours: import("./dom.js").Theme }} Moment
 */

export class Pane {
  /**
   * Each joint on the stage, as it was last drawn.
   * @type {import("./matrix.js").Point[]}
   */
  joints = [];

  /**
   * @param {HTMLElement} element
   * @param {import("./content.js").Content} content
   * @param {() => void} changed it is called when the picture must be drawn again
   */
  constructor(element, content, changed) {
    this.element = element;
    this.content = content;
    const canvases = element.querySelectorAll("canvas");
    this.under = canvases[0];
    this.middle = canvases[1];
    this.over = canvases[2];
    const gl = this.middle.getContext("webgl2");
    this.renderer = gl && new Renderer(gl, content);
    // A phone takes the context away while the page is out of sight.
    this.middle.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.middle.addEventListener("webglcontextrestored", () => {
      this.renderer = gl && new Renderer(gl, content);
      changed();
    });
  }

  /**
   * @param {string} role
   * @param {import("./content.js").Act | null} act without one, the pane is hidden
   */
  label(role, act) {
    this.element.hidden = !act;
    const name = act ? this.content.figures[act.figure].name : "";
    this.element.querySelector("figcaption")?.replaceChildren(...(role ? [make("b", role)] : []), name);
  }

  /**
   * @param {import("./content.js").Act} act
   * @param {import("./content.js").Act} like it has the tracks that `act` lacks, and the camera follows it
   * @param {Moment} moment
   */
  draw(act, like, { time, focusTime, camera, switches, colours }) {
    const { content } = this;
    const { traces, size, fps } = act;
    const [figure, frame] = [content.figures[act.figure], time * fps];
    const joints = jointsAt(content, act, like, frame);
    this.joints = joints.map((joint) => joint.slice(12, 15));

    const focus = focusAt(content, like, focusTime * fps);
    const toFocus = compose([focus.map((part) => -part / size), [0, 0, 0, 1], [1 / size, 1 / size, 1 / size]]);
    fit(this.middle);
    const toScreen = camera.projection(this.middle.width / this.middle.height);
    const cell = 2 ** Math.round(Math.log2(size / 2)) / size;
    this.renderer?.draw(figure, joints, { toFocus, toScreen, yaw: camera.yaw, reach: 2 * camera.distance, cell });

    const [under, over] = [this.under, this.over].map((canvas) => new Overlay(canvas, multiply(toScreen, toFocus), colours));
    if (switches.skeleton) over.skeleton(figure.links, this.joints);
    if (!traces) return;
    if (switches.footprints) under.footprints(traces.footprints, time, size);
    if (switches.trails) under.trails((side, at) => content.at(traces.toes[side], at), frame, fps);
    if (switches.centre) over.centre(content.at(traces.centres, frame));
  }
}
