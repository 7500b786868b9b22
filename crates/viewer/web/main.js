// Starts the viewer on what the page holds.

import { Content } from "./content.js";
import { find } from "./dom.js";
import { notify, Viewer } from "./viewer.js";

try {
  const content = await Content.load(find("content", HTMLElement).textContent ?? "");
  if (content.clips.length) new Viewer(content);
  else notify(["There is no clip to show.", ...content.failures].join(" "));
} catch (error) {
  notify(`This browser can't show the page: ${error}`);
  throw error;
}
