// Sets the answer for each heavy scenario beside its exact run, to see whether the margins hold.
import { readFileSync } from "node:fs";
import { tepid } from "../tests/browser/site.js";
import { close, printHead, printRow } from "./harness.js";

/** @param {number} share */
function percent(share) {
  return `${(share * 100).toFixed(2)}%`;
}

try {
  printHead("Scenario", "Requests", "Exact bill", "Its margin", "Difference", "Margin", "Holds", "Played");
  for (const [, name, settings] of readFileSync("benches/heavy.yaml", "utf8").matchAll(/^([\w-]+): {(.*)$/gm)) {
    /** @param {...string} flags */
    const run = (...flags) => JSON.parse(tepid(["run", "-", "--json", ...flags], `{free_tier: false, ${settings}`));
    const [exact, sampled] = [run("--exact").options[0], run().options[0]];
    const [cost, answer] = [exact, sampled].map(({ bill }) => bill.monthly ?? bill.span);
    const holds = Math.abs(answer - cost) <= exact.bill.margin + sampled.bill.margin;
    const [exactMargin, margin] = [exact, sampled].map(({ bill }) => `±${percent(bill.margin / cost)}`);
    const [size, played] = [`${(exact.runs.played / 1e6).toFixed(0)} M`, sampled.runs.played / exact.runs.played];
    const judged = [percent(answer / cost - 1), margin, holds ? "yes" : "no", percent(played)];
    printRow(name, size, `$${cost.toFixed(2)}`, exactMargin, ...judged);
  }
} finally {
  await close();
}
