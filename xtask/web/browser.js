// Headless Chromium, for the tests of the pages.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

const names = ["chromium", "chromium-browser", "google-chrome"];
const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((place) => names.map((name) => join(place, name)));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
  args: ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-quic"],
});
after(() => browser.close());

/**
 * Opens a page, which starts paused. It fails on an error, a dialog, or a request that `mayAsk` doesn't allow.
 * @param {string} address
 * @param {(page: import("playwright-core").Page) => Promise<void>} work
 * @param {import("playwright-core").BrowserContextOptions & { script?: () => void, mayAsk?: (address: string) => boolean }} [options]
 * @returns {Promise<void>}
 */
export async function visit(address, work, { script, mayAsk = (other) => other === address, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 900, height: 700 }, reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(120_000);
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith("blob:") || mayAsk(request.url()) || faults.push(request.url()));
  try {
    if (script) await page.addInitScript(script);
    await page.goto(address);
    await work(page);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

/**
 * @param {import("playwright-core").Page} page
 * @returns {Promise<unknown>} once what was asked for has been drawn
 */
export function drawn(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}
