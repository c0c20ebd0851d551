// Prints the tables of docs/performance.md: those named as arguments, or else all.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { tepid } from "../tests/browser/site.js";
import {
  browser,
  close,
  middle,
  openPage,
  printHead,
  printRow,
  REPEATS,
  repeat,
  requestsIn,
  spelledRate,
  timeEdit,
  timeInPage,
} from "./harness.js";
import { OTHER_PLATFORMS, PAIRS, STUDIED } from "./scenarios.js";

const HAS_BASELINE = ["busy-lambda", "sparse-lambda"];
const SLIDER_STEPS = 21;
const EXACT = { exact: true };
const HEAVY_MONTH = "duration: 30d, traffic: [{shape: daily, rate: 1000/s}]";

/** @param {string} folder */
function scenariosIn(folder) {
  return readdirSync(folder).map((file) => [file.replace(".yaml", ""), readFileSync(`${folder}/${file}`, "utf8")]);
}

/** @param {number} ms */
function spelledTask(ms) {
  return ms ? `${ms.toFixed(0)} ms` : "under 50 ms";
}

async function workloads() {
  printHead("Workload", "Requests", "SimPy", "Command line", "Page", "Page ÷ SimPy", "Worker memory");
  for (const [name, scenario] of scenariosIn("benches/workloads")) {
    const requests = requestsIn(scenario, "--exact");
    const native = await repeat(() => {
      const start = performance.now();
      return (requestsIn(scenario, "--exact") / (performance.now() - start)) * 1000;
    });
    const { ms, memory } = await timeInPage(scenario, EXACT);
    const inPage = (requests / ms) * 1000;
    const simpy = () => JSON.parse(execFileSync("python3", ["benches/simpy_baseline.py", name]).toString());
    const baseline = HAS_BASELINE.includes(name) ? middle(await repeat(() => simpy().requests_per_s)) : undefined;
    const rates = [baseline, middle(native), inPage].map((rate) => (rate ? spelledRate(rate) : "–"));
    const ratio = baseline ? `${(inPage / baseline).toFixed(0)}×` : "–";
    printRow(name, requests.toLocaleString("en"), ...rates, ratio, memory);
  }
}

async function platforms() {
  printHead("Platform", "Page");
  for (const [name, scenario] of OTHER_PLATFORMS) {
    printRow(name, spelledRate((requestsIn(scenario, "--exact") / (await timeInPage(scenario, EXACT)).ms) * 1000));
  }
}

async function scaling() {
  printHead("Large against small", "Small", "Large", "Large ÷ small", "Worker memory");
  for (const [name, ...scenarios] of PAIRS) {
    const [small, large] = [await timeInPage(scenarios[0], EXACT), await timeInPage(scenarios[1], EXACT)];
    const times = [small, large].map(({ ms }) => `${ms.toFixed(0)} ms`);
    printRow(name, ...times, (large.ms / small.ms).toFixed(1), `${small.memory}, ${large.memory}`);
  }
}

async function slider() {
  printHead("Slider on the opening scenario", "Median", "Slowest");
  const page = await openPage();
  const steps = [];
  for (let position = 0; position < SLIDER_STEPS; position++) {
    steps.push(await page.evaluate(timeEdit, { slider: "Start-up time slider", position }));
  }
  await page.close();
  const stages = /** @type {const} */ ([
    ["First figures", "figuresMs"],
    ["Their charts", "firstMs"],
    ["Settled", "ms"],
  ]);
  for (const [name, key] of stages) {
    const times = steps.map((step) => step[key]);
    printRow(name, `${middle(times).toFixed(0)} ms`, `${Math.max(...times).toFixed(0)} ms`);
  }
  printRow("Longest task", "", spelledTask(Math.max(...steps.map((step) => step.longestTaskMs))));
}

/** @param {{ms: number, longestTaskMs: number}[]} timings */
function spelledTimings(timings) {
  const longest = Math.max(...timings.map((timing) => timing.longestTaskMs));
  return [...timings.map(({ ms }) => `${ms.toFixed(0)} ms`), spelledTask(longest)];
}

async function gallery() {
  printHead("Example", "Requests played", "First figures", "Settled", "Longest task");
  /** @type {string[][]} */
  const heavy = ["lambda", "cloud-run"].map((kind) => [
    `1,000/s on ${kind}`,
    `{${HEAVY_MONTH}, platform: {kind: ${kind}}}`,
  ]);
  for (const [name, written] of [...scenariosIn("www/scenarios"), ...heavy]) {
    // The page has the opening scenario's result already, but not for a layer of another name.
    const scenario = name === "resident-or-cron" ? written.replace("name: users", "name: people") : written;
    const timing = await timeInPage(scenario);
    printRow(
      name,
      requestsIn(scenario).toLocaleString("en"),
      `${timing.firstMs.toFixed(0)} ms`,
      ...spelledTimings([timing]),
    );
  }
}

/** The buttons to click, and the command that does the same. */
const ACTIONS = [
  { name: "Zoom to a cold start", clicks: ["Find a cold start"] },
  { name: "Savings", clicks: ["Savings"], command: ["why", "-"] },
  { name: "Sweep", clicks: ["Explore a knob"], command: ["sweep", "-", "traffic.users.rate"] },
  { name: "Search", clicks: ["Find the best setup", "Search"], command: ["optimize", "-"] },
  { name: "How sure", clicks: ["How sure"], command: ["sure", "-"] },
];

async function actions() {
  printHead("Action", "Page", "Ten times the traffic", "Longest task", "Command line", "Ten times the traffic");
  const sizes = [STUDIED, STUDIED.replace(/rate: \d+/, "$&0")];
  for (const { name, clicks, command } of ACTIONS) {
    const inPage = [await timeInPage(sizes[0], { clicks }), await timeInPage(sizes[1], { clicks })];
    const native = sizes.map((scenario) => {
      const start = performance.now();
      return command && tepid(command, scenario) ? `${(performance.now() - start).toFixed(0)} ms` : "–";
    });
    printRow(name, ...spelledTimings(inPage), ...native);
  }
}

async function workers() {
  printHead("Search on", "One worker", "Two workers", "One ÷ two");
  const clicks = ["Find the best setup", "Search"];
  for (const zeros of ["", "00"]) {
    const scenario = STUDIED.replace(/rate: \d+/, `$&${zeros}`);
    const one = await timeInPage(scenario, { clicks, workers: 1 });
    const two = await timeInPage(scenario, { clicks, workers: 2 });
    printRow(
      `1${zeros} times the traffic`,
      `${one.ms.toFixed(0)} ms`,
      `${two.ms.toFixed(0)} ms`,
      (one.ms / two.ms).toFixed(2),
    );
  }
}

/** @type {Record<string, () => Promise<void>>} */
const TABLES = { workloads, platforms, scaling, slider, gallery, actions, workers };

try {
  console.log(`${cpus()[0].model}, ${cpus().length} cores, Chromium ${browser.version()}; medians of ${REPEATS}`);
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TABLES)) {
    if (!(name in TABLES)) throw new Error(`“${name}” is not one of ${Object.keys(TABLES).join(", ")}`);
    await TABLES[name]();
  }
} finally {
  await close();
}
