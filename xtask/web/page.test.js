// The web page in headless Chromium, from dropping files to the download. `cargo xtask web --test` runs it.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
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
    await page.selectOption("#format", "vrm");
    await page.click("#download");
    assert.match(await finished(page), /stout_by_blender.fbx: is no VRM/);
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
  }));

test("from a static host and on a phone, the samples are steered up the stairs by keys and by touch", async () => {
  const server = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(readFileSync(new URL(onDisk))));
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  const steer = async (page) => {
    for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await page.waitForSelector("#watch");
    assert.equal(await finished(page), "One clip on stout.glb.");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await page.click("text=Steer it");
    await page.waitForFunction(() => window.steered.joints.length > 0);
    const until = (axis, least) => page.waitForFunction(([along, bound]) => Math.max(...window.steered.joints.map((joint) => joint[along])) > bound, [axis, least]);
    const top = await page.evaluate(() => Math.max(...window.steered.joints.map((joint) => joint[1])));
    await page.keyboard.down("ArrowRight");
    await until(1, top + 0.25);
    await page.keyboard.up("ArrowRight");

    const [box, touch] = [await page.locator("#course").boundingBox(), await page.context().newCDPSession(page)];
    for (const [type, up] of [["touchStart", 0], ["touchMove", 60]]) {
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: box.x + 100, y: box.y + 100 - up }] });
    }
    await until(0, 1.5);
  };
  await visit(`http://127.0.0.1:${server.address().port}/`, steer, { viewport: { width: 360, height: 740 }, hasTouch: true }).finally(() => server.close());
});
