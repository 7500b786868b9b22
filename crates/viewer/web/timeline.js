// Contact bands, and plots of toe speed and height, under a playhead.

import { blank } from "./dom.js";

/** A longer clip is shown this much at a time. */
const WINDOW_S = 12;
const GUTTER = 58;
/** The top and the height of each row. */
const ROWS = { contacts: [2, 13], speeds: [52, 70], heights: [144, 56] };

/**
 * @typedef {import("./content.js").Traces} Traces
 * @typedef {{ row: "speeds" | "heights", title: string, marks: [number, string][], share: (value: number) => number }} Plot
 */

/** @type {Plot[]} */
const PLOTS = [
  // By the square root, so that a slide shows beside a swing.
  { row: "speeds", title: "Toe speed", marks: [[0, "0"], [0.25, "25 cm/s"], [2, "2 m/s"], [6, "6 m/s"]], share: (speed) => Math.sqrt(speed / 6) },
  { row: "heights", title: "Toe height", marks: [[0, "0"], [0.1, "10 cm"], [0.5, "50 cm"]], share: (height) => 0.22 + 0.78 * Math.sign(height) * Math.sqrt(Math.abs(height) / 0.5) },
];

export class Timeline {
  #start = 0;
  #span = 1;
  #isHeld = false;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./content.js").Content} content
   * @param {(time: number) => void} seek
   */
  constructor(canvas, content, seek) {
    this.canvas = canvas;
    this.content = content;
    canvas.onpointermove = (event) => {
      const share = (event.offsetX - GUTTER) / (canvas.clientWidth - GUTTER);
      if (this.#isHeld) seek(this.#start + this.#span * Math.max(0, Math.min(share, 1)));
    };
    canvas.onpointerdown = (event) => {
      this.#isHeld = true;
      canvas.setPointerCapture(event.pointerId);
      canvas.onpointermove?.(event);
    };
    canvas.onpointerup = canvas.onpointercancel = () => (this.#isHeld = false);
  }

  /**
   * @param {import("./content.js").Clip} clip
   * @param {import("./content.js").Act} shown its other version, if there is one, is drawn faintly
   * @param {number} time
   * @param {import("./dom.js").Theme} colours
   */
  draw(clip, shown, time, colours) {
    this.canvas.hidden = !shown.traces;
    if (!shown.traces) return;
    const duration = Math.max(clip.report.duration_s, 0.1);
    this.#span = Math.min(duration, WINDOW_S);
    if (!this.#isHeld && (time < this.#start || time > this.#start + this.#span)) this.#start = time - this.#span / 10;
    this.#start = Math.max(0, Math.min(this.#start, duration - this.#span));

    const pen = blank(this.canvas);
    this.#axes(pen, colours);
    pen.save();
    pen.beginPath();
    pen.rect(GUTTER, 0, this.canvas.clientWidth, this.canvas.clientHeight);
    pen.clip();
    this.#contacts(pen, clip.contacts, colours);
    const other = shown === clip.result ? clip.before : clip.result;
    for (const plot of PLOTS) {
      if (other?.traces) this.#curves(Object.assign(pen, { globalAlpha: 0.3, lineWidth: 1 }), plot, other.traces, other.fps, colours);
      this.#curves(Object.assign(pen, { globalAlpha: 1, lineWidth: 1.6 }), plot, shown.traces, shown.fps, colours);
    }
    pen.restore();
    Object.assign(pen, { fillStyle: colours.ink }).fillRect(this.#x(time) - 0.75, 0, 1.5, ROWS.heights[0] + ROWS.heights[1] + 4);
  }

  /**
   * @param {number} time
   * @returns {number}
   */
  #x(time) {
    return GUTTER + ((time - this.#start) / this.#span) * (this.canvas.clientWidth - GUTTER - 1);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {import("./dom.js").Theme} colours
   */
  #axes(pen, { quiet, line, sides }) {
    const width = this.canvas.clientWidth - GUTTER;
    Object.assign(pen, { textAlign: "right", textBaseline: "middle" });
    ["Left", "Right"].forEach((name, side) => {
      Object.assign(pen, { fillStyle: sides[side] }).fillText(name, GUTTER - 8, ROWS.contacts[0] + 7 + 16 * side);
    });
    for (const { row, title, marks, share } of PLOTS) {
      const [top, height] = ROWS[row];
      for (const [value, text] of marks) {
        const y = Math.round(top + height * (1 - share(value)));
        Object.assign(pen, { fillStyle: line }).fillRect(GUTTER, y, width, 1);
        Object.assign(pen, { fillStyle: quiet, textAlign: "right" }).fillText(text, GUTTER - 8, y);
      }
      Object.assign(pen, { textAlign: "left" }).fillText(title, GUTTER + 6, top - 8);
    }
    const step = [0.1, 0.2, 0.5, 1, 2].find((seconds) => (seconds / this.#span) * width > 60) ?? 5;
    for (let mark = Math.ceil(this.#start / step); this.#x(mark * step) < GUTTER + width - 16; mark++) {
      Object.assign(pen, { textAlign: "center" }).fillText(`${+(mark * step).toFixed(1)} s`, this.#x(mark * step), this.canvas.clientHeight - 7);
    }
  }

  /**
   * Toes are solid and heels are pale.
   * @param {CanvasRenderingContext2D} pen
   * @param {import("./content.js").Contact[]} contacts
   * @param {import("./dom.js").Theme} colours
   */
  #contacts(pen, contacts, { sides }) {
    for (const { side, part, start, end } of contacts) {
      const [left, width] = [this.#x(start), this.#x(end) - this.#x(start)];
      Object.assign(pen, { fillStyle: sides[side], globalAlpha: part === "Toes" ? 0.85 : 0.3 }).beginPath();
      pen.roundRect(left, ROWS.contacts[0] + 16 * side, width, ROWS.contacts[1], 3);
      pen.fill();
      pen.globalAlpha = part === "Toes" ? 0.07 : 0;
      for (const [top, height] of [ROWS.speeds, ROWS.heights]) pen.fillRect(left, top, width, height);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Plot} plot
   * @param {Traces} traces
   * @param {number} fps
   * @param {import("./dom.js").Theme} colours
   */
  #curves(pen, { row, share }, traces, fps, { sides }) {
    const [top, height] = ROWS[row];
    traces[row].forEach((list, side) => {
      const values = this.content.numbers(list);
      const last = Math.min(values.length - 1, Math.ceil((this.#start + this.#span) * fps));
      Object.assign(pen, { strokeStyle: sides[side] }).beginPath();
      for (let frame = Math.floor(this.#start * fps); frame <= last; frame++) {
        pen.lineTo(this.#x(frame / fps), top + height * (1 - Math.max(0, Math.min(share(values[frame]), 1))));
      }
      pen.stroke();
    });
  }
}
