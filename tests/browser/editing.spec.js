// Someone who changes their mind loses nothing.
import { EITHER, expect, tepid, test } from "./fixtures.js";

const option = (page, name) => page.getByRole("group", { name: `Option ${name}`, exact: true });

test("a look at another platform and shape changes nothing, and the story goes meanwhile", async ({
  playground,
  page,
}) => {
  await playground.open();
  const [figures, link] = [await playground.figures(), page.url()];
  await playground.moveTo("Cloud Run");
  await expect(playground.notice).toContainText("set aside");
  await expect(page.locator(".story")).toBeHidden();
  await playground.click("Steady");
  await page.reload();
  await playground.moveTo("App Engine standard");
  await playground.click("Bursts");
  expect([await playground.figures(), page.url()]).toEqual([figures, link]);
  await expect(page.locator(".story")).toBeVisible();
});

test("a time that is typed on another platform is the time there", async ({ playground, page }) => {
  await playground.open();
  await playground.moveTo("Cloud Run");
  await expect(page.locator(".scaled")).toContainText("were measured on 0.25 vCPU");
  await playground.type("app.duration", "1.2 s");
  await expect(page.locator(".scaled")).toBeHidden();
  expect((await playground.reports())[1].latency_ms.p50).toBeGreaterThan(1150);
});

test("a typo stays in its field while other edits go on, and undo takes it back", async ({ playground, page }) => {
  await playground.open();
  const [names, figures] = [await playground.names(), await playground.figures()];
  await playground.type("options.2.warm.cron.every", "", "error");
  await expect(playground.knob("options.2.warm.cron.every")).toHaveAccessibleDescription(/needs a value/);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(playground.knob("options.2.warm.cron.every")).toHaveValue("4 min");
  await playground.type("app.startup", "six", "error");
  await playground.click("Compare strategies", "error");
  await playground.type("traffic.users.rate", "12", "error");
  await expect(page.getByText("“12” is read as 12/d.")).toBeVisible();
  await expect.poll(() => playground.figures()).not.toEqual(figures);
  await expect(playground.knob("app.startup")).toHaveValue("six");
  await playground.click("Put that back");
  await playground.type("traffic.users.rate", "6 a day");
  expect([await playground.names(), await playground.figures()]).toEqual([names, figures]);
});

test("each entered value is one step of undo, and text that is being typed has its own", async ({
  playground,
  page,
}) => {
  await playground.open();
  const startup = playground.knob("app.startup");
  for (const text of ["7", "9"]) await playground.type("app.startup", text);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(startup).toHaveValue("7 s");
  await playground.settled();
  await playground.expectToMatchCommandLine();
  const link = page.url();
  await page.keyboard.type("1");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(startup).toHaveValue("7 s");
  expect(page.url()).toBe(link);
});

test("a double click removes one option, with a notice that undoes it", async ({ playground, page }) => {
  await playground.open();
  const names = await playground.names();
  await page.getByRole("button", { name: "Remove the option Resident" }).dblclick();
  await expect(playground.notice).toContainText("Removed “Resident”.");
  await expect.poll(() => playground.names()).toEqual(names.toSpliced(1, 1));
  await playground.click("Undo this");
  await expect.poll(() => playground.names()).toEqual(names);
});

test("a rate that is no number gets its message at its field, after a reload too", async ({ playground, page }) => {
  await playground.openExample("resident-or-cron&tab=bill");
  const rate = page.getByLabel("Rate of Instances").first();
  await rate.fill("abc");
  await rate.press("Enter");
  await playground.settled("error");
  await page.reload();
  await expect(rate).toHaveValue("abc");
  await expect(rate).toHaveAccessibleDescription(/not a number/);
  await rate.fill("0.02");
  await rate.press("Enter");
  await playground.settled();
  await expect(rate).toBeFocused();
});

test("a setting that every option overrides says so", async ({ playground, page }) => {
  await playground.open();
  await playground.click("Compare platforms");
  await expect(playground.notice).toContainText("Removed “Do nothing”");
  const control = page.locator(".control", { has: playground.knob("platform.instance_class") });
  await expect(control).toContainText("This has no effect: every option sets its own.");
});

test("a ping schedule replaces the interval", async ({ playground, page }) => {
  await playground.open();
  await page.getByLabel("Change a setting in Keep-alive cron").selectOption("warm.cron.schedule");
  await playground.type("options.2.warm.cron.schedule", "*/5 8-18 * * *");
  await expect(playground.knob("options.2.warm.cron.every")).toHaveCount(0);
  await playground.expectToMatchCommandLine();
});

test("an option that cannot run says so in its row, and can be saved and opened", async ({ playground, page }) => {
  await playground.openExample("side-project");
  await page.getByLabel("Change a setting in Resident").selectOption("platform.billing");
  await playground.knob("options.1.platform.billing").selectOption("instance");
  await playground.type("platform.cpu", "0.5");
  await expect(page.locator(".comparison tbody tr").nth(1)).toContainText(/Resident.*cannot run.*needs 1 vCPU/);
  await expect(option(page, "Resident")).toContainText("Cannot run");
  await playground.expectToMatchCommandLine();
  const { bytes } = await playground.saved(() => playground.pick("Save the scenario"));
  await playground.open();
  await page.getByLabel("Scenario file").setInputFiles({ name: "a.yaml", mimeType: "text/plain", buffer: bytes });
  await expect(page.locator(".refused")).toContainText("Resident");
});

test("names stay apart, and renaming keeps the focus", async ({ playground, page }) => {
  await playground.openExample("thinkthanks");
  const name = page.getByLabel("Option name").first();
  await name.fill("Resident");
  await name.press("Enter");
  await expect(name).toHaveAccessibleDescription(/Another option is named/);
  const layer = page.getByLabel("Layer name").last();
  await layer.fill("crowds");
  await layer.press("Enter");
  await expect(page.getByRole("group", { name: "Layer crowds" }).getByLabel("Layer name")).toBeFocused();
});

test("form, table, verdict and link agree at each step of a random walk", async ({ playground, page }) => {
  test.setTimeout(240_000);
  let seed = 7;
  const pick = (items) => {
    seed = (seed * 48271) % 2147483647;
    return items[seed % items.length];
  };
  const fields = {
    "app.startup": ["2", "800ms", "5 sec.", "soon", ""],
    "app.duration": ["90ms", "0.2 s", "1,5"],
    "target.p99": ["2s", "automatic", "fast"],
    "traffic.users.rate": ["20 a day", "600/month", "3/d", "lots"],
  };
  const click = (name) => playground.click(name, EITHER);
  const type = async () => {
    const path = pick(Object.keys(fields));
    await playground.type(path, pick(fields[path]), EITHER);
  };
  const steps = [
    type,
    type,
    () => playground.moveTo(pick(["Cloud Run", "AWS Lambda", "A plain server", "App Engine standard"])),
    () => click(pick(["Steady", "Daily", "Visits", "Bursts"])),
    () => click(pick(["+ Add an option", "Compare strategies"])),
    async () => {
      const crosses = await page.getByRole("button", { name: /^Remove the option/ }).all();
      if (crosses.length > 1) await pick(crosses).click();
    },
  ];
  const values = (selector) => page.locator(selector).evaluateAll((all) => all.map((it) => it.value));
  const form = () => values(".knobs :is(.control input[type=text], [aria-label='Option name'], select.wide)");
  await playground.open();
  for (let step = 0; step < 40; step++) {
    const before = { link: page.url(), form: await form() };
    await pick(steps)();
    await playground.settled(EITHER);
    await playground.expectToMatchCommandLine();
    const rows = await page.locator(".comparison .option-name").allTextContents();
    expect(rows).toEqual(await values("[aria-label='Option name']"));
    const platform = await page.locator("select.wide :checked").first().textContent();
    await expect(page.locator(".subject")).toContainText(platform);
    const scenario = tepid(["show", page.url()]);
    const startup = playground.knob("app.startup");
    if ((await startup.getAttribute("aria-invalid")) === "false") {
      expect(scenario).toContain(`startup: ${(await startup.inputValue()).replace(" ", "")}`);
    }
    if (step % 3 === 0 && page.url() !== before.link) {
      await page.keyboard.press("ControlOrMeta+z");
      await expect(page).toHaveURL(before.link);
      await expect.poll(form).toEqual(before.form);
      await playground.settled(EITHER);
    }
  }
});
