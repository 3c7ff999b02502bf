import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { PAGE_URL } from "./app.js";
import { findBrowser } from "./find.js";
import { LARGE, scratch } from "./support.js";

// Playwright needs a patched Firefox. Puppeteer drives the one that users have.
test("Firefox analyses a sample and a large plan, from file://", async (t) => {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findBrowser("firefox"),
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.setViewport({ width: 1440, height: 900 });
  await page.goto(PAGE_URL);
  await page.locator(".cards button").click();
  await page.waitForSelector(".mark.churn");
  assert.equal(
    await page.$eval("[data-cause]", ({ dataset }) => dataset.cause),
    "unknown-widening",
  );

  const plan = join(await scratch(t), "plan.json");
  writeFileSync(plan, LARGE);
  await (await page.$('input[aria-label="Plan file"]')).uploadFile(plan);
  await page.waitForSelector(".verdict h2::-p-text(700 changes)");
});
