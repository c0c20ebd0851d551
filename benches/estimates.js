// Sets the first estimate of each heavy scenario beside its exact bill, and times both on the heaviest in the page.
import { readFileSync } from "node:fs";
import { tepid } from "../tests/browser/site.js";
import { close, openPage, printHead, printRow, timeEdit } from "./harness.js";

const MONTH = "{duration: 30d, traffic: [{shape: daily, rate: 1000/s}], platform: {kind: lambda}}";

/** @param {number} share */
function percent(share) {
  return `${(share * 100).toFixed(2)}%`;
}

function accuracy() {
  printHead("Scenario", "Requests", "Exact bill", "Error", "Range", "Holds", "Played");
  for (const [, name, settings] of readFileSync("benches/heavy.yaml", "utf8").matchAll(/^([\w-]+): {(.*)$/gm)) {
    /** @param {...string} flags */
    const run = (...flags) => JSON.parse(tepid(["run", "-", "--json", ...flags], `{free_tier: false, ${settings}`));
    const [exact, sampled] = [run().options[0], run("--estimate").options[0]];
    const [cost, guess] = [exact, sampled].map(({ bill }) => bill.monthly ?? bill.span);
    const { low, high, played } = sampled.estimate ?? { low: cost, high: cost, played: 1 };
    const range = [`±${percent((high - low) / (high + low))}`, low <= cost && cost <= high ? "yes" : "no"];
    const size = `${(exact.requests.arrived / 1e6).toFixed(0)} M`;
    printRow(name, size, `$${cost.toFixed(2)}`, percent(guess / cost - 1), ...range, percent(played));
  }
}

async function headStart() {
  printHead("A month at 1,000 requests a second", "First estimate", "Exact run", "Exact ÷ estimate");
  const page = await openPage();
  const first = await page.evaluate(timeEdit, { fragment: tepid(["link", "-"], MONTH), until: "estimate" });
  await page.getByRole("button", { name: "Run it exactly" }).click();
  const start = performance.now();
  await page.waitForSelector("body[data-status=done]", { timeout: 0 });
  const times = [first.ms, performance.now() - start];
  printRow("Daily, on Lambda", ...times.map((ms) => `${(ms / 1000).toFixed(1)} s`), (times[1] / times[0]).toFixed(0));
}

try {
  if (process.argv[2] !== "accuracy") await headStart();
  if (process.argv[2] !== "time") accuracy();
} finally {
  await close();
}
