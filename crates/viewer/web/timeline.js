// Contact bands, and plots of toe speed and height, under a playhead.

import { blank } from "./dom.js";

/** A longer clip is shown this much at a time. */
const WINDOW_S = 12;
const GUTTER = 58;
const HEIGHT = 220;
/** A drag that is held this near to an end, in pixels, moves a long clip along. */
const EDGE = 20;
const TOUCH_ROW = 16;
/** The top and the height of each row, below those of hands and knees. */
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
  #duration = 1;
  /**
   * Where a pointer is held, along the canvas.
   * @type {number | null}
   */
  #heldX = null;
  #edgeTimer = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(time: number) => void} seek
   */
  constructor(canvas, seek) {
    this.canvas = canvas;
    this.seek = seek;
    // A finger may be about to scroll the page, so it seeks only when it moves sideways or lifts.
    let downX = 0;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      downX = event.offsetX;
      if (event.pointerType !== "touch") this.#hold(event.offsetX);
    };
    canvas.onpointermove = (event) => {
      const isDrag = this.#heldX !== null || Math.abs(event.offsetX - downX) > 12;
      if (canvas.hasPointerCapture(event.pointerId) && isDrag) this.#hold(event.offsetX);
    };
    canvas.onpointerup = (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) this.#hold(event.offsetX);
      this.#letGo();
    };
    canvas.onpointercancel = () => this.#letGo();
  }

  /** @param {number} x */
  #hold(x) {
    this.#letGo();
    this.#heldX = x;
    const share = (x - GUTTER) / (this.canvas.clientWidth - GUTTER);
    this.seek(this.#start + this.#span * Math.max(0, Math.min(share, 1)));
    const way = Number(x > this.canvas.clientWidth - EDGE) - Number(x < GUTTER + EDGE);
    if (way === 0 || this.#duration <= WINDOW_S) return;
    this.#edgeTimer = window.setTimeout(() => {
      this.#start += 0.4 * way;
      this.#hold(x);
    }, 50);
  }

  #letGo() {
    clearTimeout(this.#edgeTimer);
    this.#heldX = null;
  }

  /**
   * @param {import("./content.js").Clip} clip
   * @param {import("./content.js").Act} shown its other version, if there is one, is drawn faintly
   * @param {import("./pane.js").Moment} moment
   */
  draw(clip, shown, { content, time, colours }) {
    this.canvas.hidden = !shown.traces;
    if (!shown.traces) return;
    this.#duration = Math.max(clip.report.duration_s, 0.1);
    this.#span = Math.min(this.#duration, WINDOW_S);
    if (this.#heldX === null && (time < this.#start || time > this.#start + this.#span)) this.#start = time - this.#span / 10;
    this.#start = Math.max(0, Math.min(this.#start, this.#duration - this.#span));

    const touchRows = ["Hands", "Knees"].filter((name) => clip.touches.some(({ row }) => row === name));
    const top = TOUCH_ROW * touchRows.length;
    this.canvas.style.height = `${HEIGHT + top}px`;
    const pen = blank(this.canvas);
    Object.assign(pen, { fillStyle: colours.quiet, textAlign: "right", textBaseline: "middle" });
    touchRows.forEach((name, row) => pen.fillText(name, GUTTER - 8, 8 + TOUCH_ROW * row));
    pen.translate(0, top);
    this.#axes(pen, colours);
    pen.save();
    pen.beginPath();
    pen.rect(GUTTER, -top, this.canvas.clientWidth, this.canvas.clientHeight);
    pen.clip();
    for (const { row, side, supports, start, end } of clip.touches) {
      Object.assign(pen, { fillStyle: colours.sides[side], globalAlpha: supports ? 0.85 : 0.4 });
      pen.fillRect(this.#x(start), TOUCH_ROW * touchRows.indexOf(row) - top + 2 + 6.5 * side, Math.max(2, this.#x(end) - this.#x(start)), 6);
    }
    this.#contacts(pen, clip.contacts, colours);
    const other = shown === clip.result ? clip.before : clip.result;
    for (const plot of PLOTS) {
      const valuesOf = (/** @type {Traces} */ traces) => traces[plot.row].map((list) => content.numbers(list));
      if (other?.traces) this.#curves(Object.assign(pen, { globalAlpha: 0.3, lineWidth: 1 }), plot, valuesOf(other.traces), other.fps, colours);
      this.#curves(Object.assign(pen, { globalAlpha: 1, lineWidth: 1.6 }), plot, valuesOf(shown.traces), shown.fps, colours);
    }
    pen.restore();
    Object.assign(pen, { fillStyle: colours.ink }).fillRect(this.#x(time) - 0.75, -top, 1.5, top + ROWS.heights[0] + ROWS.heights[1] + 4);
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
      Object.assign(pen, { textAlign: "center" }).fillText(`${+(mark * step).toFixed(1)} s`, this.#x(mark * step), HEIGHT - 7);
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
   * @param {Float64Array[]} toes the left and the right one's value in each frame
   * @param {number} fps
   * @param {import("./dom.js").Theme} colours
   */
  #curves(pen, { row, share }, toes, fps, { sides }) {
    const [top, height] = ROWS[row];
    toes.forEach((values, side) => {
      const last = Math.min(values.length - 1, Math.ceil((this.#start + this.#span) * fps));
      Object.assign(pen, { strokeStyle: sides[side] }).beginPath();
      for (let frame = Math.floor(this.#start * fps); frame <= last; frame++) {
        pen.lineTo(this.#x(frame / fps), top + height * (1 - Math.max(0, Math.min(share(values[frame]), 1))));
      }
      pen.stroke();
    });
  }
}
