// Finding and making elements. Text only ever goes in as text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/**
 * @typedef {{ ink: string, quiet: string, line: string, accent: string, card: string, fault: string, sides: string[] }} Theme
 * @returns {Theme} the style sheet's colours, as they are now
 */
export function theme() {
  const style = getComputedStyle(document.documentElement);
  const [ink, quiet, line, accent, card, fault, ...sides] = ["ink", "quiet", "line", "accent", "card", "fault", "left", "right"].map(
    (name) => style.getPropertyValue(`--${name}`),
  );
  return { ink, quiet, line, accent, card, fault, sides };
}

/**
 * Gives a canvas one pixel for each of the screen's.
 * @param {HTMLCanvasElement} canvas
 * @returns {number} those pixels for each of the layout's
 */
export function fit(canvas) {
  const ratio = Math.min(devicePixelRatio, 2);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(1, Math.round(side * ratio)));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return ratio;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {CanvasRenderingContext2D} cleared, and in the layout's pixels
 */
export function blank(canvas) {
  const ratio = fit(canvas);
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("the browser can't draw");
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.clearRect(0, 0, canvas.width, canvas.height);
  return Object.assign(pen, { globalAlpha: 1, lineJoin: "round", lineCap: "round", font: "11px system-ui, sans-serif" });
}
