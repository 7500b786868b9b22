// The npm package, installed outside the checkout beside real three.js and three-vrm. `cargo xtask web --test` runs it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { Group, Vector3 } from "three";
import { FBXLoader } from "three/examples/jsm/loaders/FBXLoader.js";
import { visit } from "./browser.js";
import { load, open } from "./readers.js";
import { apartMm, command } from "./results.js";

const [built, program, plainVrm] = process.argv.slice(2);
const [tools, outside] = [resolve("xtask/web/node_modules"), mkdtempSync(join(tmpdir(), "surefoot-"))];
after(() => rmSync(outside, { recursive: true }));
writeFileSync(join(outside, "package.json"), '{ "type": "module" }');
execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", join(built, readdirSync(built).find((name) => name.endsWith(".tgz")))], { cwd: outside, shell: process.platform === "win32" });
for (const name of ["three", "@types", "@pixiv"]) symlinkSync(join(tools, name), join(outside, "node_modules", name), "junction");
writeFileSync(join(outside, "both.js"), 'export * from "surefoot"; export * from "surefoot/three";');
const { Animator, bake, moves, retarget, retargetClip, rig } = await import(pathToFileURL(join(outside, "both.js")));

const reference = (name) => resolve("tests/reference", name);
const file = (path) => ({ name: basename(path), bytes: readFileSync(path) });
const [walk, stout] = [file(reference("walk.bvh")), file(reference("stout.glb"))];
const shared = (...names) => names.map((name) => resolve("../shared/data/characters", name)).filter(existsSync);
const scratch = (name, bytes) => {
  if (bytes) writeFileSync(join(outside, name), bytes);
  return join(outside, name);
};

/** The command's result, opened. */
function expected(motion, character, ...options) {
  const result = scratch(`expected${extname(character) === ".vrm" ? ".vrm" : ".glb"}`);
  command(program, "retarget", motion, "--to", character, "-o", result, ...options);
  return open(result, basename(motion, extname(motion)));
}

test("every format gives the command's joints, within 2 mm", async (context) => {
  const converted = ["fbx", "glb", "gltf", "vrma", "muscle", "anim"].map((ending) => {
    command(program, ["muscle", "anim"].includes(ending) ? "bake" : "convert", reference("turn.bvh"), "-o", scratch(`turn.${ending}`));
    return scratch(`turn.${ending}`);
  });
  const points = readdirSync("tests/fuzz/seeds").filter((name) => /\.(npy|npz|trc)$/.test(name)).map((name) => resolve("tests/fuzz/seeds", name));
  const characters = [resolve("tests/golden/stout_by_blender.fbx"), resolve("tests/golden/stout_by_gltfpack.glb"), plainVrm, ...shared("maya_ascii.fbx", "knight.glb")];
  const pairs = [...[...converted, ...points, reference("push_up.bvh"), reference("clap.bvh")].map((motion) => [motion, reference("stout.glb")]), ...characters.map((character) => [reference("walk.bvh"), character])];
  let worst = 0;
  for (const [motion, character] of pairs) {
    const { bytes, report } = await retarget(file(motion), file(character));
    const apart = apartMm(await open(scratch("own.glb", bytes), report.clips[0].name), await expected(motion, character));
    assert.ok(apart < 2, `${motion} on ${character}: ${apart} mm`);
    worst = Math.max(worst, apart);
  }
  context.diagnostic(`${pairs.length} pairs, ${worst.toFixed(4)} mm at worst`);
});

test("options are the command's, and bare bytes of any kind will do", async () => {
  const options = { feet: "lock", rootMotion: "in-place", start: 0.2, fps: 24, mirror: true };
  const { bytes, report } = await retarget(new Blob([walk.bytes]), new Uint8Array(stout.bytes).buffer, options);
  const theirs = await expected(reference("walk.bvh"), reference("stout.glb"), ..."--feet lock --root-motion in-place --start 0.2 --fps 24 --mirror".split(" "));
  assert.ok(apartMm(await open(scratch("own.glb", bytes), "motion"), theirs) < 2);
  assert.ok(report.clips[0].speed_m_s > 0.5);
  for (const [format, start] of [["fbx", "Kaydara"], ["bvh", "HIERARCHY"], ["vrma", "glTF"], ["gltf", "{"]]) {
    assert.ok(Buffer.from((await retarget(walk, stout, { format })).bytes).toString("latin1").startsWith(start), format);
  }
  assert.equal((await rig({ ...stout, rig: '[bones]\nNeck = ""' })).bones.Neck, undefined);
});

test("an error has the command's words, and the module still works", async () => {
  const fbx = readFileSync("tests/golden/stout_by_blender.fbx");
  for (const [name, bytes] of [["cut.bvh", walk.bytes.subarray(0, 900)], ["cut.fbx", fbx.subarray(0, 5000)], ["page.glb", Buffer.from("<html>")]]) {
    const words = command(program, "retarget", scratch(name, bytes), "--to", reference("stout.glb"), "-o", scratch("no.glb"));
    await assert.rejects(retarget({ name, bytes }, stout), (error) => error instanceof Error && error.message.startsWith(name) && words.includes(error.message));
  }
  for (const [options, words] of [[{ feet: "glued" }, /"clean", "lock"/], [{ feat: "off" }, /feat/], [{ start: NaN }, /start/], [{ stretch: -1 }, /stretch/]]) {
    await assert.rejects(retarget(walk, stout, options), words);
  }
  await assert.rejects(retarget("walk.bvh", stout), /expected a Uint8Array/);
  assert.ok((await retarget(walk, stout)).report.clips[0].feet.after.slide_cm_s < 0.2);
});

/** A character as an application has it, with its joints by their names in the file. */
async function model(path) {
  const { scene, parser, userData } = await load(path);
  const joints = new Map((await parser.getDependencies("node")).map((node, index) => [parser.json.nodes[index].name, node]));
  return { root: scene, joints, vrm: userData.vrm, settle: () => userData.vrm?.humanoid.update() };
}

test("a clip for a SkinnedMesh or a VRM has the command's joints, wherever the model stands", async (context) => {
  for (const path of [reference("stout.glb"), resolve("tests/golden/stout_by_gltfpack.glb"), plainVrm, ...shared("cesium_man.glb", "unreal_male.glb", "robot_vrm1.vrm", "loops_vrm0.vrm")]) {
    const own = await model(path);
    own.root.position.set(3, 1, -2);
    own.root.rotation.y = 1;
    const clip = await retargetClip(walk, own.vrm ?? own.root.getObjectByProperty("isSkinnedMesh", true));
    own.root.position.set(0, 0, 0);
    own.root.rotation.y = 0;
    const bones = Object.values((await rig(file(path))).bones).filter((name) => own.joints.has(name));
    const apart = apartMm({ ...own, clip }, await expected(reference("walk.bvh"), path, "--stretch", own.vrm ? "0" : "5"), bones);
    context.diagnostic(`${basename(path)}: ${apart.toFixed(4)} mm`);
    assert.ok(bones.length > 14 && apart < 2, `${path}: ${apart} mm`);
  }
});

test("a model from FBXLoader, whose meshes share their bones, has the command's joints", async () => {
  const path = resolve("tests/golden/stout_by_blender.fbx");
  const model = new FBXLoader().parse(new Uint8Array(readFileSync(path)).buffer, "");
  model.scale.setScalar(0.01);
  const [clip, theirs] = [await retargetClip(walk, model), await expected(reference("walk.bvh"), path)];
  const bones = Object.values((await rig(file(path))).bones);
  const joints = new Map(bones.map((name) => [name, model.getObjectByName(name)]));
  assert.ok(apartMm({ root: model, joints, clip, settle() {} }, theirs, bones) < 2);
});

test("an animator steers a model up stairs with its feet planted, in any unit", async () => {
  const inCentimetres = async () => ({ root: new FBXLoader().parse(new Uint8Array(readFileSync("tests/golden/stout_by_blender.fbx")).buffer, ""), settle() {} });
  for (const [own, unit] of [[await model(reference("stout.glb")), 1], [await model(plainVrm), 1], [await inCentimetres(), 100], ...(await Promise.all(shared("loops_vrm0.vrm").map(model))).map((vrm) => [vrm, 1])]) {
    new Group().add(own.root);
    const animator = await Animator.of(own.vrm ?? own.root);
    await animator.addSteering("move", readFileSync(reference("mannequin.moves")));
    animator.play("move");
    animator.ground = ({ x }) => 0.08 * unit * Math.min(4, Math.max(0, Math.floor(x / unit / 0.5)));
    animator.steer({ x: 0.8 * unit, z: 0 });
    const toes = own.root.getObjectByName("LeftToes") ?? own.root.getObjectByName("mixamorigLeftToeBase");
    let [landed, steps] = [null, 0];
    for (let tick = 0; tick < 360; tick++) {
      const step = animator.update(1 / 60).find(({ name }) => name === "LeftFootstep");
      own.settle();
      if (step) [landed, steps] = [{ tick, position: step.position }, steps + 1];
      if (landed?.tick === tick - 10) assert.ok(toes.getWorldPosition(new Vector3()).distanceTo(landed.position) < 0.05 * unit, `at ${tick}`);
    }
    assert.ok(steps > 3 && own.root.position.x > 3.5 * unit && Math.abs(own.root.position.y / unit - 0.32) < 0.01, own.root.position.toArray().join());
    assert.ok(Math.abs(animator.heading - Math.PI / 2) < 0.1);
    animator.dispose();
  }
});

test("an animator plays a graph, and reloads it as it runs", async () => {
  const own = await model(reference("stout.glb"));
  const animator = await Animator.of(own.root);
  await animator.playGraph(readFileSync("tests/golden/v1_hero.graph"));
  animator.set("attack", true);
  animator.set("target", { x: 0, y: 1, z: 5 });
  const hits = () => Array.from({ length: 20 }, () => animator.update(1 / 60)).flat().filter(({ name }) => name === "hit").length;
  assert.equal(hits(), 0);
  const text = "state.attack = { clip = 'attack', events = [{ name = 'hit', at = 0.5 }] }";
  await animator.playGraph({ name: "hero.toml", bytes: new Blob([text]), linked: { "attack.bvh": readFileSync("crates/surefoot/assets/attack.bvh") } });
  assert.deepEqual([hits(), animator.states], [1, "attack"]);
  assert.throws(() => animator.set("attack", true), /no parameter/);
});

test("an animator layers and blends, and goes on after an error", async () => {
  const [own, run] = [await model(reference("stout.glb")), file(reference("run.bvh"))];
  const animator = await Animator.of(own.root);
  await animator.addBlend("gaits", [(await bake(walk)).bytes, run]);
  await animator.addClip("wave", file(reference("wave.bvh")), { layer: 1, mask: ["upper-body"], loop: true });
  await assert.rejects(animator.addSteering("move", walk), /walk.bvh: /);
  await assert.rejects(animator.addClip("x", walk, { mask: ["tail"] }), /"upper-body"/);
  assert.throws(() => animator.play("dance"), /dance/);
  animator.ground = () => assert.fail("no ground");
  assert.throws(() => animator.update(0.1), /no ground/);
  animator.ground = null;
  for (const name of ["gaits", "wave"]) animator.play(name);
  animator.setSpeed("gaits", 1.2);
  for (let tick = 0; tick < 180; tick++) animator.update(1 / 60);
  assert.ok(Math.abs(own.root.position.z - 3.6) < 0.4 && own.joints.get("RightHand").getWorldPosition(new Vector3()).y > 1.1, `${own.root.position.z}`);
  assert.equal((await moves([walk, run])).report.moves.clips, 2);
});

test("the manual's code passes the types, and runs", () => {
  const blocks = readFileSync("docs/guides/web.md", "utf8").split("```js\n").slice(1).map((block) => block.split("```")[0]);
  command(program, "demo", "-o", join(outside, "demo"));
  const scripts = blocks.map((code, index) => scratch(`manual${index}.js`, code));
  const typed = blocks.map((code, index) => scratch(`typed${index}.ts`, code));
  const checks = "--noEmit --strict --skipLibCheck --module nodenext --target es2023".split(" ");
  execFileSync("node", [join(tools, "typescript/bin/tsc"), ...checks, ...typed], { cwd: outside, stdio: "inherit" });
  for (const script of scripts) execFileSync("node", [script], { cwd: join(outside, "demo") });
  assert.equal(scripts.length, 2);
});

test("it runs in a browser with no bundler, and says what to do where one has moved it", async () => {
  let isMoved = true;
  const server = createServer(({ url }, response) => {
    response.setHeader("Content-Type", url.endsWith(".js") ? "text/javascript" : "text/html");
    response.end(url === "/" || (isMoved && url.endsWith(".wasm")) ? '<link rel="icon" href="data:,">' : readFileSync(url.startsWith("/node_modules/") ? join(outside, url) : reference(basename(url))));
  });
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  const address = `http://127.0.0.1:${server.address().port}/`;
  const slide = async () => {
    const [motion, character] = await Promise.all(["walk.bvh", "stout.glb"].map(async (name) => (await fetch(name)).blob()));
    return (await (await import("/node_modules/surefoot/index.js")).retarget(motion, character)).report.clips[0].feet.after.slide_cm_s;
  };
  const work = async (page) => {
    await assert.rejects(page.evaluate(slide), /useWasm/);
    isMoved = false;
    assert.ok((await page.evaluate(slide)) < 0.2);
  };
  await visit(address, work, { mayAsk: (other) => other.startsWith(address) }).finally(() => server.close());
});
