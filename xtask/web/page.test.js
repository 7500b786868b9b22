// The web page in headless Chromium, from dropping files to the download. `cargo xtask web --test` runs it.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { drawn, visit } from "./browser.js";
import { open } from "./readers.js";
import { apartMm, command } from "./results.js";

const [built, program] = process.argv.slice(2);
const [onDisk, scratch] = [pathToFileURL(join(built, "index.html")).href, mkdtempSync(join(tmpdir(), "surefoot-"))];
after(() => rmSync(scratch, { recursive: true }));
const MARKUP = "<img src=x onerror=alert(1)>";
const [WALK, RUN, STOUT, FBX] = ["reference/walk.bvh", "reference/run.bvh", "reference/stout.glb", "golden/stout_by_blender.fbx"].map((name) => join("tests", name));

/** Each file is a path, or a name with its content. */
async function drop(page, ...files) {
  const packed = files.map((file) => (Array.isArray(file) ? file : [basename(file), readFileSync(file)])).map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]);
  await page.evaluate((all) => {
    const dataTransfer = new DataTransfer();
    for (const [name, base64] of all) dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, packed);
}

/** What the page says once it is done. */
async function finished(page) {
  await page.waitForSelector("#cancel", { state: "hidden" });
  await drawn(page);
  return (await page.textContent("#status")) + (await page.textContent("#error"));
}

async function saved(page, button = "#download") {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  const path = join(scratch, download.suggestedFilename());
  await download.saveAs(path);
  await finished(page);
  return path;
}

test("dropped files give the command's result, with the options that are chosen", () =>
  visit(onDisk, async (page) => {
    await drop(page, RUN, FBX, WALK);
    assert.equal(await finished(page), "2 clips on stout_by_blender.fbx.");
    assert.match(await page.textContent("#feet"), /Usual slide/);
    await page.check("[name=mirror]");
    await page.fill("[name=fps]", "24");
    await page.keyboard.press("Enter");
    await finished(page);
    const result = await saved(page);
    command(program, "retarget", RUN, WALK, "--to", FBX, "--mirror", "--fps", "24", "-o", join(scratch, "expected.glb"));
    for (const clip of ["run", "walk"]) assert.ok(apartMm(await open(result, clip), await open(join(scratch, "expected.glb"), clip)) < 2);

    await page.selectOption("#clips", "walk");
    for (const format of ["fbx", "gltf", "moves", "vrma", "bvh", "muscle", "anim"]) {
      await page.selectOption("#format", format);
      const path = await saved(page);
      assert.equal(JSON.parse(command(program, "inspect", path, "--json")).bytes, readFileSync(path).length, format);
      assert.ok(path.endsWith(`_${["fbx", "gltf", "moves"].includes(format) ? "clips" : "walk"}.${format}`), path);
    }
    await page.selectOption("#format", "html");
    await visit(pathToFileURL(await saved(page)).href, (report) => report.waitForFunction(() => document.title === "run · Surefoot"));
    assert.ok(await page.locator("#vrm").isDisabled());
  }));

test("a graph that is dropped with its clips is steered, and its triggers are on the number keys", () =>
  visit(onDisk, async (page) => {
    const clips = ["idle", "walk", "run", "jump", "roll", "attack", "aim"].map((name) => `crates/surefoot/assets/${name}.bvh`);
    await drop(page, "crates/surefoot/assets/hero.toml", STOUT, ...clips);
    await finished(page);
    await page.click("text=Steer it");
    await page.waitForSelector("#lacks:has-text('State: move')");
    await page.locator("#course").focus();
    await page.keyboard.press("2");
    await page.waitForSelector("#lacks:has-text('when roll')");
  }));

/** A file that the command makes. */
function made(name, ...words) {
  command(program, ...words, "-o", join(scratch, name));
  return join(scratch, name);
}

const clipsOf = (path) => JSON.parse(command(program, "inspect", path, "--json")).clips;

test("roles are worked out again at each drop, in any order", () =>
  visit(onDisk, async (page) => {
    const library = made("library.glb", "retarget", WALK, RUN, "--to", "tests/reference/slim.glb");
    const dropped = async (...drops) => {
      if (await page.isVisible("#clear")) await page.click("#clear");
      for (const files of drops) await drop(page, ...[files].flat()).then(() => finished(page));
      return [await finished(page), await page.locator("#files em:visible").count()];
    };
    assert.deepEqual(await dropped(library), ["2 clips on library.glb.", 0]);
    for (const order of [[library, STOUT], [STOUT, library], [[library, STOUT]]]) assert.deepEqual(await dropped(...order), ["2 clips on stout.glb.", 0]);
    assert.deepEqual(await dropped([RUN, STOUT], library), ["One clip on library.glb.", 1]);
    assert.match(await saved(page).then(() => page.textContent("#written")), /"run".*clip-replaced/);
    assert.deepEqual(await dropped([RUN, STOUT], FBX), ["One clip on stout_by_blender.fbx.", 1]);

    const text = JSON.parse(readFileSync(made("text.gltf", "convert", STOUT), "utf8"));
    const buffer = Buffer.from(text.buffers[0].uri.split(",")[1], "base64");
    text.buffers[0].uri = "text.bin";
    await dropped(RUN);
    await drop(page, ["text.gltf", JSON.stringify(text)]).then(() => finished(page));
    await drop(page, ["text.bin", buffer]);
    assert.equal(await finished(page), "One clip on text.gltf.");
  }));

test("a download is of the clip that shows, as the options are, and of the file as it was dropped", () =>
  visit(onDisk, async (page) => {
    const copy = join(scratch, "copy.bvh");
    writeFileSync(copy, readFileSync(RUN));
    await page.setInputFiles("#picker", copy).then(() => finished(page));
    writeFileSync(copy, "saved again");
    await drop(page, made("twice.glb", "retarget", WALK, "tests/reference/jump.bvh", "--to", STOUT), STOUT, ["walk.bvh", readFileSync(RUN)]);
    await page.selectOption('[aria-label="What twice.glb is"]', "motion");
    assert.equal(await finished(page), "4 clips on stout.glb.");
    await page.selectOption("#format", "bvh");
    const lengths = new Set();
    for (const index of [0, 1, 2, 3]) {
      await page.selectOption("#clips", { index });
      const [{ frames }] = clipsOf(await saved(page));
      assert.equal(frames - 1, Number(await page.getAttribute("#scrub", "max")));
      lengths.add(frames);
    }
    assert.equal(lengths.size, 3);

    await page.selectOption("#clips", "jump");
    await page.click("#leave-out");
    assert.equal(await finished(page), "3 clips on stout.glb.");
    await page.selectOption("[name=rootMotion]", "in-place").then(() => finished(page));
    await page.fill("[name=end]", "0.5");
    for (const format of ["glb", "fbx", "gltf", "vrma", "bvh", "muscle", "anim"]) {
      if (format !== "glb") await page.selectOption("#format", format);
      else await page.evaluate(() => (document.getElementById("format").value = "glb"));
      const clips = clipsOf(await saved(page));
      assert.ok(clips.every(({ name, duration_s }) => name !== "jump" && Math.abs(duration_s - 0.5) < 0.02), format);
    }
    await page.selectOption("#format", "moves");
    assert.equal(await page.textContent("#not-applied"), "This format doesn't take: Travel, To.");
  }));

test("a note names the page's own controls", () =>
  visit(onDisk, async (page) => {
    await drop(page, WALK, FBX).then(() => finished(page));
    await page.selectOption("[name=rootMotion]", "root").then(() => finished(page));
    await saved(page);
    assert.match(await page.textContent("#written"), /“Travel: On the hips” adds none/);
  }));

test("a bad file gets its message, the page goes on, and names stay text", () =>
  visit(onDisk, async (page) => {
    await drop(page, [`${MARKUP}.bvh`, "HIERARCHY"]);
    assert.ok((await finished(page)).startsWith(`${MARKUP}.bvh: `));
    await page.setInputFiles("#picker", WALK);
    assert.equal(await finished(page), "One clip on the sample character.");
    assert.ok((await page.textContent("#failed")).startsWith(`${MARKUP}.bvh: `));
    assert.equal(await page.locator("img").count(), 0);
    assert.ok((await saved(page)).endsWith("stout_walk.glb"));
  }));

test("a long job leaves the page alive, and can be cancelled", () =>
  visit(onDisk, async (page) => {
    const [head, frames] = readFileSync("tests/reference/push_up.bvh", "utf8").split(/(?<=Frame Time.*\n)/);
    await drop(page, ["long.bvh", head.replace(/Frames: (\d+)/, (_, count) => `Frames: ${600 * count}`) + frames.repeat(600)], WALK);
    await page.waitForFunction(() => document.getElementById("status").textContent === "Working on long.bvh, 1 of 2");
    await page.click("#cancel");
    assert.equal(await finished(page), "Cancelled.");
    await page.click('[aria-label="Remove long.bvh"]');
    assert.equal(await finished(page), "One clip on the sample character.");
  }));

test("a doubtful bone is corrected, and its rig file works in the command", () =>
  visit(onDisk, async (page) => {
    await drop(page, ["odd.bvh", readFileSync(WALK, "utf8").replace("JOINT Neck", "JOINT Tail").replace("JOINT LeftHand", "JOINT LeftKnee")], STOUT);
    await finished(page);
    await page.click("#correcting");
    await page.selectOption("#rigged", "odd.bvh");
    await page.waitForSelector("#rig-bones tr:nth-child(2) >> text=doubtful");
    await page.selectOption("#joint-LeftHand", "LeftKnee");
    await page.waitForSelector("#rig-bones >> text=given");
    await page.selectOption("#joint-LeftToes", "");
    await finished(page);
    assert.match(await page.textContent("#bones"), /Left toesnone/);
    const rigFile = await saved(page, "#save-rig");
    assert.match(command(program, "rig", WALK, "--source-rig", rigFile), /LeftKnee/);
    assert.match(readFileSync(rigFile, "utf8"), /LeftHand = "LeftKnee"\nLeftToes = ""/);
    await drop(page, ["mended.toml", readFileSync(rigFile)]);
    await finished(page);
    await page.waitForSelector("#rig-status >> text=mended.toml corrects it");
  }));

test("from a static host and on a phone, the samples are steered up the stairs by keys and by touch", async () => {
  const server = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(readFileSync(new URL(onDisk))));
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  const steer = async (page) => {
    for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await page.waitForSelector("#watch");
    assert.equal(await finished(page), "One clip on stout.glb.");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    const isInView = (id) => document.getElementById(id).getBoundingClientRect().top >= 0 && document.getElementById(id).getBoundingClientRect().bottom <= innerHeight + 1;
    for (const id of ["stage", "key"]) await page.waitForFunction(isInView, id);
    await page.click("text=Steer it");
    await page.waitForFunction(() => window.steered.joints.length > 0);
    const until = (axis, least) => page.waitForFunction(([along, bound]) => Math.max(...window.steered.joints.map((joint) => joint[along])) > bound, [axis, least]);
    const top = await page.evaluate(() => Math.max(...window.steered.joints.map((joint) => joint[1])));
    await page.keyboard.down("ArrowRight");
    await until(1, top + 0.25);
    await page.keyboard.up("ArrowRight");

    assert.match(await page.textContent("#lacks"), /^$|^This set lacks: /);
    await page.locator("#course").scrollIntoViewIfNeeded();
    const [box, touch] = [await page.locator("#course").boundingBox(), await page.context().newCDPSession(page)];
    for (const [type, up] of [["touchStart", 0], ["touchMove", 60]]) {
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: box.x + 100, y: box.y + 100 - up }] });
    }
    await until(0, 1.5);
  };
  await visit(`http://127.0.0.1:${server.address().port}/`, steer, { viewport: { width: 360, height: 740 }, hasTouch: true }).finally(() => server.close());
});

test("two who touch show in one scene, and download as one file", () =>
  visit(onDisk, async (page) => {
    const [host, guest, slim] = ["host.bvh", "guest.bvh", "slim.glb"].map((name) => `crates/surefoot/assets/${name}`);
    await drop(page, host, guest, slim, STOUT);
    await finished(page);
    await page.check("#together");
    assert.equal(await finished(page), "2 characters together.");
    const expected = join(scratch, "scene.glb");
    command(program, "retarget", host, guest, "--together", "--to", slim, "--to", STOUT, "-o", expected);
    assert.ok(apartMm(await open(await saved(page), "scene"), await open(expected, "scene")) < 2);
  }));
