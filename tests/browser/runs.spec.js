import { readFileSync } from "node:fs";
import { expect, tepid, test } from "./fixtures.js";

const QUIET = "{duration: 30d, traffic: [{name: users, shape: poisson, rate: 1/m}], platform: {kind: lambda}}";

test("a long run that cannot be sampled asks first, shows progress, keeps the last result and can be cancelled", async ({
  playground,
  page,
}) => {
  await playground.open(QUIET.replace("platform:", "app: {leak: 1KiB}, platform:"));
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

test("a heavy month gets an estimate, which is refined, and then the offer of an exact run", async ({
  playground,
  page,
}) => {
  const heavy = QUIET.replace("1/m", "300/s");
  await playground.open(heavy, "estimate");
  await expect(page.locator(".verdict")).toContainText("Estimated from samples");
  await expect(page.getByRole("columnheader", { name: "Give or take" })).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("The exact run is about 778 million requests", {
    timeout: 60_000,
  });
  await playground.click("Run it exactly", "estimate");
  await expect.poll(() => page.getByRole("progressbar").evaluate((bar) => bar.value)).toBeGreaterThan(0);
  await playground.click("Cancel", "estimate");
  await expect(page.getByRole("button", { name: "Run it exactly" })).toBeVisible();
  await playground.type("traffic.users.rate", "2/m");
  await playground.expectToMatchCommandLine();
});

test("the exact run follows an estimate by itself where it is short", async ({ playground, page }) => {
  await page.goto(playground.url + tepid(["link", "-"], QUIET.replace("1/m", "10/s")));
  await page.waitForSelector("body[data-status=estimate]");
  await page.waitForSelector("body[data-status=done]");
  await playground.expectToMatchCommandLine();
});

test("8.6 million requests run in under 64 MB and match the command line", async ({ playground, page }) => {
  await playground.open(readFileSync("benches/workloads/busy-lambda.yaml", "utf8"));
  const bytes = Number(await page.locator("body").getAttribute("data-worker-bytes"));
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(64e6);
  await playground.expectToMatchCommandLine();
});
