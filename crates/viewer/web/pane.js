// One of the pictures: a figure between what is drawn under it and over it.

import { fit, make } from "./dom.js";
import { stretchAround } from "./ground.js";
import { compose, multiply } from "./matrix.js";
import { Overlay } from "./overlay.js";
import { focusAt, jointsAt } from "./pose.js";
import { Renderer } from "./renderer.js";

/**
 * @typedef {import("./content.js").Content} Content
 * @typedef {import("./content.js").Act} Act
 * @typedef {{ content: Content, ground: number[][] | null, camera: import("./camera.js").Camera, marks: boolean,
 *   colours: import("./dom.js").Theme }} Setting
 * @typedef {{ skeleton: boolean, trails: boolean, footprints: boolean, centre: boolean }} Switches
 * @typedef {Setting & { time: number, focusTime: number, switches: Switches }} Moment
 */

export class Pane {
  /**
   * Each joint on the stage, as it was last drawn.
   * @type {import("./matrix.js").Point[]}
   */
  joints = [];

  /**
   * @param {HTMLElement} element
   * @param {() => void} changed it is called when the picture must be drawn again
   */
  constructor(element, changed) {
    this.element = element;
    const canvases = element.querySelectorAll("canvas");
    this.under = canvases[0];
    this.middle = canvases[1];
    this.over = canvases[2];
    const gl = this.middle.getContext("webgl2");
    this.renderer = gl && new Renderer(gl);
    // A phone takes the context away while the page is out of sight.
    this.middle.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.middle.addEventListener("webglcontextrestored", () => {
      this.renderer = gl && new Renderer(gl);
      changed();
    });
  }

  /**
   * @param {string} role
   * @param {string} name
   */
  label(role, name) {
    this.element.querySelector("figcaption")?.replaceChildren(...(role ? [make("b", role)] : []), name);
  }

  /**
   * Draws an act at a moment, with what it leaves behind.
   * @param {Act} act
   * @param {Act} like it has the tracks that `act` lacks, and the camera follows it
   * @param {Moment} moment
   * @param {Act[][]} partners the others of its scene, each with its `like`
   */
  play(act, like, moment, partners = []) {
    const { content, camera, marks, time, focusTime, switches } = moment;
    const { traces, size, fps } = act;
    const frame = time * fps;
    const focus = focusAt(content, like, focusTime * fps, camera.isOnFeet);
    const others = partners.map(([own, its]) => ({ figure: content.figures[own.figure], joints: jointsAt(content, own, its, frame) }));
    const [under, over] = this.draw(act, jointsAt(content, act, like, frame), focus, moment, others);
    if (switches.skeleton) over.skeleton(content.figures[act.figure].links, this.joints);
    if (!traces) return;
    if (switches.footprints) under.footprints(traces.footprints, time, size);
    if (switches.trails) under.trails((side, at) => content.at(traces.toes[side], at), frame, fps);
    if (switches.centre) over.centre(content.at(traces.centres, frame));
    if (!marks) return;
    over.slides(traces.footprints, (side, at) => content.at(traces.slides[side], at), time, fps, size);
    for (const points of traces.inside.filter((list) => list.count > 0)) {
      const [x, y, z, isInside] = content.at(points, Math.round(frame));
      if (isInside) over.inside([x, y, z]);
    }
  }

  /**
   * Draws an act's figure in any pose, on the ground.
   * @param {Act} act
   * @param {import("./matrix.js").Matrix[]} joints on the stage
   * @param {import("./matrix.js").Point} focus
   * @param {Setting} setting
   * @param {import("./renderer.js").Posed[]} others
   * @returns {Overlay[]} to draw under it, and over it
   */
  draw({ figure, size }, joints, focus, { content, ground, camera, marks, colours }, others = []) {
    this.joints = joints.map((joint) => joint.slice(12, 15));
    const watched = focus.map((part, axis) => part + size * camera.offset[axis]);
    const toFocus = compose([watched.map((part) => -part / size), [0, 0, 0, 1], [1 / size, 1 / size, 1 / size]]);
    fit(this.middle);
    const [toScreen, reach] = [camera.projection(this.middle.width / this.middle.height), 2 * Math.max(camera.range, 2)];
    const cell = 2 ** Math.round(Math.log2(size / 2)) / size;
    const near = stretchAround(ground ?? [[0, 0]], watched[2], reach * size);
    const corners = near.map(([z, height]) => [(z - watched[2]) / size, (height - watched[1]) / size]);
    this.renderer?.draw(content, [{ figure: content.figures[figure], joints }, ...others], { toFocus, toScreen, yaw: camera.yaw, reach, cell, corners, marks });

    const overlays = [this.under, this.over].map((canvas) => new Overlay(canvas, multiply(toScreen, toFocus), colours));
    if (ground) overlays[0].ground(near.map(([z, height]) => [focus[0], height, z]));
    return overlays;
  }
}
