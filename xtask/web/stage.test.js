// The stage of `surefoot live`, in headless Chromium. The argument is the command.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { visit } from "./browser.js";

const [program, character] = process.argv.slice(2);

test("pads are pressed, two tracks are recorded, and the take plays", async (context) => {
  const cwd = mkdtempSync(join(tmpdir(), "stage-"));
  const live = spawn(program, ["live", "--listen", "0"], { cwd, stdio: ["ignore", "pipe", "inherit"] });
  context.after(() => [live.kill(), rmSync(cwd, { recursive: true })]);
  const lines = createInterface(live.stdout)[Symbol.asyncIterator]();
  await lines.next();
  const address = (await lines.next()).value.split(" ").at(-1);

  const perform = async (page) => {
    const pass = async (number, press) => {
      await page.click("#record");
      await page.waitForSelector("#record[aria-pressed=true]");
      await press();
      await page.click("#stop");
      await page.waitForSelector("#record[aria-pressed=false]");
      assert.equal(await page.locator("#tracks span").last().textContent(), `Pass ${number}`);
    };
    await pass(1, async () => {
      await page.getByRole("button", { name: "walk" }).click();
      await page.waitForFunction(() => window.surefoot.joints.some((joint) => joint[2] > 1));
    });
    await pass(2, async () => {
      await page.keyboard.down("5");
      await page.getByRole("button", { name: "aim", pressed: true }).waitFor();
      await page.keyboard.up("5");
      await page.getByLabel("weight").fill("0.4");
    });
  };
  await visit(address, perform, { mayAsk: (other) => other.startsWith(address) });
  live.kill("SIGINT");
  assert.deepEqual(await once(live, "exit"), [0, null]);

  const passes = readFileSync(join(cwd, "take.toml"), "utf8").split('name = "Pass ').slice(1);
  const pressed = passes.map((pass) => [...pass.matchAll(/pad = "(\w+)"[,\s]+value = ([\d.]+)/g)].map(([, pad, value]) => `${pad} ${value}`));
  assert.deepEqual(pressed, [["walk 1.0", "walk 0.0"], ["aim 1.0", "aim 0.0", "weight 0.4"]]);
  const report = JSON.parse(execFileSync(program, ["perform", "take.toml", "--to", character, "-o", "take.glb", "--json"], { cwd }));
  assert.ok(report.clips[0].footsteps.length >= 2);
});
