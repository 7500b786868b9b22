// The viewer in headless Chromium. `cargo xtask pages` writes what it opens.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = process.argv[2];
const address = pathToFileURL(join(folder, "page.html")).href;
const expected = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
const onPath = process.env.PATH.split(delimiter).flatMap((place) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(place, name)));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
  args: ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-quic"],
});
after(() => browser.close());

const drawn = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
const frame = async (page) => drawn(page).then(async () => Number(await page.inputValue("#scrub")));
const picture = (page, id = "#result") => drawn(page).then(() => page.locator(id).screenshot());

/** Every test also fails on an error, a dialog or a request. The page starts paused. */
function inPage(name, work, { script, ...options } = {}) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 900, height: 700 }, reducedMotion: "reduce", ...options });
    const faults = [];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.url() !== address && faults.push(request.url()));
    if (script) await page.addInitScript(script);
    await page.goto(address);
    await page.waitForFunction(() => window.surefoot || !document.getElementById("notice").hidden);
    await drawn(page);
    try {
      await work(page);
    } finally {
      assert.deepEqual(faults, []);
      await page.close();
    }
  });
}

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
  for (const [pane, version] of [["source", "source"], ["result", "result"], ["result", "before"]]) {
    if (version === "before") await page.click("text=Before clean-up");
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
  for (const change of [..."stpcbj+", drag, () => page.mouse.wheel(0, 200)]) {
    await (typeof change === "string" ? page.keyboard.press(change) : change());
    const next = await picture(page);
    assert.ok(!next.equals(last), String(change));
    last = next;
  }
});

inPage("a click on the worst slide, a warning or the timeline jumps there", async (page) => {
  await page.click("#feet button >> nth=0");
  assert.deepEqual([await frame(page), await page.isChecked("#before")], [expected.worstFrame, true]);
  await page.selectOption("#clips", { index: 2 });
  await page.click("#losses button >> nth=0");
  assert.deepEqual([await frame(page), expected.lossFrame], [17, 17]);
  await page.click("#timeline");
  assert.ok(Math.abs((await frame(page)) - 31) < 3);
});

inPage(
  "every clip of the list fits a phone in the dark",
  async (page) => {
    for (const name of ["run", "walk", "slim"]) {
      await page.keyboard.press(".");
      await drawn(page);
      assert.equal(await page.title(), `${name} · Surefoot`);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    }
  },
  { viewport: { width: 360, height: 740 }, colorScheme: "dark" },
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
