import { readFileSync } from "node:fs";
import { expect, tepid, test } from "./fixtures.js";

const QUIET = "{duration: 30d, traffic: [{name: users, shape: poisson, rate: 1/m}], platform: {kind: lambda}}";

test("a long run asks first, shows progress, keeps the last result and can be cancelled", async ({
  playground,
  page,
}) => {
  await page.goto(`${playground.url}${tepid(["link", "-"], QUIET)}&exact=1`);
  await playground.settled();
  await playground.expectToMatchCommandLine();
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

test("a heavy month has a margin and pieced charts, and offers an exact run and the way back", async ({
  playground,
  page,
}) => {
  await playground.open(QUIET.replace("1/m", "300/s"));
  await playground.expectToMatchCommandLine();
  await expect(page.getByRole("columnheader", { name: "Give or take" })).toBeVisible();
  await playground.click("Run it exactly");
  await expect(page.getByRole("alert")).toContainText("about 778 million requests");
  expect(page.url()).toContain("&exact=1");
  await playground.click("Back to the long run");
  await playground.expectToMatchCommandLine();
});

test("first figures are marked and cannot be exported, and are followed by one set of settled ones", async ({
  playground,
  page,
}) => {
  await playground.open();
  await page.evaluate(() => {
    window.states = [];
    const note = () => {
      const isMarked = !document.querySelector(".provisional").hidden;
      const canExport = !document.querySelector("#file-menu button:last-child").disabled;
      window.states.push([document.body.dataset.status, isMarked, canExport].join());
    };
    new MutationObserver(note).observe(document.body, { attributeFilter: ["data-status"] });
  });
  await playground.type("app.startup", "5s");
  const states = await page.evaluate(() => [...new Set(window.states)]);
  expect(states).toEqual(["running,false,false", "estimate,true,false", "done,false,true"]);
  await playground.expectToMatchCommandLine();
});

test("another span or seed changes the charts and leaves the month alone", async ({ playground, page }) => {
  await playground.open();
  const [headline, pictures] = [await playground.verdict.textContent(), await playground.pictures()];
  await playground.type("duration", "3d");
  expect(await playground.pictures()).not.toEqual(pictures);
  await expect(playground.verdict).toHaveText(headline);
  await playground.showTab("How sure");
  await expect(page.locator(".study strong").first()).toHaveText(headline);
  await expect(playground.verdict).toHaveText(headline);
  expect(await playground.copied(() => playground.pick("Copy the answer as Markdown"))).toContain(
    headline.slice(0, 40),
  );
});

test("a sweep takes its ends, and its sentence names them", async ({ playground, page }) => {
  await playground.open(QUIET);
  await playground.showTab("Explore a knob");
  for (const [label, value] of [
    ["From", "3/h"],
    ["To", "6/h"],
  ]) {
    await page.locator(".study").getByLabel(label, { exact: true }).fill(value);
    await page.keyboard.press("Enter");
  }
  await expect(page.locator(".break-evens")).toContainText("from 3/h to 6/h");
});

test("8.6 million requests run in under 64 MB and match the command line", async ({ playground, page }) => {
  const link = tepid(["link", "-"], readFileSync("benches/workloads/busy-lambda.yaml", "utf8"));
  await page.goto(`${playground.url}${link}&exact=1`);
  await playground.settled();
  const bytes = Number(await page.locator("body").getAttribute("data-worker-bytes"));
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(64e6);
  await playground.expectToMatchCommandLine();
});
