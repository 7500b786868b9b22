// Joins the parts of the page.

import { Camera } from "./camera.js";
import { Content } from "./content.js";
import { connect, isOn, showPlayhead } from "./controls.js";
import { find, theme } from "./dom.js";
import { showFacts } from "./facts.js";
import { Pane } from "./pane.js";
import { Player } from "./player.js";
import { Timeline } from "./timeline.js";

/** @param {string} text */
function notify(text) {
  Object.assign(find("notice", HTMLElement), { textContent: text, hidden: false });
}

/** @param {Content} content */
function start(content) {
  const camera = new Camera();
  const player = new Player(content.clips[0], draw);
  const refresh = () => player.refresh();
  const [source, result] = ["source", "result"].map((id) => new Pane(find(id, HTMLElement), content, refresh));
  const timeline = new Timeline(find("timeline", HTMLCanvasElement), content, (time) => player.seek(time * player.clip.report.fps));
  const [stage, list] = [find("stage", HTMLElement), find("clips", HTMLSelectElement)];
  let focusTime = 0;

  function draw() {
    const { clip, time } = player;
    const shown = (isOn("before") && clip.before) || clip.result;
    if (isOn("follow")) focusTime = time;
    const switches = { skeleton: isOn("skeleton"), trails: isOn("trails"), footprints: isOn("footprints"), centre: isOn("centre") };
    const moment = { time, focusTime, camera, switches, colours: theme() };
    showPlayhead(player);
    timeline.draw(clip, shown, time, moment.colours);
    if (stage.hidden) return;
    result.label(shown !== clip.result ? "Before clean-up" : clip.source ? "Result" : "", shown);
    result.draw(shown, clip.result, moment);
    if (clip.source) source.draw(clip.source, clip.source, moment);
  }

  /** @type {import("./facts.js").Jump} */
  function jump(time, before) {
    if (before !== undefined) find(before ? "before" : "after", HTMLInputElement).checked = true;
    player.seek(time * player.clip.report.fps);
    focusTime = player.time;
    stage.scrollIntoView({ block: "nearest" });
  }

  function choose() {
    const clip = content.clips[list.selectedIndex];
    Object.assign(player, { clip, time: 0 }).play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
    [camera.yaw, focusTime] = [(clip.result.traces?.heading ?? 0) + 0.9, 0];
    source.label("Source", clip.source);
    find("cleanup", HTMLElement).hidden = !clip.before;
    showFacts(content, clip, jump);
  }

  if (!result.renderer) {
    stage.hidden = true;
    notify("This browser offers no WebGL 2, so the figures can't be drawn. The plots and the findings are below.");
  }
  for (const { report } of content.clips) list.add(new Option(report.name));
  list.hidden = content.clips.length < 2;
  find("title", HTMLElement).hidden = !list.hidden;
  list.onchange = choose;
  connect(player, camera);
  camera.listen(stage, refresh);
  new ResizeObserver(refresh).observe(document.body);
  matchMedia("(prefers-color-scheme: dark)").onchange = refresh;
  choose();
  // For the tests, and for the console.
  Object.assign(window, { surefoot: { source, result } });
}

try {
  const content = await Content.load(find("content", HTMLElement).textContent ?? "");
  if (content.clips.length) start(content);
  else notify("There is no clip to show.");
} catch (error) {
  notify(`This browser can't show the page: ${error}`);
  throw error;
}
