// What someone meets who has not seen the page.
import { readdirSync } from "node:fs";
import { expect, test } from "./fixtures.js";

const EXAMPLES = readdirSync("www/scenarios").map((file) => file.replace(".yaml", ""));

test("the page says what it is, and three answers lead to the visitor's own", async ({ playground, page }) => {
  await playground.open();
  await expect(page.getByRole("region", { name: "About Tepid" })).toContainText("A resident is an instance");
  await expect(page.locator(".subject")).toContainText(/Simulated example.*App Engine/);
  await expect(playground.verdict).not.toContainText(/Choose|your/);
  await playground.click("Try your own app");
  await page.getByLabel("Where does it run?").selectOption("AWS Lambda");
  await page.getByLabel("How much traffic").fill("plenty");
  await page.getByLabel("How long does it take").fill("2");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("How much traffic")).toHaveAccessibleDescription(/not a number/);
  await page.getByLabel("How much traffic").fill("6k a month");
  await playground.click("Show my answer");
  await expect(page.locator(".subject")).toContainText(/My app.*AWS Lambda/);
  await expect(playground.knob("traffic.users.rate")).toHaveValue("6,000/month");
  await expect(playground.knob("app.startup")).toHaveValue("2 s");
  await playground.expectToMatchCommandLine();
  await page.reload();
  await playground.click("Try your own app");
  await expect(page.getByLabel("How much traffic")).toHaveValue("6,000/month");
  await expect(page.getByRole("dialog")).toContainText("This replaces the scenario on screen");
});

test("the manual is on the site, and every link in it leads somewhere", async ({ playground, page, request }) => {
  await playground.open();
  const waiting = [await page.getByRole("link", { name: "Docs" }).evaluate((link) => link.href)];
  const [anchors, wanted] = [new Set(), new Set()];
  for (const address of waiting) {
    await page.goto(address);
    for (const id of await page.locator("[id]").evaluateAll((all) => all.map((it) => it.id))) {
      anchors.add(`${address}#${id}`);
    }
    const links = await page.locator("main a:not(.anchor), nav a").evaluateAll((all) => all.map((it) => it.href));
    for (const link of links.filter((it) => it.startsWith(playground.url))) {
      const [file, anchor] = link.split("#");
      if (anchor) wanted.add(link);
      if (!file.endsWith(".html")) expect((await request.get(file)).ok(), file).toBe(true);
      else if (!waiting.includes(file)) waiting.push(file);
    }
    await expect(page.locator("h1"), address).toHaveCount(1);
  }
  expect(waiting).toHaveLength(readdirSync("docs").filter((file) => file.endsWith(".md")).length + 2);
  expect([...wanted].filter((link) => !anchors.has(link))).toEqual([]);
});

test("in every example the charts are in view on a laptop", async ({ playground, page }) => {
  const bottoms = (canvases) => canvases.map((it) => it.getBoundingClientRect().bottom);
  for (const name of EXAMPLES) {
    await page.setViewportSize({ width: 1440, height: 800 });
    await playground.openExample(name);
    await expect(page.locator(".notes")).toBeInViewport();
    const charts = page.locator("figure canvas");
    await expect.poll(async () => (await charts.evaluateAll(bottoms)).at(-1), name).toBeLessThan(785);
    await page.setViewportSize({ width: 1366, height: 680 });
    await expect.poll(async () => (await charts.evaluateAll(bottoms))[1], name).toBeLessThan(660);
  }
});

test("an example opens on the stretch and the chart that show it, and a link keeps another choice", async ({
  playground,
  page,
}) => {
  await playground.openExample("nightly-batch");
  await expect(page.getByText("All at once: one lane an instance")).toBeVisible();
  await playground.click("Show all");
  await page.reload();
  await expect(page.getByText("All at once: instances")).toBeVisible();
  await playground.openExample("crawler");
  await expect(page.locator("figcaption").first()).toContainText("share of the backlog");
  await playground.click("Database");
  await playground.click("Embed");
  await page.getByLabel("Traffic and instances").check();
  await expect(page.frameLocator(".preview iframe").locator("figcaption").first()).toContainText("in the database");
  await page.reload();
  await expect(page.locator("figcaption").first()).toContainText("in the database");
});
