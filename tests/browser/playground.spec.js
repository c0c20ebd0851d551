import { readFileSync } from "node:fs";
import { expect, tepid, test } from "./fixtures.js";

test("opens on a computed example in which the choice matters", async ({ playground, page }) => {
  await playground.open();
  await expect(playground.verdict).toContainText("In this example");
  await expect(page.locator(".comparison .miss").first()).toBeVisible();
  expect(new Set((await playground.figures()).map(([cost]) => cost)).size).toBeGreaterThan(2);
  await playground.expectToMatchCommandLine();
});

test("traffic, a scheduler knob and the strategy change figures and charts, and survive a reload", async ({
  playground,
  page,
}) => {
  await playground.open();
  for (const [path, text] of [
    ["traffic.users.rate", "20/d"],
    ["platform.max_idle_instances", "1"],
    ["options.2.warm.cron.every", "40 min"],
  ]) {
    const [figures, pictures] = [await playground.figures(), await playground.pictures()];
    await playground.type(path, text);
    expect(await playground.figures(), path).not.toEqual(figures);
    expect(await playground.pictures(), path).not.toEqual(pictures);
    await playground.expectToMatchCommandLine();
  }
  const figures = await playground.figures();
  await page.reload();
  await playground.settled();
  expect(await playground.figures()).toEqual(figures);
  await expect(playground.knob("options.2.warm.cron.every")).toHaveValue("40 min");
});

test("a slider redraws while it is still being dragged", async ({ playground, page }) => {
  await playground.open();
  const box = await page.getByLabel("Start-up time slider").boundingBox();
  const seen = new Set();
  await page.mouse.move(box.x + box.width * 0.5, box.y + box.height / 2);
  await page.mouse.down();
  for (const share of [0.6, 0.75, 0.9]) {
    await page.mouse.move(box.x + box.width * share, box.y + box.height / 2);
    await playground.settled();
    seen.add(JSON.stringify(await playground.figures()));
  }
  await page.mouse.up();
  expect(seen.size).toBe(3);
});

test("every traffic shape gives the command line's figures", async ({ playground, page }) => {
  await playground.open();
  await playground.click("More shapes");
  const shapes = await page.locator(".layer [aria-pressed]:visible").allTextContents();
  expect(shapes).toHaveLength(11);
  for (const shape of shapes) {
    await playground.click(shape);
    await playground.expectToMatchCommandLine();
  }
});

test("every platform gives the command line's figures, and resizing keeps the measured size", async ({
  playground,
  page,
}) => {
  await playground.open();
  const select = page.getByRole("combobox", { name: "Platform", exact: true });
  for (const label of (await select.locator("option").allTextContents()).reverse()) {
    await select.selectOption({ label });
    await playground.settled();
    await playground.expectToMatchCommandLine();
  }
  expect(await playground.names()).toEqual(["Do nothing", "Resident", "Keep-alive cron", "Min instance"]);
  await playground.moveTo("Cloud Run");
  expect(tepid(["show", page.url()])).toContain("measured_on: 0.25");
});

test("one click compares the platforms on sale and shows each one's size", async ({ playground, page }) => {
  await playground.open();
  await playground.click("Compare platforms");
  expect(await playground.names()).toHaveLength(7);
  await expect(page.locator(".comparison")).toContainText("1 vCPU, 512 MiB");
  await expect(page.locator(".comparison")).not.toContainText("2011");
  await playground.expectToMatchCommandLine();
});

test("options can be added, renamed, edited and removed", async ({ playground, page }) => {
  await playground.open();
  await playground.click("+ Add an option");
  await page.getByLabel("Option name").last().fill("<b>Both</b>");
  await page.keyboard.press("Enter");
  for (const [path, text] of [
    ["warm.resident", "1"],
    ["warm.cron.every", "5m"],
  ]) {
    await page.getByLabel("Change a setting in <b>Both</b>").selectOption(path);
    await playground.type(`options.4.${path}`, text);
  }
  await playground.click("Remove the option Resident");
  expect(await playground.names()).toEqual(["Do nothing", "Keep-alive cron", "Min instance", "<b>Both</b>"]);
  const both = (await playground.reports())[3];
  expect(both.instances.mean_alive).toBeGreaterThan(1.9);
  expect(both.pings.arrived).toBeGreaterThan(0);
  await playground.expectToMatchCommandLine();
});

test("layers add up, and a curve can be drawn", async ({ playground, page }) => {
  await playground.open();
  const arrived = async () => (await playground.reports())[0].requests.arrived;
  const alone = await arrived();
  await playground.click("+ Add a layer");
  for (const name of ["More shapes", "Draw"]) {
    await page.getByRole("group", { name: "Layer more" }).getByRole("button", { name }).click();
  }
  await playground.settled();
  const withCurve = await arrived();
  expect(withCurve).toBeGreaterThan(alone);
  await page.locator(".pad").click({ position: { x: 35, y: 5 } });
  await playground.settled();
  expect(await arrived()).toBeGreaterThan(withCurve);
  await playground.click("Remove the layer more");
  expect(await arrived()).toBe(alone);
});

test("an invalid value gets a message at its field, keeps the last result, and is not lost", async ({
  playground,
  page,
}) => {
  await playground.open();
  const figures = await playground.figures();
  await playground.type("app.startup", "4 parsecs", "error");
  await expect(playground.knob("app.startup")).toHaveAccessibleDescription(/not a unit of time/);
  expect(await playground.figures()).toEqual(figures);
  await page.reload();
  await playground.settled("error");
  await expect(playground.knob("app.startup")).toHaveValue("4 parsecs");
  await playground.type("app.startup", "4s");
  await playground.knob("platform.instance_class").selectOption("B2");
  await expect(playground.knob("platform.instance_class")).toHaveAccessibleDescription(/basic or manual scaling/);
});

test("a rate typed into the bill reprices it", async ({ playground, page }) => {
  await playground.open(readFileSync("tests/cases/app-engine-idle-tail.yaml", "utf8"));
  await playground.showTab("Bill");
  await expect(page.locator(".total")).toContainText("$9.00");
  await page.getByLabel("Rate of Instances").fill("$0.02");
  await page.keyboard.press("Enter");
  await expect(page.locator(".total")).toContainText("$3.60");
  await playground.expectToMatchCommandLine();
});

test("an interval gives way to a schedule in plain view, and can be had back", async ({ playground }) => {
  await playground.open(`
duration: 1d
traffic: [{name: jobs, shape: fan-out, every: 1h, schedule: 0 3 * * *, tasks: 10}]`);
  const tasks = async () => (await playground.reports())[0].requests.arrived;
  await expect(playground.knob("traffic.jobs.schedule")).toBeVisible();
  await expect(playground.knob("traffic.jobs.every")).toBeHidden();
  expect(await tasks()).toBe(10);
  await playground.click("Use an interval");
  await expect(playground.knob("traffic.jobs.every")).toBeVisible();
  expect(await tasks()).toBe(240);
});

test("a changed example says so, and a miss leads to the search", async ({ playground, page }) => {
  await playground.open();
  const [figures, back] = [await playground.figures(), page.getByRole("button", { name: "Back to the example" })];
  await expect(back).toBeHidden();
  await playground.type("target.p99", "1ms");
  await playground.click("Look for a better setup");
  await expect(page.getByRole("tab", { name: "Find the best setup", selected: true })).toBeFocused();
  await playground.click("Back to the example");
  expect(await playground.figures()).toEqual(figures);
  await expect(back).toBeHidden();
});
