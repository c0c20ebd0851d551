import { readdirSync } from "node:fs";
import Ajv from "ajv";
import { marked } from "marked";
import { parse } from "yaml";
import { expect, tepid, test } from "./fixtures.js";

const FILE = `# A comment
title: From a file
traffic:
  - {name: users, shape: poisson, rate: 1/m}
app:
  startup: 3s
`;

async function openFile(playground, buffer) {
  const [chooser] = await Promise.all([
    playground.page.waitForEvent("filechooser"),
    playground.pick("Open a scenario file…"),
  ]);
  await chooser.setFiles({ name: "mine.yaml", mimeType: "application/yaml", buffer: Buffer.from(buffer) });
}

test("the editor names a problem's line, keeps the text, and applies it once it is right", async ({
  playground,
  page,
}) => {
  await playground.open();
  await playground.pick("Edit as YAML…");
  const [text, dialog] = [page.getByLabel("YAML", { exact: true }), page.getByRole("dialog")];
  await expect(text).toHaveValue(`${tepid(["show", page.url()])}\n`);
  await text.fill(FILE.replace("startup", "startpu"));
  await expect(dialog.getByRole("alert")).toHaveText(/^Line 6: .*the nearest is “startup”/);
  await expect(dialog.locator("mark")).toHaveText("6");
  await expect(dialog.getByRole("button", { name: "Apply" })).toBeDisabled();
  await page.keyboard.press("Escape");
  await playground.pick("Edit as YAML…");
  await playground.click("Go to the line");
  await page.keyboard.insertText("  startup: 3s");
  await playground.click("Apply");
  await expect(playground.knob("app.startup")).toHaveValue("3 s");
  await playground.expectToMatchCommandLine();
  await playground.pick("Edit as YAML…");
  await expect(text).toHaveValue(FILE);
  await text.fill(FILE.replace("3s", "3s: 4s"));
  await expect(dialog.getByRole("alert")).toContainText("not valid YAML");
  await expect(dialog.locator("mark")).toHaveText("6");
});

test("comments and a draft outlast a slider, an undo and a wrong file", async ({ playground, page }) => {
  await playground.open();
  const text = page.getByLabel("YAML", { exact: true });
  const expectText = async (expected) => {
    await playground.pick("Edit as YAML…");
    await expect(text).toHaveValue(expected);
  };
  await openFile(playground, FILE);
  await expect(page).toHaveTitle(/From a file/);
  await page.getByLabel("Start-up time slider").press("ArrowRight");
  await expectText(FILE.replace("3s", "4s"));
  await page.keyboard.press("Escape");
  expect(String((await playground.saved(() => playground.pick("Save the scenario"))).bytes)).toContain("# A comment");
  await playground.pick("Undo");
  await expect(playground.knob("app.startup")).toHaveValue("3 s");
  await openFile(playground, "name: not a scenario");
  await expect(page.getByRole("dialog")).toContainText("This file was not opened");
  await page.keyboard.press("Escape");
  await expectText(FILE);
  await text.fill(`${FILE}# Half done`);
  await page.keyboard.press("Escape");
  await page.getByLabel("Start-up time slider").press("ArrowRight");
  await expectText(`${FILE}# Half done`);
  await playground.click("Show the scenario on screen");
  await expect(text).toHaveValue(FILE.replace("3s", "4s"));
});

test("a saved file opens as the same scenario, and a bad one loses nothing", async ({ playground, page }) => {
  await playground.open(FILE);
  const link = page.url();
  const { name, bytes } = await playground.saved(() => playground.pick("Save the scenario"));
  expect([name, parse(String(bytes)).edition]).toEqual(["from-a-file.yaml", expect.stringMatching(/^20/)]);
  await playground.open();
  await openFile(playground, bytes);
  await expect(page).toHaveURL(link);
  for (const [content, message] of [
    ["x".repeat(1_000_001), "over the limit of 1 MB"],
    [[0xff, 0xfe, 0x00], "not text in UTF-8"],
  ]) {
    await openFile(playground, content);
    await expect(page.locator(".note")).toContainText(message);
  }
  await openFile(playground, FILE.replace("1/m", "often"));
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Line 4");
  expect(page.url()).toBe(link);
});

test("the published schema takes every example and case, and refuses wrong keys", async ({ site, request }) => {
  const schema = await (await request.get(`${site.url}scenario.schema.json`)).json();
  const isValid = new Ajv({ strictTypes: false }).compile(schema);
  for (const folder of ["www/scenarios", "tests/cases"]) {
    for (const file of readdirSync(folder).filter((name) => name.endsWith(".yaml"))) {
      isValid(parse(tepid(["show", `${folder}/${file}`])));
      expect(isValid.errors, file).toBeNull();
    }
  }
  const good = parse(FILE);
  expect(isValid(good)).toBe(true);
  for (const wrong of [
    { titel: "x" },
    { app: { startpu: "1s" } },
    { app: { startup: { p51: "1s" } } },
    { platform: { kind: "lambda", instance_class: "F1" } },
    { platform: { kind: "app-engine", instance_class: "F3" } },
    { traffic: [{ shape: "poisson", peak: "1/s" }] },
    { traffic: [{ rate: "1/s" }] },
    { options: [{ name: "A", "warm.resident": 1 }] },
  ]) {
    expect(isValid({ ...good, ...wrong }), JSON.stringify(wrong)).toBe(false);
  }
});

test("Markdown and CSV are the command line's", async ({ playground, page }) => {
  await playground.open();
  const markdown = await playground.copied(() => playground.pick("Copy the answer as Markdown"));
  expect(markdown.trim()).toBe(tepid(["run", page.url(), "--markdown"]));
  for (const table of ["options", "series", "bill"]) {
    const { name, bytes } = await playground.saved(() => playground.pick(`Save the ${table} as CSV`));
    expect(name).toBe(`resident-or-cron-${table}.csv`);
    expect(String(bytes).trim()).toBe(tepid(["run", page.url(), "--csv", table]));
  }
  await playground.type("app.startup", "soon", "error");
  await playground.click("File", "error");
  await expect(page.getByRole("button", { name: "Copy the answer as Markdown" })).toBeDisabled();
});

/** Saves a card as a PNG, and gives the file with the text that was drawn on it. */
async function savePicture(playground, card) {
  await playground.page.evaluate(() => {
    const prototype = CanvasRenderingContext2D.prototype;
    window.fillText ??= prototype.fillText;
    window.drawnText = "";
    prototype.fillText = function (text, ...rest) {
      window.drawnText += text;
      window.fillText.call(this, text, ...rest);
    };
  });
  const { bytes } = await playground.saved(() => card.getByRole("button", { name: "Save as PNG" }).click());
  return { bytes, text: await playground.page.evaluate(() => window.drawnText) };
}

test("every chart can be saved as a PNG with its title and legend", async ({ playground, page }) => {
  await playground.open();
  for (const tab of ["Why", "Latency", "Bill"]) {
    await playground.showTab(tab);
    const cards = await page.locator(".card:has(canvas)").all();
    expect(cards.length).toBeGreaterThan(0);
    for (const card of cards) {
      const { bytes, text } = await savePicture(playground, card);
      for (const words of ["Resident or cron?", ...(await card.locator("li, figcaption strong").allTextContents())]) {
        expect(text).toContain(words);
      }
      const missingColours = await card.evaluate(
        async (card, address) => {
          const solidColours = (image) => {
            const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
            context.drawImage(image, 0, 0);
            const pixels = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
            return new Set(pixels.filter((pixel) => pixel >>> 24 === 255));
          };
          const saved = solidColours(await createImageBitmap(await (await fetch(address)).blob()));
          const shown = [...card.querySelectorAll("canvas")].flatMap((canvas) => [...solidColours(canvas)]);
          return shown.length > 0 && shown.filter((colour) => !saved.has(colour));
        },
        `data:image/png;base64,${bytes.toString("base64")}`,
      );
      expect(missingColours).toEqual([]);
    }
  }
});

test("HTML, a table bar and a formula stay plain text in the page and in every export", async ({
  playground,
  page,
  context,
}) => {
  const title = '=1+1 | <img src="x"> **b** [l](y) `c` \\| &amp; $a$ www.example.org #';
  const traffic = [{ shape: "even", rate: "1/h" }];
  await playground.open(JSON.stringify({ title, notes: title, traffic, options: [{ name: title }, { name: "B" }] }));
  await expect(page.locator(".verdict .title")).toHaveText(title);
  await expect(page.locator(".notes")).toHaveText(title);
  await expect(page.locator("img")).toHaveCount(0);
  expect((await savePicture(playground, page.locator(".card:has(canvas)"))).text).toContain(title);
  for (const table of ["options", "series", "bill"]) {
    const { bytes } = await playground.saved(() => playground.pick(`Save the ${table} as CSV`));
    expect(String(bytes)).toContain(`\n"'${title.replaceAll('"', '""')}",`);
  }
  expect(parse(String((await playground.saved(() => playground.pick("Save the scenario"))).bytes)).title).toBe(title);

  const markdown = await playground.copied(() => playground.pick("Copy the answer as Markdown"));
  await playground.click("Embed");
  await expect(page.frameLocator(".preview iframe").locator("h1")).toHaveText(title);
  const code = await playground.copied(() => playground.click("Copy the code"));
  const elsewhere = await context.newPage();
  await elsewhere.setContent(marked.parse(markdown) + code);
  await expect(elsewhere.locator("h3")).toHaveText(title);
  await expect(elsewhere.locator("td").first()).toContainText(title);
  await expect(elsewhere.locator("a")).toHaveText(["Open in Tepid"]);
  await expect(elsewhere.locator("img, code")).toHaveCount(0);
  await expect(elsewhere.locator("iframe")).toHaveAttribute("title", title);
});
