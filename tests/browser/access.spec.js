// The page without a mouse, and without sight.
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./fixtures.js";

/** 60 requests an hour, each of a second, on an instance that is always there. */
const EVEN = `
duration: 1d
free_tier: false
traffic: [{name: users, shape: even, rate: 1/m}]
app: {duration: 1s}
platform: {kind: server}`;

/** Quick to study, with a winner, a miss and an assumption that flips the verdict. */
const SPARSE = `
title: Sparse
duration: 7d
target: {p99: 1s}
traffic: [{name: users, shape: even, rate: 3/h}, {name: more, shape: even, rate: 1/h}]
app: {duration: 50ms, startup: 2s}
platform: {kind: cloud-run}
options: [{name: Do nothing}, {name: Ping, set: {warm.cron.every: 9m}}]`;

async function expectNoViolation(page, where, only = "html") {
  // An embed is checked as a page of its own.
  const { violations } = await new AxeBuilder({ page }).include(only).exclude("iframe").setLegacyMode().analyze();
  expect
    .soft(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      where,
    )
    .toEqual([]);
}

/** Presses Tab until `target` has the focus. */
async function tabTo(target) {
  for (let presses = 0; presses < 80; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await target.page().keyboard.press("Tab");
  }
  await expect(target).toBeFocused();
}

async function press(playground, ...keys) {
  for (const key of keys) await playground.page.keyboard.press(key);
  await playground.settled();
}

const button = (page, name) => page.getByRole("button", { name, exact: true }).first();
const rowsOf = (page, title) => page.getByRole("group", { name: title }).locator("tbody tr");

for (const colorScheme of ["light", "dark"]) {
  test.describe(`in the ${colorScheme} theme, axe finds nothing`, () => {
    test.use({ colorScheme });

    test("on any tab, with charts or tables", async ({ playground, page }) => {
      await playground.open(SPARSE);
      await playground.unfold("Your app");
      await playground.click("About Start-up time");
      await expectNoViolation(page, "the whole page");
      const check = async (where) => {
        await expectNoViolation(page, where, "main");
        if (await button(page, "Table").isVisible()) {
          await button(page, "Table").click();
          await expectNoViolation(page, `${where} as tables`, "[role=tabpanel]");
          await button(page, "Table").click();
        }
      };
      for (const tab of await page.getByRole("tab").allTextContents()) {
        await playground.showTab(tab);
        if (tab === "Find the best setup") await playground.click("Search");
        await check(tab);
      }
      await playground.showTab("Explore a knob");
      await page.getByLabel("Second knob").selectOption("app.startup");
      await playground.settled();
      await check("the map");
      await playground.type("app.startup", "soon", "error");
      await page.evaluate(() => Promise.all(document.getAnimations().map((it) => it.finished)));
      await expectNoViolation(page, "a mistake, over earlier results");
    });

    test("in any dialog, on a phone", async ({ playground, page }) => {
      await page.setViewportSize({ width: 320, height: 700 });
      await playground.open();
      const check = async (selector) => {
        const { x, width } = await page.locator(selector).boundingBox();
        const overflow = await page.locator(selector).evaluate((it) => it.scrollWidth - it.clientWidth);
        expect([x >= 0, x + width <= 320, overflow], selector).toEqual([true, true, 0]);
        await expectNoViolation(page, selector, selector);
        await page.keyboard.press("Escape");
      };
      await check(".top");
      await playground.click("Examples");
      await check(".examples");
      await playground.click("File");
      await check(".menu");
      await playground.pick("Edit as YAML…");
      await page.getByLabel("YAML", { exact: true }).fill("duratoin: 1d");
      await expect(button(page, "Go to the line")).toBeVisible();
      await check(".editor");
      await playground.click("Embed");
      await check(".embedder");
      await playground.click("Import");
      const samples = ["apache.log", "config/app.yaml"].map((name) => `tests/samples/${name}`);
      await page.getByLabel("Files to import").setInputFiles(samples);
      await page.getByText("As a table").click();
      await page.getByText("left at the platform's default").click();
      await check(".import");
      await playground.click("Change the settings");
      await expectNoViolation(page, "the settings");
    });

    test("in an embed of every panel", async ({ playground, page }) => {
      await page.goto(`${playground.url}#side-project&embed=verdict,table,why,latency,bill,notes&knob=app.startup`);
      await playground.settled();
      await expectNoViolation(page, "the embed");
    });
  });
}

test("the keyboard reaches the settings, and the new verdict is announced", async ({ playground, page }) => {
  await playground.open();
  const announced = await page.locator("[aria-live=polite][aria-atomic=true]").elementHandle();
  expect(await announced.textContent()).toContain("“Keep-alive cron” wins");
  await press(playground, "Tab", "Enter", "Tab");
  await expect(button(page, "Steady")).toBeFocused();
  await tabTo(page.getByRole("slider", { name: "Start-up time" }));
  await press(playground, "Home");
  // The same element, as a region that is replaced announces nothing.
  expect(await announced.evaluate((it) => it.isConnected && it.textContent)).toContain("Choose “Do nothing”");
  await expect(page.getByRole("slider", { name: "Start-up time" })).toBeFocused();
});

test("the tabs are one stop, and the arrow keys go through them", async ({ playground, page }) => {
  await playground.open(EVEN);
  await tabTo(page.getByRole("tab", { name: "Why" }));
  for (const [key, name] of [
    ["ArrowRight", "Latency"],
    ["End", "Config to paste"],
    ["ArrowRight", "Why"],
    ["ArrowLeft", "Config to paste"],
    ["Home", "Why"],
  ]) {
    await press(playground, key);
    await expect(page.getByRole("tab", { name, selected: true })).toBeFocused();
    await expect(page.getByRole("tabpanel", { name })).toBeVisible();
  }
  await press(playground, "Tab");
  await expect(button(page, "Zoom in")).toBeFocused();
});

test("the keyboard moves the charts' cursor and zooms", async ({ playground, page }) => {
  await playground.open(EVEN);
  await tabTo(page.getByRole("group", { name: "Charts over time" }));
  // From noon, in steps of a 96th of the day.
  await press(playground, "ArrowLeft", "ArrowLeft");
  await expect(page.locator(".readout").first()).toContainText("Mon 11:30");
  await press(playground, "+");
  // A quarter of the day, around 11:30.
  await expect(page).toHaveURL(/zoom=30600000-52200000ms/);
  await press(playground, "0");
  await expect(page).not.toHaveURL(/zoom=/);
});

test("a dialog takes the focus, and Escape gives it back", async ({ playground, page }) => {
  await playground.open();
  const dialog = page.getByRole("dialog");
  for (const [name, ...keys] of [["Examples"], ["Import"], ["File", "Tab", "Enter"], ["Embed"]]) {
    await tabTo(button(page, name));
    await press(playground, "Enter", ...keys);
    await expect(dialog.locator(":focus")).toBeVisible();
    await press(playground, "Escape");
    await expect(dialog).toHaveCount(0);
    await expect(button(page, name)).toBeFocused();
  }
});

test("a curve can be typed in place of drawn", async ({ playground, page }) => {
  await playground.open(EVEN);
  await press(playground, "Tab", "Enter");
  await tabTo(button(page, "More shapes"));
  await press(playground, "Enter", "Shift+Tab", "Shift+Tab", "Shift+Tab", "Enter");
  await tabTo(page.getByRole("textbox", { name: "Curve" }));
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("0h: 1/s\n24h: 1/s");
  await press(playground, "Tab");
  // 86,400 are expected, with a standard deviation of 294.
  expect(Math.abs((await playground.reports())[0].requests.arrived - 86_400)).toBeLessThan(1200);
});

test("every chart has a table, which follows the zoom", async ({ playground, page }) => {
  await playground.open(EVEN);
  await playground.click("Table");
  await expect(rowsOf(page, "Requests a minute")).toHaveCount(24);
  await expect(rowsOf(page, "Requests a minute").nth(9).locator("th, td")).toHaveText(["Mon 09:00", "1", "1"]);
  // Alive, none starting, active for one second in 60, billed, the peak, and no cold request.
  await expect(rowsOf(page, ": instances").nth(9).locator("td")).toHaveText(["1", "0", "0.017", "1", "1", "0"]);
  await playground.click("Zoom in");
  await expect(rowsOf(page, "Requests a minute").locator("th").nth(1)).toHaveText("Mon 09:15");

  const expectTables = async () => {
    await expect(page.getByRole("tabpanel").locator("canvas:visible")).toHaveCount(0);
    await expect(page.locator("figure").first()).toBeVisible();
    await expect(page.locator("figure:not(:has(tbody td))")).toHaveCount(0);
  };
  await playground.showTab("Latency");
  await expect(page.locator(".multiples tbody td")).toHaveText(["1,440", "Work"]);
  for (const tab of ["Latency", "Bill", "Find the best setup", "Explore a knob"]) {
    await playground.showTab(tab);
    if (tab === "Find the best setup") await playground.click("Search");
    await expectTables();
  }
  await page.getByLabel("Knob", { exact: true }).selectOption("app.duration");
  await page.getByLabel("Second knob").selectOption("app.startup");
  await playground.settled();
  await expectTables();
  await expect(rowsOf(page, "The option that wins")).toHaveCount(8);
});
