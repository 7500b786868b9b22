// Says what the page is doing, how far it is, and what went wrong.

import { find } from "../../viewer/web/dom.js";
import { Cancelled } from "./helper.js";

/** @param {string} text */
export function say(text) {
  find("status", HTMLElement).textContent = text;
}

/** @param {unknown} error nothing takes the last one away */
export function complain(error) {
  if (error instanceof Cancelled) return;
  Object.assign(find("error", HTMLElement), { hidden: !error, textContent: error instanceof Error ? error.message : "" });
}

/** @param {boolean} isBusy */
export function showBusy(isBusy) {
  for (const id of ["progress", "cancel"]) find(id, HTMLElement).hidden = !isBusy;
  find("progress", HTMLElement).removeAttribute("value");
  find("again", HTMLElement).hidden = true;
}

/** @param {import("./helper.js").Progress} progress */
export function showProgress({ done, count, name }) {
  if (count > 1) Object.assign(find("progress", HTMLProgressElement), { value: done, max: count });
  say(count > 1 ? `Working on ${name}, ${done + 1} of ${count}` : `Working on ${name}`);
}
