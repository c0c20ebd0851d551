import { readFileSync } from "node:fs";
import { expect, test } from "./fixtures.js";

const QUIET = "{duration: 30d, traffic: [{name: users, shape: poisson, rate: 1/m}], platform: {kind: lambda}}";

test("a long run asks first, shows progress, keeps the last result and can be cancelled", async ({
  playground,
  page,
}) => {
  await playground.open(QUIET);
  const figures = await playground.figures();
  await playground.type("traffic.users.rate", "2000/s");
  await expect(page.getByRole("alert")).toContainText("may take");
  await playground.click("Run it", "running");
  await expect.poll(() => page.getByRole("progressbar").evaluate((bar) => bar.value)).toBeGreaterThan(0);
  expect(await playground.figures()).toEqual(figures);
  await playground.click("Cancel");
  await expect(page.getByRole("alert")).toContainText("cancelled");
  await playground.click("Run again", "running");
  await playground.type("traffic.users.rate", "2/m");
  await playground.expectToMatchCommandLine();
});

test("8.6 million requests run in under 64 MB and match the command line", async ({ playground, page }) => {
  await playground.open(readFileSync("benches/workloads/busy-lambda.yaml", "utf8"));
  const bytes = Number(await page.locator("body").getAttribute("data-worker-bytes"));
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(64e6);
  await playground.expectToMatchCommandLine();
});
