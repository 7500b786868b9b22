// All work with files. It runs off the page's thread, and `helper.js` calls it.

import { heightAt } from "../../viewer/web/ground.js";
import { allOpened, asJson, newEngine, opened, withEngine } from "../npm/engine.js";
import { bake, moves, retarget, together, useWasm } from "../npm/index.js";

/**
 * @typedef {import("../npm/index.js").About} About
 * @typedef {import("../npm/index.js").RetargetOptions} Options
 * @typedef {{ motions: About[], character: About, options: Options, partners?: About[] }} Cast
 *   With `partners` the motions are one scene, and all but the first go on those.
 * @typedef {{ motion: number, name: string }} Origin a clip's motion, and its own name in that file
 */

/** @type {InstanceType<import("../npm/engine.js").Engine["Puppet"]> | undefined} */
let puppet;

/**
 * @param {import("../npm/engine.js").Engine} engine
 * @param {Cast} cast
 * @returns {Promise<{ showing: InstanceType<import("../npm/engine.js").Engine["Showing"]>, origins: Origin[] }>}
 */
async function gathered(engine, { motions, character, options, partners }) {
  const showing = new engine.Showing(await opened(engine, character, "character"), asJson(options));
  if (partners) {
    const names = showing.add_together(await allOpened(engine, motions), await allOpened(engine, partners));
    return { showing, origins: names.map((name, index) => ({ motion: Math.min(index, motions.length - 1), name })) };
  }
  /** @type {Origin[]} */
  const origins = [];
  for (const [motion, input] of motions.entries()) {
    postMessage({ progress: { done: motion, count: motions.length, name: input.name } });
    origins.push(...showing.add(await opened(engine, input, "motion")).map((name) => ({ motion, name })));
  }
  return { showing, origins };
}

export const jobs = {
  /** @type {(base64: string) => Promise<void>} */
  async start(base64) {
    const packed = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
    useWasm(await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  },

  /** @type {(file: About) => Promise<{ hasSkin: boolean, moves: boolean }>} */
  look: (file) =>
    withEngine(async (engine) => {
      const { skeleton, clips } = JSON.parse(engine.inspect(await opened(engine, file, "file")));
      return { hasSkin: skeleton?.vertices > 0, moves: clips.some((/** @type {{ frames: number }} */ clip) => clip.frames > 2) };
    }),

  /** @type {(cast: Cast) => Promise<{ content: string, origins: Origin[] }>} */
  show: (cast) =>
    withEngine(async (engine) => {
      const { showing, origins } = await gathered(engine, cast);
      return { content: showing.content(), origins };
    }),

  /** @type {(cast: Cast, format: string) => Promise<{ blob: Blob, notes: string[] }>} */
  async write(cast, format) {
    const { motions, character, options, partners } = cast;
    if (format === "html") return withEngine(async (engine) => ({ blob: new Blob([(await gathered(engine, cast)).showing.page()]), notes: [] }));
    if (partners) {
      const asked = { ...options, format: /** @type {Options["format"]} */ (format), oneFile: true };
      const [{ bytes, report }] = await together(motions, [character, ...partners], asked);
      return { blob: new Blob([bytes]), notes: report.notes };
    }
    const { bytes, report } = await (format === "moves"
      ? moves(motions.map((motion) => ({ ...motion, ...options })))
      : format === "muscle" || format === "anim"
        ? bake(motions[0], { ...options, format })
        : retarget(motions, character, { ...options, format: /** @type {Options["format"]} */ (format) }));
    return { blob: new Blob([bytes]), notes: report.notes };
  },

  /** @type {(file: About) => Promise<{ bones: string[], joints: string[], found: import("../npm/index.js").Bone[], refusal: string }>} */
  rig: (file) =>
    withEngine(async (engine) => {
      const input = await opened(engine, file, "file");
      const choices = { bones: engine.bones(), joints: engine.joints(input) };
      try {
        return { ...choices, found: JSON.parse(engine.rig(input)).tree, refusal: "" };
      } catch (error) {
        return { ...choices, found: [], refusal: error instanceof Error ? error.message : "" };
      }
    }),

  /** @type {(character: About, set: About, walk: About) => Promise<{ content: string, size: number, lacks: string[], switches: string[] }>} */
  async stage(character, set, walk) {
    const engine = await newEngine();
    puppet = new engine.Puppet(await opened(engine, character, "character"), true);
    puppet.addSteering("move", await opened(engine, set, "moves"), "{}");
    puppet.play("move");
    // The viewer takes a figure only with a clip.
    const { showing } = await gathered(engine, { motions: [walk], character, options: { feet: "off", end: 0 } });
    const lacks = puppet.states() ? [] : JSON.parse(engine.inspect(await opened(engine, set, "moves"))).moves.lacks;
    return { content: showing.content(), size: puppet.size(), lacks, switches: puppet.switches() };
  },

  /** @type {(seconds: number, velocity: number[], stairs: number[][], pressed: string[]) => Promise<{ matrices: Float32Array, place: Float32Array, states: string }>} */
  async tick(seconds, [x, z], stairs, pressed) {
    if (!puppet) throw new Error("no character is on the stage");
    for (const name of pressed) puppet.press(name);
    puppet.steer(x, z, undefined);
    puppet.update(seconds, { under: (_x, _y, along) => [heightAt(stairs, along)] });
    return { matrices: puppet.matrices(), place: puppet.place(), states: puppet.states() };
  },
};

// One job at a time, in the order in which they came.
let queue = Promise.resolve();
addEventListener("message", ({ data: { job, values } }) => {
  const run = async () => postMessage({ result: await Reflect.apply(Reflect.get(jobs, job), jobs, values) });
  queue = queue.then(run).catch((error) => postMessage({ error: error instanceof Error ? error.message : String(error) }));
});
