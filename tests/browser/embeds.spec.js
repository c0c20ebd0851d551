import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { test as base, expect, tepid } from "./fixtures.js";
import { serve, serveSite } from "./site.js";

const EMBED = "#resident-or-cron&embed=verdict,table,why&knob=app.startup";
const TALL = '<div style="height:3000px"></div>';
const frame = (link, more = "") => `<iframe src="${link}" width="100%" height="500" style="border:0" ${more}></iframe>`;
const done = (embed) => expect(embed.locator("body")).toHaveAttribute("data-status", "done");

async function type(embed, id, text) {
  await embed.locator(`[id="${id}"]`).fill(text);
  await embed.locator(`[id="${id}"]`).press("Enter");
}

/** `visit` opens a page with the given body, on another origin than the playground's. */
const test = base.extend({
  visit: async ({ page, playground: _ }, use) => {
    let body;
    const host = await serve((_, response) => {
      response.setHeader("Content-Type", "text/html; charset=utf-8");
      response.end(`<!doctype html><body style="margin:0">${body}`);
    });
    await use(async (html) => {
      body = html;
      await page.goto(host.url);
      return page.frameLocator("iframe").first();
    });
    host.close();
  },
});

test("the dialog previews the author's choices, and its code gives them on another origin", async ({
  playground,
  page,
  visit,
}) => {
  await playground.open();
  const [figures, entries] = [await playground.figures(), await page.evaluate(() => history.length)];
  await playground.click("Embed");
  await expect(page.getByRole("dialog").getByLabel("The bill", { exact: true })).toBeInViewport();
  for (const choice of ["The bill", "Keep-alive cron: Ping every", "Dark"]) {
    await page.getByRole("dialog").getByLabel(choice, { exact: true }).check();
  }
  for (const choice of ["The answer in a sentence", "Bursts"]) {
    await page.getByRole("dialog").getByLabel(choice, { exact: true }).uncheck();
  }
  const expectChoices = async (embed) => {
    await expect(embed.locator(".control label")).toHaveText(["Start-up time", "Ping every"]);
    await expect(embed.locator(".comparison td")).toHaveText(figures.flat());
    await expect(embed.locator(".bill").first()).toBeVisible();
    await expect(embed.locator(".bill input").first()).toBeDisabled();
    await expect(embed.locator(".verdict")).toHaveCount(0);
    await expect(embed.locator("body")).toHaveCSS("background-color", "rgb(18, 21, 27)");
  };
  await expectChoices(page.frameLocator(".preview iframe"));
  expect(await page.evaluate(() => history.length)).toBe(entries);
  const code = await playground.copied(() => playground.click("Copy the code"));
  expect(code).toMatch(/^<iframe [^<]*loading="lazy"[^<]*><\/iframe>$/);
  await page.getByLabel("Fit the height").check();
  const element = await page.getByLabel("Code to paste").inputValue();
  expect(element).toContain("<tepid-playground");
  await expectChoices(await visit(code));
  await expectChoices(await visit(element));
});

test("the code has the preview's sliders, and a height that holds it wide and on a phone", async ({
  playground,
  page,
  visit,
}) => {
  await playground.open();
  await playground.click("Embed");
  await page.getByLabel("The bill", { exact: true }).check();
  await type(page.frameLocator(".preview iframe"), "app.startup", "9s");
  const embed = await visit(await playground.copied(() => playground.click("Copy the code")));
  await done(embed);
  await expect(embed.locator('[id="app.startup"]')).toHaveValue("9 s");
  for (const width of [680, 320]) {
    await page.setViewportSize({ width, height: 700 });
    const spare = () => embed.locator(".embedded").evaluate((it) => innerHeight - it.offsetHeight);
    await expect.poll(spare, `${width} px`).toBeGreaterThanOrEqual(0);
    expect(await spare()).toBeLessThan(200);
  }
});

test("every example's first sliders matter and end where it runs, and its table fits a post's column", async ({
  playground,
  page,
}) => {
  test.setTimeout(240_000);
  for (const file of readdirSync("www/scenarios")) {
    await playground.openExample(file.replace(".yaml", ""));
    await playground.click("Embed");
    const embed = page.frameLocator(".preview iframe");
    await done(embed);
    expect(await embed.locator(".scroller").evaluate((it) => it.scrollWidth - it.clientWidth), file).toBe(0);
    await expect(embed.getByRole("slider"), file).toHaveCount(2);
    for (const slider of await embed.getByRole("slider").all()) {
      await slider.press("End");
      expect(await embed.locator(".message:not(:empty)").allTextContents(), file).toEqual([]);
      await embed.getByRole("button", { name: "Reset" }).click();
    }
  }
  await playground.openExample("crawler");
  await playground.click("Embed");
  await expect(page.frameLocator(".preview iframe").locator("label")).toHaveText(["Items", "Typical request"]);
});

test("a frame that is too short for a phone still shows the winner", async ({ site, page, visit }) => {
  await page.setViewportSize({ width: 320, height: 700 });
  const embed = await visit(frame(`${site.url}#resident-or-cron&embed&knob=app.startup&knob=traffic.users.rate`));
  await done(embed);
  await expect(embed.locator(".winner .option-name")).toBeInViewport();
});

test("a reader's changes go with “Open in Tepid”, and leave no history or storage", async ({
  site,
  page,
  context,
  visit,
}) => {
  const embed = await visit(frame(`${site.url}${EMBED}&knob=options.2.warm.cron.every`));
  await done(embed);
  const [entries, before] = [await page.evaluate(() => history.length), await embed.locator("td").allTextContents()];
  await type(embed, "app.startup", "9s");
  await type(embed, "options.2.warm.cron.every", "40m");
  await done(embed);
  const after = await embed.locator("td").allTextContents();
  expect(after).not.toEqual(before);
  const [full] = await Promise.all([context.waitForEvent("page"), embed.getByText("Open in Tepid").click()]);
  await expect(full.locator(".workbench .comparison td")).toHaveText(after);
  await embed.getByRole("button", { name: "Reset" }).click();
  await expect(embed.locator("td")).toHaveText(before);
  expect(await page.evaluate(() => history.length)).toBe(entries);
  expect(await context.storageState()).toEqual({ cookies: [], origins: [] });
});

test("the whole playground in a frame leaves the host's history alone too", async ({ site, page, visit }) => {
  const whole = await visit(frame(site.url));
  await done(whole);
  const entries = await page.evaluate(() => history.length);
  await type(whole, "app.startup", "9s");
  await expect.poll(() => page.frames()[1].url()).toContain("#v1.");
  expect(await page.evaluate(() => history.length)).toBe(entries);
});

test("an embed runs in a sandbox that allows only scripts, where the site sends CORS headers", async ({ visit }) => {
  const site = await serveSite({ cors: true });
  const embed = await visit(frame(site.url + EMBED, 'sandbox="allow-scripts"'));
  await done(embed);
  expect(await embed.locator("body").evaluate(() => origin)).toBe("null");
  await type(embed, "app.startup", "9s");
  await done(embed);
  const link = await embed.getByText("Open in Tepid").getAttribute("href");
  expect(tepid(["show", link])).toContain("startup: 9s");
  await expect(embed.locator(".verdict h2")).toHaveText(JSON.parse(tepid(["run", link, "--json"])).verdict.headline);
  site.close();
});

test("embed.js is small, and fits the frame to every panel from 320 px up", async ({ site, page, visit }) => {
  expect(gzipSync(readFileSync("dist/embed.js")).length).toBeLessThan(3000);
  const link = "#resident-or-cron&embed=verdict,table,why,latency,bill,notes&knob=app.duration&knob=traffic.users.rate";
  const embed = await visit(`<script src="${site.url}embed.js"></script><tepid-playground src="${link}">`);
  await done(embed);
  for (const width of [320, 900]) {
    await page.setViewportSize({ width, height: 700 });
    const measure = (root) => [root.scrollWidth, Math.ceil(root.getBoundingClientRect().height) - innerHeight];
    await expect.poll(() => embed.locator("html").evaluate(measure)).toEqual([width, 0]);
  }
});

test("the wheel over an embed's charts scrolls the host page", async ({ site, page, visit }) => {
  const embed = await visit(frame(`${site.url}#resident-or-cron&embed=why`) + TALL);
  await done(embed);
  await page.mouse.move(500, 250);
  const scroll = async () => {
    await page.mouse.wheel(0, 200);
    return page.evaluate(() => scrollY);
  };
  await expect.poll(scroll).toBeGreaterThan(0);
});

test("ten embeds compute only once seen, and leave no workers", async ({ site, page, visit }) => {
  await visit(`${TALL}${frame(site.url + EMBED)}`.repeat(10));
  const frames = await page.locator("iframe").all();
  const hasRun = () =>
    Promise.all(
      page
        .frames()
        .slice(1)
        .map((it) => it.evaluate(() => reportsSeen.length > 0)),
    );
  for (const element of frames) await expect(element.contentFrame().locator("h1")).toBeAttached();
  expect(page.workers()).toEqual([]);
  for (const [index, element] of frames.entries()) {
    await element.scrollIntoViewIfNeeded();
    await done(element.contentFrame());
    expect((await hasRun()).filter(Boolean)).toHaveLength(index + 1);
  }
  await expect.poll(() => page.workers().length).toBe(0);
  const last = frames[9].contentFrame();
  await last.getByRole("button", { name: "Find a cold start" }).click();
  await expect(last.getByText("Resident: one lane an instance")).toBeVisible();
  await expect.poll(() => page.workers().length).toBe(0);
});

test("an embed starts no long run by itself, and says when its link is broken", async ({ site, page, visit }) => {
  const long = tepid(
    ["link", "-"],
    "{duration: 30d, traffic: [{shape: poisson, rate: 2000/s}], app: {leak: 1KiB}, platform: {kind: lambda}}",
  );
  await expect((await visit(frame(`${site.url}${long}&exact=1&embed`))).getByRole("alert")).toContainText("may take");
  await expect.poll(() => page.workers().length).toBe(0);
  const broken = await visit(frame(`${site.url}${long.slice(0, -9)}&embed`));
  await expect(broken.getByRole("alert")).toContainText("cut short");
  await expect(broken.getByText("Open in Tepid")).toHaveAttribute("href", site.url + long.slice(0, -9));
});

test("the example post has three live embeds, each with the knobs that it names", async ({ playground, page }) => {
  await page.goto(`${playground.url}posts/resident-or-cron.html`);
  await expect(page.locator("iframe")).toHaveCount(3);
  for (const element of await page.locator("iframe").all()) {
    await element.scrollIntoViewIfNeeded();
    await done(element.contentFrame());
    const knobs = (await element.getAttribute("src")).match(/&knob=/g);
    await expect(element.contentFrame().locator(".control")).toHaveCount(knobs.length);
    await expect(element.contentFrame().locator(".card").first()).toBeVisible();
  }
});
