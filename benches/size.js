// Prints the gzipped size of what a browser fetches for the first result, and fails if it has outgrown its limit.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { launchOptions, serveSite } from "../tests/browser/site.js";

const LIMIT_KB = 785;
/** The page fetches these in the background. They are held back here, so a result that needed them would never come. */
const LATER = /\/(split_|chunk_)\w+\.wasm$/;

const site = await serveSite();
const browser = await chromium.launch(launchOptions);
const context = await browser.newContext();
/** Every worker asks for the same scripts, and gets them from the cache. */
const files = new Set();
await context.route("**", async (route) => {
  const path = route.request().url().split(/[?#]/)[0];
  if (LATER.test(path)) return;
  files.add(path.slice(site.url.length) || "index.html");
  await route.continue();
});
const page = await context.newPage();
await page.goto(site.url);
await page.waitForSelector("body[data-status=done] .answer canvas");
await browser.close();
site.close();

let totalKb = 0;
console.log("| File | Gzipped |\n|---|--:|");
for (const file of files) {
  const kb = gzipSync(readFileSync(`dist/${file}`), { level: 9 }).length / 1000;
  console.log(`| ${file.split("/").pop()} | ${kb.toFixed(1)} kB |`);
  totalKb += kb;
}
console.log(`| Total | ${totalKb.toFixed(0)} kB |`);
if (totalKb > LIMIT_KB) {
  console.error(`The first download is over its limit of ${LIMIT_KB} kB. Move rarely used code behind page/later.rs.`);
  process.exitCode = 1;
}
