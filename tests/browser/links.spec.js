import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { expect, tepid, test } from "./fixtures.js";

const QUIET = "title: Quiet\nduration: 1d\ntraffic: [{name: users, shape: poisson, rate: 1/m}]\n";
const pack = (scenario) => `#v1.${deflateSync(JSON.stringify(scenario)).toString("base64url")}`;
const entries = (page) => page.evaluate(() => history.length);

test("a copied link restores the scenario, its words, the tab and the zoom", async ({ playground, page }) => {
  await playground.open();
  await playground.type("app.startup", "7s");
  await playground.unfold("Span and account");
  await playground.knob("notes").fill("My own words");
  await playground.knob("notes").blur();
  await expect(page.locator(".notes")).toHaveText("My own words");
  const [notes, before] = [await page.locator(".notes").textContent(), await entries(page)];
  await playground.click("Find a cold start");
  await playground.showTab("Latency");
  expect(await entries(page)).toBe(before);
  const seen = async () => [await playground.names(), await playground.figures(), await playground.pictures()];
  const expected = await seen();
  const link = await playground.copied(() => playground.click("Copy link"));
  await expect(page).toHaveURL(link);
  await page.goto("about:blank");
  await page.goto(`${link}).`);
  await playground.settled();
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Latency");
  expect(await seen()).toEqual(expected);
  await expect(page).toHaveTitle("Resident or cron? · Tepid");
  await playground.showTab("Why");
  await expect(page.locator(".notes")).toHaveText(notes);
});

test("every example opens by its short name, pasted into the same tab", async ({ playground, page }) => {
  await playground.open(QUIET);
  for (const file of readdirSync("www/scenarios")) {
    const link = `${playground.url}#${file.replace(".yaml", "")}`;
    await page.goto(link);
    await playground.settled();
    expect(await playground.copied(() => playground.click("Copy link"))).toBe(
      tepid(["link", `www/scenarios/${file}`, "--base", playground.url]),
    );
    await expect(page).toHaveURL(link);
  }
});

test("frozen links open", async ({ playground, page }) => {
  for (const { link, scenario } of JSON.parse(readFileSync("tests/links/v1.json", "utf8"))) {
    await page.goto(playground.url + link);
    await playground.settled();
    await expect.poll(() => playground.names()).toEqual(scenario.options?.map(({ name }) => name) ?? ["As written"]);
  }
});

test("a slider's drag is one step for back, forward, undo and redo", async ({ playground, page }) => {
  await playground.open();
  const [startup, before] = [playground.knob("app.startup"), await entries(page)];
  const first = await startup.inputValue();
  await page.getByLabel("Start-up time slider").evaluate(async (slider) => {
    for (let step = 0; step < 150; step++) {
      slider.value = 10 + (step % 7);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await new Promise(requestAnimationFrame);
    }
  });
  const dragged = await startup.inputValue();
  expect(dragged).not.toBe(first);
  await playground.click("Compare platforms");
  expect(await entries(page)).toBe(before + 2);
  await page.goBack();
  await expect.poll(() => playground.names()).toContain("Resident");
  await expect(startup).toHaveValue(dragged);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(startup).toHaveValue(first);
  // There is nothing more to undo, and this must not leave the page.
  await page.keyboard.press("ControlOrMeta+z");
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await expect(startup).toHaveValue(dragged);
  await playground.pick("Undo");
  await expect(startup).toHaveValue(first);
  await playground.pick("Redo");
  await expect(startup).toHaveValue(dragged);
  await page.goForward();
  await expect.poll(() => playground.names()).not.toContain("Resident");
});

test("a link that cannot be opened says why, stays in the address bar and shows no scenario", async ({
  playground,
  page,
}) => {
  const good = tepid(["link", "-"], QUIET);
  for (const [link, message] of [
    [good.slice(0, -20), "cut short"],
    [good.replace(/.(.{2})$/, (all, end) => (all[0] === "A" ? "B" : "A") + end), "damaged"],
    [pack({ notes: "x".repeat(1_000_001) }), "over the limit of 1 MB"],
    [good.replace("#v1", "#v2"), "newer Tepid (version 2)"],
    [pack({ edition: "2999-01" }), "newer Tepid (edition 2999-01)"],
    ["#thinkthanks-", "cut short"],
    ["#no-such-example", "holds no scenario"],
  ]) {
    await page.goto("about:blank");
    await page.goto(playground.url + link);
    await playground.settled("error");
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(playground.verdict).toHaveCount(0);
    await expect(page).toHaveTitle(/cannot be opened/);
    expect(page.url()).toBe(playground.url + link);
  }
  await playground.click("Open an example instead");
  await page.goBack();
  await expect(page.getByRole("alert")).toContainText("holds no scenario");
});

test("a link too long for a chat message says so and offers the file", async ({ playground, page }) => {
  const notes = randomBytes(2000).toString("hex");
  await playground.open(`${QUIET}notes: x${notes}`);
  expect((await playground.copied(() => playground.click("Copy link"))).length).toBeGreaterThan(2000);
  await expect(page.locator(".note")).toContainText("too long for some chat tools");
  const { bytes } = await playground.saved(() => playground.click("Save it as a file"));
  expect(tepid(["link", "-", "--base", playground.url], bytes)).toBe(page.url());
});

test("where the clipboard refuses, the link is shown to copy by hand", async ({ playground, page }) => {
  await playground.open(QUIET);
  await page.evaluate(() => {
    navigator.clipboard.writeText = () => Promise.reject(new Error("denied"));
  });
  await playground.click("Copy link");
  await expect(page.locator(".note textarea")).toHaveValue(page.url());
});

test("a link made with the latest edition is offered no update", async ({ playground, page }) => {
  await playground.open(QUIET);
  expect(tepid(["show", page.url()])).toContain(`edition: ${readdirSync("www/editions").sort().at(-1)}`);
  await expect(page.getByRole("button", { name: "Update to the latest" })).toHaveCount(0);
});
