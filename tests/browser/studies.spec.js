import { statSync } from "node:fs";
import { expect, tepid, test } from "./fixtures.js";

const scenario = (rate, duration = "1d") => `
duration: ${duration}
free_tier: false
target: {p99: 1s}
traffic: [{name: users, shape: poisson, rate: ${rate}}]
app: {duration: 50ms, startup: 2s}
platform: {kind: lambda}
options: [{name: Do nothing}, {name: Ping, set: {warm.cron.every: 4m}}]`;

const studyOf = (page, ...args) => JSON.parse(tepid([args[0], page.url(), ...args.slice(1), "--json"]));

test("a sweep marks the break-evens, and clicking a point applies it", async ({ playground, page }) => {
  await playground.open(scenario("5/h"));
  await playground.showTab("Explore a knob");
  const { sentences } = studyOf(page, "sweep", "traffic.users.rate");
  await expect(page.locator(".break-evens li")).toHaveText(sentences);
  await expect(page.locator(".break-evens")).toContainText("“Ping” buys nothing");
  const last = page.locator(".columns button").last();
  const [value] = (await last.getAttribute("aria-label")).split(":");
  await last.click();
  await expect(playground.knob("traffic.users.rate")).toHaveValue(value);
  await expect(playground.verdict).toContainText("Do nothing");
});

test("two knobs give a map of winners, and clicking a cell applies both", async ({ playground, page }) => {
  await playground.open(scenario("10/m"));
  await playground.showTab("Explore a knob");
  await page.getByLabel("Knob", { exact: true }).selectOption("warm.cron.every");
  await page.getByLabel("Second knob").selectOption("app.startup");
  await playground.settled();
  await expect(page.locator(".map button")).toHaveCount(64);
  await page.getByRole("button", { name: /^1 h and 1 min:/ }).click();
  await expect(playground.knob("options.1.warm.cron.every")).toHaveValue("1 h");
  await expect(playground.knob("app.startup")).toHaveValue("1 min");
  await playground.settled();
  expect((await playground.saved(() => playground.click("Save as PNG"))).bytes.length).toBeGreaterThan(5000);
});

test("the search finds what the command line finds, and its winner can be added", async ({ playground, page }) => {
  await playground.open(scenario("5/h"));
  await playground.showTab("Find the best setup");
  await playground.click("Search");
  const found = studyOf(page, "optimize");
  await expect(page.locator(".found h3")).toHaveText(found.verdict.headline);
  await expect(page.locator(".found tbody tr")).toHaveCount(found.options.length);
  await playground.click("Add “Best setup” as an option");
  expect(await playground.names()).toEqual(["Do nothing", "Ping", "Best setup"]);
  expect((await playground.reports())[2].bill).toEqual(found.options[0].bill);
});

test("with a budget, the search finds the fastest setup within it", async ({ playground, page }) => {
  await playground.open(scenario("5/h"));
  await playground.showTab("Find the best setup");
  await page.getByLabel("Budget").fill("a lot");
  await playground.click("Search");
  await expect(page.locator(".study").getByRole("alert")).toContainText("a lot");
  await page.getByLabel("Budget").fill("$3");
  await playground.click("Search");
  await expect(page.locator(".found h3")).toHaveText(studyOf(page, "optimize", "--budget", "3").verdict.headline);
  const cost = await page.locator(".found .winner td").first().textContent();
  expect(Number(cost.slice(1))).toBeLessThanOrEqual(3);
});

test("a long search shows results as they come, leaves the page usable and can be cancelled", async ({
  playground,
  page,
}) => {
  await playground.open(scenario("20/s", "2d"));
  const workers = page.workers().length;
  await playground.showTab("Find the best setup");
  await page.getByLabel("On every platform").check();
  await expect(page.locator(".study-controls")).toContainText("It may take");
  await playground.click("Search", "running");
  await expect(page.locator(".found h3")).toContainText("So far");
  await playground.type("options.1.warm.cron.every", "7m", "running");
  await expect(page.locator(".comparison")).toContainText("Ping every 7 min");
  await page.locator(".study-controls").getByRole("button", { name: "Cancel" }).click();
  await playground.settled();
  await expect.poll(() => page.workers().length).toBe(workers);
});

test("a finding's fix becomes an option that saves what was said", async ({ playground, page }) => {
  await page.goto(`${playground.url}#syyncc&tab=savings`);
  await expect(page.locator(".findings h3").first()).toHaveText("Paging by offset");
  await expect(page.locator(".findings li").nth(2)).toContainText("Added");
  await playground.click("Remove the option Spread the tasks");
  const { saving } = studyOf(page, "why").findings[2];
  await playground.click("Add “Spread the tasks” as an option");
  const reports = await playground.reports();
  const [before, after] = [reports[0], reports.at(-1)].map((report) => Number(report.bill.monthly.toFixed(2)));
  expect(before - after).toBeCloseTo(saving, 6);
});

test("how sure names the assumption that flips the verdict, under the headline too", async ({ playground, page }) => {
  await playground.open(scenario("5/h").replace("lambda", "cloud-run").replace("4m", "9m"));
  await playground.showTab("How sure");
  await expect(page.locator(".flips").first()).toContainText("It holds while “Idle lifetime” is 10 min or more");
  await expect(page.locator(".verdict")).toContainText("It holds while");
});

test("match my bill fits the idle life, or says that nothing fits", async ({ playground, page }) => {
  await playground.open(scenario("5/h"));
  await playground.showTab("How sure");
  const match = page.getByRole("region", { name: "Match my bill" });
  await match.getByLabel("Cold requests").fill("1%");
  await playground.click("Match");
  await expect(match.getByRole("status")).toContainText("Nothing in the plausible ranges");
  // exp(−8 min × 5/h)
  await match.getByLabel("Cold requests").fill("53%");
  await playground.click("Match");
  await playground.click("Use the fitted values");
  await expect(playground.knob("platform.idle_life")).toHaveValue(/^[78](\.\d+)? min$|^4\d\d(\.\d)? s$/);
});

test("a sweep and a frontier can be saved as pictures", async ({ playground, page }) => {
  await playground.open(scenario("5/h"));
  await playground.showTab("Find the best setup");
  await playground.click("Search");
  for (const tab of ["Find the best setup", "Explore a knob"]) {
    await playground.showTab(tab);
    const [download] = await Promise.all([page.waitForEvent("download"), playground.click("Save as PNG")]);
    expect(statSync(await download.path()).size, tab).toBeGreaterThan(5000);
  }
});

test("a search outlasts its tab, is marked when the scenario moves on, and its inputs are in the link", async ({
  playground,
  page,
}) => {
  await playground.open(scenario("5/h"));
  await playground.showTab("Find the best setup");
  await page.getByLabel("Budget").fill("3");
  await page.keyboard.press("Enter");
  await playground.showTab("Bill");
  await playground.showTab("Find the best setup");
  const [found, mark] = [page.locator(".found h3"), page.locator(".study-controls .badge")];
  const { headline } = studyOf(page, "optimize", "--budget", "3").verdict;
  await expect(found).toHaveText(headline);
  await expect(page.getByLabel("Budget")).toHaveValue("$3.00");
  await playground.type("traffic.users.rate", "2 rps");
  await expect(mark).toContainText("Out of date");
  await expect(page.getByRole("button", { name: /as an option/ }).first()).toBeDisabled();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(found).toHaveText(headline);
  await expect(mark).toBeHidden();
  await playground.click("Search");
  await expect(page.getByRole("button", { name: "Search", exact: true })).toBeFocused();
  const link = await playground.copied(() => playground.click("Copy link"));
  await playground.click("Examples");
  await page.getByRole("button", { name: /^A side project/ }).click();
  await expect(found).toContainText("For earlier settings");
  await page.goto("about:blank");
  await page.goto(link);
  await expect(page.getByLabel("Budget")).toHaveValue("$3.00");
});

test("match my bill keeps its figures, takes a bare percentage and fits a second time", async ({
  playground,
  page,
}) => {
  await playground.openExample("side-project&tab=sure");
  const match = page.getByRole("region", { name: "Match my bill" });
  for (const cold of ["6", "5"]) {
    await match.getByLabel("Cold requests").fill(cold);
    await playground.click("Match");
    await playground.showTab("Why");
    await playground.showTab("How sure");
    await expect(match.getByLabel("Cold requests")).toHaveValue(`${cold}%`);
    await expect(match.getByRole("status")).toContainText("It matches what you saw");
    await playground.click("Use the fitted values");
  }
});

test("a click in a sweep of a knob that options differ in adds one option", async ({ playground, page }) => {
  await playground.openExample("launch-spike&explore=warm.resident&from=200&to=400&tab=explore");
  await expect(page.getByLabel("Knob", { exact: true })).toHaveValue("warm.resident");
  await page.getByRole("button", { name: /^250:/ }).click();
  await playground.settled();
  const names = ["Do nothing", "150 provisioned", "320 provisioned", "Provisioned concurrency 250"];
  expect(await playground.names()).toEqual(names);
  await expect(playground.knob("options.1.warm.resident")).toHaveValue("150");
});

test("a click on Explore straight after typing an end explores it", async ({ playground, page }) => {
  await playground.open(scenario("5/h"));
  await playground.showTab("Explore a knob");
  await page.getByLabel("To", { exact: true }).fill("30");
  await page.getByRole("button", { name: "Explore", exact: true }).click({ delay: 100 });
  await expect(page.getByLabel("To", { exact: true })).toHaveValue("30/h");
  await expect(page.locator(".break-evens")).toContainText("to 30/h");
});

test("a cancelled sweep draws no conclusion", async ({ playground, page }) => {
  await playground.openExample("hot-counter");
  await page.getByRole("tab", { name: "Explore a knob" }).click();
  const button = page.locator(".study-controls button");
  if ((await button.textContent()) === "Explore") await button.click();
  await expect(page.locator(".columns button").first()).toBeVisible();
  await playground.click("Cancel");
  await expect(page.locator(".study-controls")).toContainText("Stopped before the end");
  await expect(page.locator(".break-evens li")).toHaveCount(0);
});
