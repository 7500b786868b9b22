// Joins the parts of the page.

import { Content } from "../../viewer/web/content.js";
import { isOn } from "../../viewer/web/controls.js";
import { find, make } from "../../viewer/web/dom.js";
import { Viewer } from "../../viewer/web/viewer.js";
import { Bones } from "./bones.js";
import { Files } from "./files.js";
import { Cancelled, Helper } from "./helper.js";
import { chosenOptions, form, inPageWords, showWhatApplies } from "./options.js";
import { SAMPLES } from "./samples.js";
import { save, stemOf } from "./saving.js";
import { complain, say, showBusy, showProgress } from "./status.js";
import { Steering } from "./steering.js";

const SAMPLE_FILES = [SAMPLES.walk.file, SAMPLES.mannequin.file];
const HOLD_A_SCENE = ["glb", "gltf", "fbx", "html"];
const HOLD_ONE_CLIP = ["vrma", "bvh", "muscle", "anim"];

const helper = Object.assign(new Helper(), { onProgress: showProgress });
const files = new Files(refresh, SAMPLES.mannequin);
const [bones, steering, formats] = [new Bones(files), new Steering(), find("format", HTMLSelectElement)];
/** @type {Viewer | undefined} */
let viewer;
/**
 * What the viewer shows, and so what a download must hold.
 * @type {{ cast: import("./worker.js").Cast, entries: import("./roles.js").Entry[], origins: import("./worker.js").Origin[] } | null}
 */
let shown = null;
let jobsBegun = 0;
/** The last job that works out what shows. A download waits for it. */
let refreshing = Promise.resolve();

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
  const outcome = await job().catch((/** @type {Error} */ error) => error);
  if (own !== jobsBegun) return;
  showBusy(false);
  say(outcome instanceof Cancelled ? "Cancelled." : outcome instanceof Error ? "" : outcome);
  if (outcome instanceof Error) complain(outcome);
  find("again", HTMLElement).hidden = !(outcome instanceof Cancelled) || shown !== null;
  find("download", HTMLButtonElement).disabled = shown === null;
  find("leave-out", HTMLElement).hidden = (shown?.origins.length ?? 0) < 2 || isOn("together");
  showView();
}

/** Works everything out again. A motion or a character that is missing is taken from the samples. */
function refresh() {
  shown = null;
  steering.stop();
  showWhatApplies(formats.value);
  find("written", HTMLElement).replaceChildren();
  refreshing = busyWith(async () => {
    await files.sort(helper);
    find("tools", HTMLElement).hidden = files.entries.length === 0;
    if (files.entries.length === 0) return "";
    const [own, character] = [files.motions, files.character];
    const entries = (own.length > 0 ? own : [SAMPLES.walk]).filter((entry) => files.keptOf(entry).length > 0);
    bones.offer([...new Set([character, ...files.partners, ...entries])]);
    offerVrm(/\.vrm$/i.test(character.file.name));
    const cast = {
      motions: entries.flatMap((entry) => files.keptOf(entry)),
      character: files.input(character),
      options: chosenOptions("glb"),
      partners: isOn("together") ? files.partners.map((entry) => files.input(entry)) : undefined,
    };
    const [job, { content: json, origins }] = [jobsBegun, await helper.call("show", cast)];
    const content = await Content.load(json);
    if (job !== jobsBegun) return "";
    if (content.clips.length === 0) throw new Error(content.failures.join("\n"));
    for (const note of content.clips.flatMap((clip) => clip.notes)) note.text = inPageWords(note.text);
    for (const [index, entry] of entries.entries()) {
      if (entry.leftOut.size === 0 && !cast.partners) entry.clips = origins.filter(({ motion }) => motion === index).map(({ name }) => name);
    }
    shown = { cast, entries, origins };
    if (viewer) viewer.show(content);
    else viewer = new Viewer(content);
    if (cast.partners) return `${origins.length} characters together.`;
    const what = own.length === 0 ? "The sample walk" : origins.length === 1 ? "One clip" : `${origins.length} clips`;
    return `${what} on ${character === SAMPLES.mannequin ? "the sample character" : character.file.name}.`;
  });
}

/** @param {boolean} isOffered */
function offerVrm(isOffered) {
  const option = find("vrm", HTMLOptionElement);
  if (option.selected && !isOffered) formats.value = "glb";
  option.hidden = option.disabled = !isOffered;
}

function showView() {
  find("watch", HTMLElement).hidden = !shown || isOn("steering");
  find("steer", HTMLElement).hidden = !shown || !isOn("steering");
  viewer?.player.refresh();
  if (!shown || !isOn("steering")) return steering.stop();
  steering.run(shown.cast.character, files.input(files.with("moves").at(-1) ?? SAMPLES.set), files.input(SAMPLES.walk)).catch(complain);
}

/** @returns {Promise<string>} */
async function download() {
  if (!shown || !viewer) return "";
  const [{ cast, entries, origins }, format] = [shown, formats.value];
  if (cast.partners && !HOLD_A_SCENE.includes(format)) throw new Error("A scene is saved as GLB, glTF, FBX or a page.");
  const clip = origins[viewer.player.clip.index];
  const entry = entries[clip.motion];
  const motions = HOLD_ONE_CLIP.includes(format)
    ? [{ ...files.input(entry), animation: entry.clips.length > 1 ? clip.name : undefined }]
    : cast.motions.filter((_, index) => format === "html" || origins.some(({ motion }) => motion === index));
  const { blob, notes } = await helper.call("write", { ...cast, motions, options: chosenOptions(format) }, format);
  const name = `${stemOf(cast.character.name ?? "")}_${HOLD_ONE_CLIP.includes(format) || origins.length === 1 ? clip.name : "clips"}.${format}`;
  save(blob, name);
  find("written", HTMLElement).replaceChildren(...notes.map((note) => make("li", inPageWords(note))));
  return `Saved ${name}.`;
}

function leaveOut() {
  if (!shown || !viewer) return;
  const { motion, name } = shown.origins[viewer.player.clip.index];
  shown.entries[motion].leftOut.add(name);
  refresh();
}

/**
 * @param {Iterable<File>} dropped
 * @returns {Promise<void>}
 */
async function take(dropped) {
  showBusy(true);
  // A browser refuses a file that has been saved again since it was dropped.
  const read = async (/** @type {File} */ file) => (SAMPLE_FILES.includes(file) ? file : new File([await file.arrayBuffer()], file.name));
  const results = await Promise.allSettled([...dropped].map(read));
  files.add(results.flatMap((result) => (result.status === "fulfilled" ? [result.value] : [])), SAMPLE_FILES);
  refresh();
  await refreshing;
  if (results.some(({ status }) => status === "rejected")) complain(new Error("A folder can't be dropped. Drop the files that are in it."));
  // On a phone the pictures are under the files and the options.
  if (shown && innerWidth <= 640) find("key", HTMLElement).scrollIntoView({ block: "nearest" });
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
find("leave-out", HTMLElement).onclick = leaveOut;
formats.onchange = () => showWhatApplies(formats.value);
find("download", HTMLElement).onclick = async () => {
  await refreshing;
  if (shown) await busyWith(download);
};
find("watching", HTMLElement).onchange = showView;
find("steering", HTMLElement).onchange = () => {
  showView();
  find("course", HTMLElement).focus();
};
