// What the benchmarks share: a browser on the built site, timing and tables.
import { chromium } from "@playwright/test";
import { launchOptions, serveSite, tepid } from "../tests/browser/site.js";

export const REPEATS = 3;

const site = await serveSite();
export const browser = await chromium.launch(launchOptions);

export async function close() {
  await browser.close();
  site.close();
}

/** @param {number[]} values */
export function middle(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/**
 * @template Result
 * @param {() => Promise<Result> | Result} measure
 * @returns {Promise<Result[]>}
 */
export async function repeat(measure) {
  const results = [];
  while (results.length < REPEATS) results.push(await measure());
  return results;
}

/**
 * A fresh page with its opening scenario drawn.
 * @param {number} [workers] By default, as many as it likes.
 */
export async function openPage(workers) {
  const page = await browser.newPage();
  if (workers) await page.addInitScript(`Object.defineProperty(navigator, "hardwareConcurrency", {value: ${workers}})`);
  await page.goto(site.url);
  await page.waitForSelector("body[data-status=done]");
  await page.waitForSelector(".stand-in", { state: "detached" });
  return page;
}

/**
 * Makes one edit, and times it until the first figures, their charts and the settled figures are drawn. Runs in the page.
 * @param {{fragment: string} | {click: string} | {slider: string, position: number}} edit
 * @returns {Promise<{figuresMs: number, firstMs: number, ms: number, longestTaskMs: number}>} Browsers report only tasks over 50 ms.
 */
export function timeEdit(edit) {
  return new Promise((resolve, reject) => {
    let [figuresMs, firstMs, longestTaskMs] = [0, 0, 0];
    new PerformanceObserver((tasks) => {
      longestTaskMs = Math.max(longestTaskMs, ...tasks.getEntries().map((task) => task.duration));
    }).observe({ type: "longtask" });
    const start = performance.now();
    let hasBegun = false;
    const status = new MutationObserver(() => {
      hasBegun ||= document.body.dataset.status !== "done";
      if (!hasBegun) return;
      if (document.body.dataset.status === "error") reject(new Error("the page shows an error"));
      if (document.querySelector(".provisional:not([hidden])")) figuresMs ||= performance.now() - start;
      if (document.body.dataset.status !== "running") firstMs ||= performance.now() - start;
      if (document.body.dataset.status !== "done") return;
      status.disconnect();
      const ms = performance.now() - start;
      // A task is reported only after it has ended.
      setTimeout(() => resolve({ figuresMs: figuresMs || firstMs, firstMs, ms, longestTaskMs }), 30);
    });
    status.observe(document.body, { attributeFilter: ["data-status", "hidden"], subtree: true });
    if ("fragment" in edit) {
      location.hash = edit.fragment;
    } else if ("click" in edit) {
      const buttons = [...document.querySelectorAll("button")];
      buttons.find((button) => button.textContent === edit.click)?.click();
    } else {
      const slider = /** @type {HTMLInputElement} */ (document.querySelector(`[aria-label="${edit.slider}"]`));
      slider.value = String(edit.position);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    }
  });
}

/**
 * From putting a scenario's link in the address bar of a fresh page until its result is drawn. With `clicks`, which name
 * buttons, it is the last of those that is timed.
 * @param {string} scenario YAML or JSON.
 * @param {{clicks?: string[], workers?: number, exact?: boolean}} options
 */
export async function timeInPage(scenario, { clicks = [], workers, exact = false } = {}) {
  const fragment = tepid(["link", "-"], scenario) + (exact ? "&exact=1" : "");
  const runs = await repeat(async () => {
    const page = await openPage(workers);
    let timing = await page.evaluate(timeEdit, { fragment });
    for (const click of clicks.slice(0, -1)) await page.getByText(click, { exact: true }).click();
    for (const click of clicks.slice(-1)) timing = await page.evaluate(timeEdit, { click });
    const bytes = Number(await page.getAttribute("body", "data-worker-bytes"));
    await page.close();
    return { ...timing, bytes };
  });
  return {
    firstMs: middle(runs.map((run) => run.firstMs)),
    ms: middle(runs.map((run) => run.ms)),
    longestTaskMs: middle(runs.map((run) => run.longestTaskMs)),
    memory: `${(middle(runs.map((run) => run.bytes)) / 1e6).toFixed(1)} MB`,
  };
}

/**
 * Those that are played, over all options.
 * @param {string} scenario YAML or JSON.
 * @param {...string} flags
 */
export function requestsIn(scenario, ...flags) {
  /** @type {{runs: {played: number}}[]} */
  const options = JSON.parse(tepid(["run", "-", "--json", ...flags], scenario)).options;
  return options.reduce((sum, option) => sum + option.runs.played, 0);
}

/** @param {...string} cells */
export function printRow(...cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

/**
 * Starts a Markdown table whose columns after the first are numbers.
 * @param {...string} titles
 */
export function printHead(...titles) {
  console.log();
  printRow(...titles);
  console.log(`|---|${"--:|".repeat(titles.length - 1)}`);
}

/** @param {number} perSecond */
export function spelledRate(perSecond) {
  return `${(perSecond / 1e6).toPrecision(3)} M/s`;
}
