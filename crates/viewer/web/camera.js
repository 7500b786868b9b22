// The one orbit that all panes share.

import { multiply, orbit } from "./matrix.js";

/** The tangent of half the field of view. */
const HALF_VIEW = 0.3;
const USUAL_DISTANCE = 4.1;
const DOUBLE_TAP_MS = 350;

export class Camera {
  yaw = 0;
  pitch = 0.26;
  /** In sizes of the figure. */
  distance = USUAL_DISTANCE;
  /** From the figure to the spot that is watched, in the same unit. */
  offset = [0, 0, 0];
  isOnFeet = false;
  /** How far the figure reaches sideways from its middle, in the same unit. */
  reach = 0;
  /** How many times as much it takes in as one figure needs. */
  room = 1;

  /** @returns {number} how far it stands from that spot */
  get range() {
    return this.distance * (this.isOnFeet ? 0.45 : 1);
  }

  recentre() {
    [this.distance, this.offset] = [USUAL_DISTANCE, [0, 0, 0]];
  }

  /**
   * Moves the picture by shares of its height.
   * @param {number} right
   * @param {number} up
   */
  pan(right, up) {
    const [view, height] = [orbit(this.yaw, this.pitch, 0), 2 * HALF_VIEW * this.range];
    this.offset = this.offset.map((part, axis) => part - height * (right * view[4 * axis] + up * view[4 * axis + 1]));
  }

  /**
   * @param {number} yaw
   * @param {number} pitch
   */
  turn(yaw, pitch) {
    this.yaw += yaw;
    this.pitch = Math.max(-0.15, Math.min(this.pitch + pitch, 1.5));
  }

  /** @param {number} factor */
  zoom(factor) {
    this.distance = Math.max(0.6, Math.min(this.distance / factor, 40));
  }

  /**
   * @param {number} aspect width over height
   * @returns {import("./matrix.js").Matrix} to the screen, from a space with the focus at its origin and a figure of size 1
   */
  projection(aspect) {
    // A narrow pane draws back until a crawl fits into it.
    const widest = Math.max(0.75, this.isOnFeet ? 0 : (1.2 * this.reach + 0.1) / (USUAL_DISTANCE * HALF_VIEW));
    const [near, far, focal] = [0.05, 200, Math.min(1, aspect / widest) / HALF_VIEW / this.room];
    const depth = [(far + near) / (near - far), (2 * far * near) / (near - far)];
    const lens = [focal / aspect, 0, 0, 0, 0, focal, 0, 0, 0, 0, depth[0], -1, 0, 0, depth[1], 0];
    return multiply(lens, orbit(this.yaw, this.pitch, this.range));
  }

  /**
   * Lets a drag orbit or pan, and the wheel or a pinch zoom.
   * @param {HTMLElement} element
   * @param {() => void} changed
   */
  listen(element, changed) {
    /** @type {Map<number, PointerEvent>} */
    const down = new Map();
    /** @type {PointerEvent | null} */
    let lastTap = null;
    element.onpointerdown = (event) => {
      // A phone sends no double click.
      const isNear = lastTap && Math.hypot(event.clientX - lastTap.clientX, event.clientY - lastTap.clientY) < 20;
      if (isNear && down.size === 0 && event.timeStamp - (lastTap?.timeStamp ?? 0) < DOUBLE_TAP_MS) {
        this.recentre();
        changed();
      }
      lastTap = event;
      element.setPointerCapture(event.pointerId);
      down.set(event.pointerId, event);
    };
    element.onpointerup = element.onpointercancel = (event) => down.delete(event.pointerId);
    element.onpointermove = (event) => {
      const last = down.get(event.pointerId);
      if (!last) return;
      if (lastTap && Math.hypot(event.clientX - lastTap.clientX, event.clientY - lastTap.clientY) > 10) lastTap = null;
      const other = [...down.values()].find((pointer) => pointer !== last);
      const [right, up] = [event.clientX - last.clientX, last.clientY - event.clientY].map((pixels) => pixels / element.clientHeight);
      if (other) {
        const [was, is] = [last, event].map((own) => 1 + Math.hypot(own.clientX - other.clientX, own.clientY - other.clientY));
        this.zoom(is / was);
        this.pan(right / 2, up / 2);
      } else if (event.shiftKey || event.buttons > 1) {
        this.pan(right, up);
      } else {
        this.turn((last.clientX - event.clientX) / 150, (event.clientY - last.clientY) / 200);
      }
      down.set(event.pointerId, event);
      changed();
    };
    element.oncontextmenu = (event) => event.preventDefault();
    element.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / (event.deltaMode ? 20 : 600)));
      changed();
    };
  }
}
