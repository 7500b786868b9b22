// The viewer in headless Chromium. `cargo xtask pages` writes what it opens.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { drawn, visit } from "./browser.js";

const folder = process.argv[2];
const address = pathToFileURL(join(folder, "page.html")).href;
const expected = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };

const frame = async (page) => drawn(page).then(async () => Number(await page.inputValue("#scrub")));
const picture = (page, id = "#result") => drawn(page).then(() => page.locator(id).screenshot());

function inPage(name, work, options) {
  const started = async (page) => {
    await page.waitForFunction(() => window.surefoot || !document.getElementById("notice").hidden);
    await drawn(page);
    await work(page);
  };
  test(name, () => visit(address, started, options));
}

/** How many pixels of a picture are near to a colour. */
async function pixelsOf(page, id, colour) {
  const count = async ([base64, wanted]) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    return data.filter((_, n) => n % 4 === 0 && wanted.every((part, channel) => Math.abs(data[n + channel] - part) < 40)).length;
  };
  return page.evaluate(count, [(await picture(page, id)).toString("base64"), colour]);
}
const marked = (page, id = "#result") => pixelsOf(page, id, [230, 25, 45]);

inPage("scrubbing changes both pictures, and scrubbing back restores them", async (page) => {
  // Only the skins and the floor are left.
  for (const key of "tp") await page.keyboard.press(key);
  for (const id of ["#source", "#result"]) {
    const first = await picture(page, id);
    await page.fill("#scrub", "30");
    assert.ok(!first.equals(await picture(page, id)));
    await page.fill("#scrub", "0");
    assert.ok(first.equals(await picture(page, id)));
  }
});

inPage("the joints that are drawn are the library's, within half a millimetre", async (page) => {
  await page.fill("#scrub", String(expected.frame));
  for (const [pane, version] of [["source", "source"], ["result", "result"], ["copied", "before"], ["result", "before"]]) {
    if (pane === "result" && version === "before") await page.click("text=Before clean-up");
    await drawn(page);
    const joints = await page.evaluate((name) => window.surefoot[name].joints, pane);
    assert.equal(joints.length, expected[version].length);
    const apart = joints.map((joint, n) => Math.hypot(...joint.map((part, axis) => part - expected[version][n][axis])));
    assert.ok(Math.max(...apart) < 5e-4, `${version}: ${Math.max(...apart)} m`);
  }
  assert.notDeepEqual(expected.before, expected.result);
});

inPage("names stay text", async (page) => {
  assert.ok((await page.textContent("#bones")).includes(expected.markup));
  assert.equal(await page.title(), "<!--<script>&amp; · Surefoot");
  assert.equal(await page.locator("img").count(), 0);
});

inPage("the keys step, play and slow down", async (page) => {
  for (const key of ["ArrowRight", "Shift+ArrowRight", "ArrowLeft", "[", "["]) await page.keyboard.press(key);
  assert.deepEqual([await frame(page), await page.inputValue("#speed")], [10, "0.25"]);
  await page.keyboard.press("Space");
  await page.waitForFunction(() => document.getElementById("scrub").value !== "10");
  await page.keyboard.press("Home");
  assert.deepEqual([await frame(page), await page.textContent("#play")], [0, "Play"]);
});

inPage("each switch, the orbit and the zoom change the picture", async (page) => {
  await page.fill("#scrub", "40");
  const drag = async () => {
    await page.mouse.move(300, 200);
    await page.mouse.down();
    await page.mouse.move(360, 220);
    await page.mouse.up();
  };
  let last = await picture(page);
  for (const change of [..."stpcbj+g", "Shift+L", "0", "v", drag, () => page.mouse.wheel(0, 200)]) {
    await (typeof change === "string" ? page.keyboard.press(change) : change());
    const next = await picture(page);
    assert.ok(!next.equals(last), String(change));
    last = next;
  }
});

inPage("a click on the worst slide, a warning or the timeline jumps there", async (page) => {
  await page.click("#feet button >> nth=0");
  assert.deepEqual([await frame(page), await page.isChecked("#after"), await page.isVisible("#copied")], [expected.worstFrame, true, true]);
  await page.selectOption("#clips", { index: 2 });
  await page.click("#losses button >> nth=0");
  assert.deepEqual([await frame(page), expected.lossFrame], [17, 17]);
  await page.click("#timeline");
  assert.ok(Math.abs((await frame(page)) - 31) < 3);
});

inPage(
  "every clip of the list fits a phone in the dark",
  async (page) => {
    for (const name of ["run", "walk (walk.bvh)", "slim", "push_up", "walk (walk.bvh)_2", "stairs", "painted"]) {
      await page.keyboard.press(".");
      await drawn(page);
      assert.equal(await page.title(), `${name} · Surefoot`);
      assert.ok(await page.evaluate(() => ["html", "#clock"].map((own) => document.querySelector(own)).every((own) => own.scrollWidth <= own.clientWidth)));
    }
  },
  { ...PHONE, colorScheme: "dark" },
);

inPage(
  "without WebGL it says so, and the plots still work",
  async (page) => {
    assert.match(await page.textContent("#notice"), /no WebGL/);
    const first = await picture(page, "#timeline");
    await page.fill("#scrub", "30");
    assert.ok(!first.equals(await picture(page, "#timeline")));
  },
  {
    script: () => {
      const real = HTMLCanvasElement.prototype.getContext;
      HTMLCanvasElement.prototype.getContext = function (kind) {
        return kind === "2d" ? real.call(this, kind) : null;
      };
    },
  },
);

inPage("copied rotations are marked where they slide, sink and go into the body, and the result is not", async (page) => {
  await page.fill("#scrub", "70");
  assert.deepEqual([(await marked(page, "#copied")) > 30, await marked(page)], [true, 0]);
  await page.selectOption("#clips", "push_up");
  await page.fill("#scrub", "25");
  const [copied, result] = [await marked(page, "#copied"), await marked(page)];
  assert.ok(copied > 30 && result < copied / 10, `${copied} and ${result}`);
  assert.ok((await page.locator("#timeline").boundingBox()).height > 220, "the hands have no row");
  await page.evaluate(() => document.activeElement.blur());
  await page.keyboard.press("m");
  assert.equal(await marked(page, "#copied"), 0);
});

inPage("it says what failed and what it can't know, and names no folder", async (page) => {
  assert.equal(await page.textContent("#failed"), "torn.bvh: is empty");
  await page.selectOption("#clips", "run");
  assert.match(await page.textContent("#losses"), /can't be known/);
  assert.ok(!readFileSync(new URL(address), "utf8").includes(expected.folder));
});

inPage("a take stands on its ground, and an opaque skin shows in its vertex colours", async (page) => {
  await page.selectOption("#clips", "stairs");
  await page.keyboard.press("End");
  await drawn(page);
  assert.ok(await page.evaluate(() => Math.max(...window.surefoot.result.joints.map((joint) => joint[1])) > 1.5));
  assert.ok((await marked(page)) < 30);
  await page.selectOption("#clips", "painted");
  assert.ok((await pixelsOf(page, "#result", [0, 220, 0])) > 500);
});

inPage("each key does one thing", async (page) => {
  await page.evaluate(() => dispatchEvent(new KeyboardEvent("keydown", { key: "[", ctrlKey: true, altKey: true, modifierAltGraph: true })));
  assert.equal(await page.inputValue("#speed"), "0.5");
  await page.fill("#scrub", "20");
  await page.focus("#speed");
  for (const key of ["Tab", "ArrowLeft"]) await page.keyboard.press(key);
  assert.deepEqual([await frame(page), await page.isChecked("#before")], [20, true]);
  await page.focus("#clips");
  await page.keyboard.press("s");
  assert.deepEqual([await page.inputValue("#clips"), await page.isChecked("#skeleton")], ["slim", false]);
});

inPage("a letter keeps its use after the list was clicked", async (page) => {
  await page.click("#length");
  await page.focus("#clips");
  await page.keyboard.press("s");
  assert.deepEqual([await page.inputValue("#clips"), await page.isChecked("#skeleton")], ["<!--<script>&amp;", true]);
});

inPage("a button and a double tap bring back a figure that was panned away", async (page) => {
  const first = await picture(page);
  for (const bringBack of [() => page.click("#recentre"), () => page.dblclick("#result")]) {
    await page.keyboard.press("Shift+L");
    assert.ok(!first.equals(await picture(page)));
    await bringBack();
    assert.ok(first.equals(await picture(page)));
  }
});

inPage("a drag that is held at the end of the timeline goes on through a long clip", async (page) => {
  await page.selectOption("#clips", "stairs");
  await page.locator("#timeline").scrollIntoViewIfNeeded();
  const { x, y, width } = await page.locator("#timeline").boundingBox();
  await page.mouse.move(x + 200, y + 50);
  await page.mouse.down();
  await page.mouse.move(x + width - 2, y + 50);
  await page.waitForFunction(() => document.getElementById("scrub").valueAsNumber > 14 * 30);
});

inPage(
  "a scroll that starts on the timeline leaves the frame, and a tap sets it",
  async (page) => {
    await page.evaluate(() => document.getElementById("timeline").scrollIntoView({ block: "center" }));
    const [{ y }, top, touch] = [await page.locator("#timeline").boundingBox(), await page.evaluate(() => scrollY), await page.context().newCDPSession(page)];
    for (const up of [0, 30, 60, 90]) await touch.send("Input.dispatchTouchEvent", { type: up ? "touchMove" : "touchStart", touchPoints: [{ x: 200, y: y + 150 - up }] });
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await page.waitForFunction((before) => scrollY > before, top);
    assert.equal(await frame(page), 0);
    await page.tap("#timeline");
    assert.ok((await frame(page)) > 0);
  },
  PHONE,
);

inPage(
  "with forced colours the switches show their state, and after Back the speed box is true",
  async (page) => {
    assert.equal(await page.locator("#follow").evaluate((own) => getComputedStyle(own).opacity), "1");
    await page.selectOption("#speed", "0.1");
    await page.goto("about:blank");
    await page.goBack();
    await page.waitForFunction(() => window.surefoot);
    assert.equal(await page.inputValue("#speed"), "1");
  },
  { forcedColors: "active" },
);
