// What is drawn flat, under and over a figure: footprints, trails, faults, the skeleton and the centre of mass.

import { blank } from "./dom.js";
import { apply } from "./matrix.js";

const TRAIL_S = 1.5;
const FOOTPRINT_S = 5;
/** A shorter slide is not drawn: half a centimetre, on an adult. */
const LEAST_SLIDE = 0.005;

/** @typedef {import("./matrix.js").Point} Point */

export class Overlay {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./matrix.js").Matrix} toScreen from the stage
   * @param {import("./dom.js").Theme} colours
   */
  constructor(canvas, toScreen, colours) {
    this.pen = blank(canvas);
    this.half = [canvas.clientWidth / 2, canvas.clientHeight / 2];
    this.toScreen = toScreen;
    this.colours = colours;
  }

  /**
   * @param {import("./content.js").Footprint[]} prints
   * @param {number} time
   * @param {number} size
   */
  footprints(prints, time, size) {
    for (const { side, time: made, toe, heel } of prints) {
      if (made > time || made < time - FOOTPRINT_S) continue;
      const bearing = Math.atan2(toe[0] - heel[0], toe[2] - heel[2]);
      const length = Math.max(0.1 * size, Math.hypot(...toe.map((part, axis) => part - heel[axis])));
      const outline = Array.from({ length: 20 }, (_, n) => {
        const [sine, cosine] = [Math.sin((n * Math.PI) / 10), Math.cos((n * Math.PI) / 10)];
        const [along, across] = [length * (0.75 * cosine - 0.35), length * sine * (0.28 + 0.06 * cosine)];
        const [x, z] = [Math.sin(bearing), Math.cos(bearing)];
        return [toe[0] + along * x + across * z, toe[1], toe[2] + along * z - across * x];
      });
      this.#trace(outline, this.colours.sides[side], 0.45 * (1 - (time - made) / FOOTPRINT_S)).fill();
    }
  }

  /**
   * The way that each toe went while it was planted.
   * @param {import("./content.js").Footprint[]} prints
   * @param {(side: number, frame: number) => Point} slideAt
   * @param {number} time
   * @param {number} fps
   * @param {number} size
   */
  slides(prints, slideAt, time, fps, size) {
    for (const { side, time: made, end, toe } of prints) {
      if (made > time || end < time - FOOTPRINT_S) continue;
      const [first, last] = [Math.ceil(made * fps), Math.floor(Math.min(time, end) * fps)];
      const steps = Math.min(last - first, 120);
      const slides = Array.from({ length: steps + 1 }, (_, n) => slideAt(side, first + ((last - first) * n) / (steps || 1)));
      if (!slides.some((slide) => Math.hypot(...slide) > LEAST_SLIDE * size)) continue;
      const way = slides.map((slide) => slide.map((part, axis) => toe[axis] + part));
      this.#trace(way, this.colours.fault, Math.min(1, 1 - (time - end) / FOOTPRINT_S), 5).stroke();
    }
  }

  /** @param {Point} point of an arm that is inside the body */
  inside(point) {
    const pixel = this.#project(point);
    const pen = this.#trace([], this.colours.fault, 1, 3);
    if (pixel) pen.arc(...pixel, 11, 0, 2 * Math.PI);
    pen.stroke();
  }

  /** @param {Point[]} line the ground's profile, where the figure walks on it */
  ground(line) {
    this.#trace(line, this.colours.quiet, 0.9, 1.5).stroke();
  }

  /**
   * @param {(side: number, frame: number) => Point} toeAt
   * @param {number} frame
   * @param {number} fps
   */
  trails(toeAt, frame, fps) {
    const [frames, step] = [TRAIL_S * fps, Math.max(1, Math.round(fps / 60))];
    for (const side of [0, 1]) {
      for (let to = frame; to > Math.max(0, frame - frames); to = Math.ceil(to) - step) {
        const ends = [toeAt(side, Math.ceil(to) - step), toeAt(side, to)];
        this.#trace(ends, this.colours.sides[side], 1 - (frame - to) / frames, 2).stroke();
      }
    }
  }

  /**
   * @param {[number, number][]} links
   * @param {Point[]} joints
   */
  skeleton(links, joints) {
    const { card, ink } = this.colours;
    for (const link of links) this.#trace(link.map((joint) => joints[joint]), card, 1, 3.5).stroke();
    for (const link of links) this.#trace(link.map((joint) => joints[joint]), ink, 1, 1.5).stroke();
    for (const joint of new Set(links.flat())) this.#dot(joints[joint], ink, 2);
  }

  /** @param {Point} centre it is drawn with its plumb line */
  centre(centre) {
    const [below, { accent, card }] = [[centre[0], 0, centre[2]], this.colours];
    this.#trace([centre, below], accent, 1, 1.5).stroke();
    this.#dot(below, accent, 3);
    this.#dot(centre, card, 7);
    this.#dot(centre, accent, 5);
  }

  /**
   * @param {Point} point
   * @param {string} colour
   * @param {number} radius
   */
  #dot(point, colour, radius) {
    const pixel = this.#project(point);
    const pen = this.#trace([], colour, 1);
    if (pixel) pen.arc(...pixel, radius, 0, 2 * Math.PI);
    pen.fill();
  }

  /**
   * @param {Point[]} points
   * @param {string} colour
   * @param {number} opacity
   * @param {number} [lineWidth]
   * @returns {CanvasRenderingContext2D} with a path through them, ready to be stroked or filled
   */
  #trace(points, colour, opacity, lineWidth = 1) {
    const pen = Object.assign(this.pen, { strokeStyle: colour, fillStyle: colour, globalAlpha: opacity, lineWidth });
    pen.beginPath();
    for (const pixel of points.map((point) => this.#project(point))) if (pixel) pen.lineTo(...pixel);
    return pen;
  }

  /**
   * @param {Point} point
   * @returns {[number, number] | null} null behind the camera
   */
  #project(point) {
    const [x, y, , w] = apply(this.toScreen, point);
    return w > 0.05 ? [(1 + x / w) * this.half[0], (1 - y / w) * this.half[1]] : null;
  }
}
