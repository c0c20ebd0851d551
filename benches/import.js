// Imports a 50 MB and a 500 MB access log on the command line and in the page, and prints a Markdown table.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions, serveSite, tepid } from "../tests/browser/site.js";

const AGENT = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";

/**
 * About five requests a second, a little out of order.
 * @param {string} path
 * @param {number} megabytes
 */
function writeLog(path, megabytes) {
  let index = 0;
  const line = () => {
    const [, day, month, year, time] = new Date(1.93e12 + 200 * index + ((index++ * 7919) % 3001))
      .toUTCString()
      .split(" ");
    const request = `"GET /articles/${index % 9973} HTTP/1.1" 200 ${index % 50021}`;
    return `192.0.2.${index % 250} - - [${day}/${month}/${year}:${time} +0000] ${request} "https://example.org/" "${AGENT}" 0.${100 + (index % 800)}\n`;
  };
  do appendFileSync(path, Array.from({ length: 4000 }, line).join(""));
  while (statSync(path).size < megabytes * 1e6);
}

/**
 * The peak resident memory of the page's process, workers included, and that less the browser's mapped code. Linux only.
 * @param {import("@playwright/test").Browser} browser
 */
async function peakMegabytes(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const pages = processInfo.filter(({ type }) => type === "renderer");
  const peaks = pages.map(({ id }) => {
    const status = readFileSync(`/proc/${id}/status`, "utf8");
    const [resident, code] = [/VmHWM:\s*(\d+)/, /RssFile:\s*(\d+)/].map(
      (key) => Number(status.match(key)?.[1]) * 0.001024,
    );
    return { resident, own: resident - code };
  });
  return peaks.sort((a, b) => b.resident - a.resident)[0];
}

/**
 * Runs in the page. Gives a function that waits for the next paint, and tells the longest gap between the ticks of a
 * timer, in milliseconds. No task took longer; the browser itself reports only those over 50 ms.
 */
function watchTasks() {
  let [longest, latest] = [0, performance.now()];
  setInterval(() => {
    longest = Math.max(longest, performance.now() - latest);
    latest = performance.now();
  }, 10);
  return () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(longest), 20)));
}

/**
 * The best of three, in seconds.
 * @param {() => Promise<number> | number} measure Milliseconds.
 */
async function best(measure) {
  return Math.min(await measure(), await measure(), await measure()) / 1000;
}

const folder = mkdtempSync(join(tmpdir(), "tepid-"));
const site = await serveSite();
console.log(`${cpus()[0].model}, ${cpus().length} cores; the best time of 3 runs, and the worst memory and task\n`);
console.log(
  "| Log | Requests | Command line | Page | Page's speed | Page's own memory | With the browser's code | Longest task |",
);
console.log("|---|--:|--:|--:|--:|--:|--:|--:|");
try {
  for (const megabytes of [50, 500]) {
    const path = join(folder, `${megabytes}.log`);
    writeLog(path, megabytes);
    const { requests } = JSON.parse(tepid(["import", path, "--json"]));
    const native = await best(() => {
      const start = performance.now();
      execFileSync("target/release/tepid", ["import", path]);
      return performance.now() - start;
    });
    const worst = { own: 0, resident: 0, task: 0 };
    const inPage = await best(async () => {
      const browser = await chromium.launch(launchOptions);
      const page = await browser.newPage();
      await page.goto(site.url);
      await page.waitForSelector("body[data-status=done]");
      await page.getByRole("button", { name: "Import", exact: true }).click();
      const longestTask = await page.evaluateHandle(watchTasks);
      const start = performance.now();
      await page.getByLabel("Files to import").setInputFiles(path);
      await page.waitForFunction(() => document.querySelector("dialog .preview"), null, {
        timeout: 120_000,
        polling: 20,
      });
      const taken = performance.now() - start;
      const { resident, own } = await peakMegabytes(browser);
      worst.task = Math.max(worst.task, await longestTask.evaluate((read) => read()));
      worst.own = Math.max(worst.own, own);
      worst.resident = Math.max(worst.resident, resident);
      await browser.close();
      return taken;
    });
    const times = [native, inPage].map((seconds) => `${seconds.toFixed(2)} s`);
    const cells = [
      `${megabytes} MB`,
      requests.toLocaleString("en"),
      ...times,
      `${((100 * native) / inPage).toFixed(0)}%`,
      ...[worst.own, worst.resident].map((size) => `${size.toFixed(0)} MB`),
      `${worst.task.toFixed(0)} ms`,
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
} finally {
  rmSync(folder, { recursive: true });
  site.close();
}
