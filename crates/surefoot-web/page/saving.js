// Hands a file to the browser's downloads.

import { make } from "../../viewer/web/dom.js";

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(make("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} name
 * @returns {string} without its ending
 */
export function stemOf(name) {
  return name.replace(/\.[^.]*$/, "");
}
