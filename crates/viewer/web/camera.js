// The one orbit that both panes share.

import { multiply, orbit } from "./matrix.js";

/** The tangent of half the field of view. */
const HALF_VIEW = 0.3;

export class Camera {
  yaw = 0;
  pitch = 0.26;
  /** In sizes of the figure. */
  distance = 4.1;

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
    this.distance = Math.max(1.2, Math.min(this.distance / factor, 40));
  }

  /**
   * @param {number} aspect width over height
   * @returns {import("./matrix.js").Matrix} to the screen, from a space with the focus at its origin and a figure of size 1
   */
  projection(aspect) {
    const [near, far, focal] = [0.1, 200, Math.min(1, aspect / 0.75) / HALF_VIEW];
    const depth = [(far + near) / (near - far), (2 * far * near) / (near - far)];
    const lens = [focal / aspect, 0, 0, 0, 0, focal, 0, 0, 0, 0, depth[0], -1, 0, 0, depth[1], 0];
    return multiply(lens, orbit(this.yaw, this.pitch, this.distance));
  }

  /**
   * Lets a drag orbit, and the wheel or a pinch zoom.
   * @param {HTMLElement} element
   * @param {() => void} changed
   */
  listen(element, changed) {
    /** @type {Map<number, PointerEvent>} */
    const down = new Map();
    element.onpointerdown = (event) => {
      element.setPointerCapture(event.pointerId);
      down.set(event.pointerId, event);
    };
    element.onpointerup = element.onpointercancel = (event) => down.delete(event.pointerId);
    element.onpointermove = (event) => {
      const last = down.get(event.pointerId);
      if (!last) return;
      const other = [...down.values()].find((pointer) => pointer !== last);
      if (other) {
        const [was, is] = [last, event].map((own) => 1 + Math.hypot(own.clientX - other.clientX, own.clientY - other.clientY));
        this.zoom(is / was);
      } else {
        this.turn((last.clientX - event.clientX) / 150, (event.clientY - last.clientY) / 200);
      }
      down.set(event.pointerId, event);
      changed();
    };
    element.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / (event.deltaMode ? 20 : 600)));
      changed();
    };
  }
}
