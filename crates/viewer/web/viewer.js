// Joins the parts of `viewer.html`.

import { Camera } from "./camera.js";
import { connect, isOn, showPlayhead } from "./controls.js";
import { find, make, theme } from "./dom.js";
import { showFacts } from "./facts.js";
import { Pane } from "./pane.js";
import { Player } from "./player.js";
import { reachOf } from "./pose.js";
import { Timeline } from "./timeline.js";

/** @param {string} text */
export function notify(text) {
  Object.assign(find("notice", HTMLElement), { textContent: text, hidden: false });
}

export class Viewer {
  #camera = new Camera();
  #stage = find("stage", HTMLElement);
  #list = find("clips", HTMLSelectElement);
  #focusTime = 0;

  /** @param {import("./content.js").Content} content it has a clip at least */
  constructor(content) {
    this.content = content;
    this.player = new Player(content.clips[0], () => this.#draw());
    const refresh = () => this.player.refresh();
    const pane = (/** @type {string} */ id) => new Pane(find(id, HTMLElement), refresh);
    this.panes = { source: pane("source"), copied: pane("copied"), result: pane("result") };
    this.timeline = new Timeline(find("timeline", HTMLCanvasElement), (time) => this.#jump(time));
    if (!this.panes.result.renderer) {
      this.#stage.hidden = true;
      notify("This browser offers no WebGL 2, so the figures can't be drawn. The plots and the findings are below.");
    }
    this.#list.onchange = () => this.#choose();
    connect(this.player, this.#camera);
    this.#camera.listen(this.#stage, refresh);
    new ResizeObserver(refresh).observe(this.#stage);
    new ResizeObserver(refresh).observe(document.body);
    matchMedia("(prefers-color-scheme: dark)").onchange = refresh;
    this.show(content);
    // For the tests, and for the console.
    Object.assign(window, { surefoot: this.panes });
  }

  /**
   * Shows other clips, and stays on the one of the same title if there is one.
   * @param {import("./content.js").Content} content
   */
  show(content) {
    const { title } = this.player.clip;
    this.content = content;
    this.#list.replaceChildren(...content.clips.map((clip) => new Option(clip.title + (clip.report.concerns ? " · worth a look" : ""), clip.title)));
    this.#list.selectedIndex = Math.max(0, content.clips.findIndex((clip) => clip.title === title));
    this.#list.hidden = content.clips.length < 2;
    find("title", HTMLElement).hidden = !this.#list.hidden;
    find("failures", HTMLElement).hidden = content.failures.length === 0;
    find("failed", HTMLElement).replaceChildren(...content.failures.map((error) => make("li", error)));
    this.#choose();
  }

  #choose() {
    const clip = this.content.clips[this.#list.selectedIndex];
    Object.assign(this.player, { clip, time: 0 }).play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
    // A profile shows best from the side.
    this.#camera.yaw = clip.ground ? -1.35 : (clip.result.traces?.heading ?? 0) + 0.9;
    this.#camera.reach = reachOf(this.content, clip.result);
    // The others of its scene stand beside it, and may be taller.
    this.#camera.room = Math.max(1, ...clip.partners.map(({ result }) => 1.25 * Math.max(1, result.size / clip.result.size)));
    this.#focusTime = 0;
    for (const id of ["cleanup", "comparing"]) find(id, HTMLElement).hidden = !clip.before;
    showFacts(this.content, clip, (time, compares) => {
      for (const id of compares ? ["after", "compare", "marks"] : []) find(id, HTMLInputElement).checked = true;
      this.#jump(time);
      this.#focusTime = this.player.time;
      this.#stage.scrollIntoView({ block: "nearest" });
    });
  }

  /** @param {number} time */
  #jump(time) {
    this.player.seek(time * this.player.clip.report.fps);
  }

  #draw() {
    const [{ content, panes }, { clip, time }, camera] = [this, this.player, this.#camera];
    if (find("scrub", HTMLElement).offsetParent === null) return;
    const shown = (isOn("before") && clip.before) || clip.result;
    if (isOn("follow")) this.#focusTime = time;
    camera.isOnFeet = isOn("close");
    const switches = { skeleton: isOn("skeleton"), trails: isOn("trails"), footprints: isOn("footprints"), centre: isOn("centre") };
    const setting = { content, ground: clip.ground, camera, marks: isOn("marks"), colours: theme() };
    const moment = { ...setting, time, focusTime: this.#focusTime, switches };
    showPlayhead(this.player);
    this.timeline.draw(clip, shown, moment);
    if (this.#stage.hidden) return;

    /** @type {[Pane, string, import("./content.js").Act | null][]} */
    const cast = [
      [panes.source, "Source", clip.source],
      [panes.copied, "Copied rotations", isOn("compare") ? clip.before : null],
      [panes.result, shown !== clip.result ? "Before clean-up" : clip.source || clip.before ? "Result" : "", shown],
    ];
    // Each pane's width depends on which of the others show.
    for (const [pane, , act] of cast) pane.element.hidden = !act;
    for (const [pane, role, act] of cast) {
      if (!act || pane.element.offsetParent === null) continue;
      pane.label(role, content.figures[act.figure].name);
      if (pane === panes.source) pane.play(act, act, moment);
      else pane.play(act, clip.result, moment, clip.partners.map(({ result, before }) => [act === clip.result ? result : (before ?? result), result]));
    }
  }
}
