// Joins the parts of the page.

import { Content } from "../../viewer/web/content.js";
import { isOn } from "../../viewer/web/controls.js";
import { find, make } from "../../viewer/web/dom.js";
import { Viewer } from "../../viewer/web/viewer.js";
import { Bones } from "./bones.js";
import { Files } from "./files.js";
import { Cancelled, Helper } from "./helper.js";
import { SAMPLES } from "./samples.js";
import { save, stemOf } from "./saving.js";
import { complain, say, showBusy, showProgress } from "./status.js";
import { Steering } from "./steering.js";

const SAMPLE_FILES = [SAMPLES.walk.file, SAMPLES.mannequin.file];
const HOLD_ONE_CLIP = ["vrma", "bvh", "muscle", "anim"];

const helper = Object.assign(new Helper(), { onProgress: showProgress });
const files = new Files(refresh);
const [bones, steering, form] = [new Bones(files), new Steering(), find("options", HTMLFormElement)];
/** @type {Viewer | undefined} */
let viewer;
/**
 * What the viewer shows, and so what a download must hold.
 * @type {{ cast: import("./worker.js").Cast, origins: import("./worker.js").Origin[] } | null}
 */
let shown = null;
let jobsBegun = 0;

/**
 * Runs a job in place of any that is running.
 * @param {() => Promise<string>} job it gives what there is to say once it is done
 * @returns {Promise<void>}
 */
async function busyWith(job) {
  const own = ++jobsBegun;
  helper.cancel();
  complain(null);
  showBusy(true);
  say("Working");
  find("download", HTMLButtonElement).disabled = true;
  const outcome = await job().catch((/** @type {Error} */ error) => error);
  if (own !== jobsBegun) return;
  showBusy(false);
  say(outcome instanceof Cancelled ? "Cancelled." : outcome instanceof Error ? "" : outcome);
  if (outcome instanceof Error) complain(outcome);
  find("again", HTMLElement).hidden = !(outcome instanceof Cancelled) || shown !== null;
  find("download", HTMLButtonElement).disabled = shown === null;
  showView();
}

/** @returns {import("./worker.js").Options} */
function chosenOptions() {
  const fields = [...new FormData(form)].filter(([, value]) => value !== "");
  return Object.fromEntries(fields.map(([name, value]) => [name, value === "on" || (isNaN(Number(value)) ? value : Number(value))]));
}

/** Works everything out again. A motion or a character that is missing is taken from the samples. */
function refresh() {
  shown = null;
  steering.stop();
  find("written", HTMLElement).replaceChildren();
  busyWith(async () => {
    const { walk, mannequin } = SAMPLES;
    await files.sort(helper);
    find("tools", HTMLElement).hidden = files.entries.length === 0;
    if (files.entries.length === 0) return "";
    const [own, character] = [files.with("motion").reverse(), files.with("character")[0] ?? mannequin];
    const motions = own.length > 0 ? own : [walk];
    bones.offer([character, ...motions]);
    const cast = { motions: motions.map((motion) => files.input(motion)), character: files.input(character), options: chosenOptions() };
    const [job, { content: json, origins }] = [jobsBegun, await helper.call("show", cast)];
    const content = await Content.load(json);
    if (job !== jobsBegun) return "";
    if (content.clips.length === 0) throw new Error(content.failures.join("\n"));
    shown = { cast, origins };
    if (viewer) viewer.show(content);
    else viewer = new Viewer(content);
    const what = own.length === 0 ? "The sample walk" : origins.length === 1 ? "One clip" : `${origins.length} clips`;
    return `${what} on ${character === mannequin ? "the sample character" : character.file.name}.`;
  });
}

function showView() {
  find("watch", HTMLElement).hidden = !shown || isOn("steering");
  find("steer", HTMLElement).hidden = !shown || !isOn("steering");
  viewer?.player.refresh();
  if (!shown || !isOn("steering")) return steering.stop();
  steering.run(shown.cast.character, files.input(files.with("moves")[0] ?? SAMPLES.set), files.input(SAMPLES.walk)).catch(complain);
}

/** @returns {Promise<string>} */
async function download() {
  if (!shown || !viewer) return "";
  const [{ cast, origins }, format] = [shown, find("format", HTMLSelectElement).value];
  const clip = origins[viewer.clipIndex];
  const hasSiblings = origins.filter(({ motion }) => motion === clip.motion).length > 1;
  const motions = HOLD_ONE_CLIP.includes(format)
    ? [{ ...cast.motions[clip.motion], animation: hasSiblings ? clip.name : undefined }]
    : cast.motions.filter((_, index) => format === "html" || origins.some(({ motion }) => motion === index));
  const { blob, notes } = await helper.call("write", { ...cast, motions }, format);
  const name = `${stemOf(cast.character.name ?? "")}_${HOLD_ONE_CLIP.includes(format) || origins.length === 1 ? clip.name : "clips"}.${format}`;
  save(blob, name);
  find("written", HTMLElement).replaceChildren(...notes.map((note) => make("li", note)));
  return `Saved ${name}.`;
}

/** @param {Iterable<File>} dropped */
function take(dropped) {
  files.add([...dropped], SAMPLE_FILES);
  refresh();
}

const picker = find("picker", HTMLInputElement);
find("pick", HTMLElement).onclick = () => picker.click();
picker.onchange = () => {
  take(picker.files ?? []);
  picker.value = "";
};
find("samples", HTMLElement).onclick = () => take(SAMPLE_FILES);
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
  });
}
addEventListener("drop", ({ dataTransfer }) => dataTransfer?.files.length && take(dataTransfer.files));
form.onchange = refresh;
form.addEventListener("submit", (event) => event.preventDefault());
find("cancel", HTMLElement).onclick = () => helper.cancel();
find("again", HTMLElement).onclick = refresh;
find("download", HTMLElement).onclick = () => busyWith(download);
find("watching", HTMLElement).onchange = showView;
find("steering", HTMLElement).onchange = () => {
  showView();
  find("course", HTMLElement).focus();
};
