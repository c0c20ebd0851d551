import { expect, test } from "./fixtures.js";

test("charts share a cursor, and dragging zooms down to one lane an instance", async ({ playground, page }) => {
  await playground.open();
  const [before, box] = [await playground.pictures(), await page.locator(".plots").boundingBox()];
  await page.mouse.move(box.x + 400, box.y + 50);
  const clocks = (await page.locator(".readout").allTextContents()).map((text) => text.split(" · ")[0]);
  expect(clocks).toEqual(Array(before.length).fill(clocks[0]));
  expect(clocks[0]).toMatch(/^\w{3} \d\d:\d\d$/);
  await page.mouse.down();
  await page.mouse.move(box.x + 430, box.y + 50);
  await page.mouse.up();
  await expect(page.getByText("Resident: one lane an instance")).toBeVisible();
  await playground.click("Show all");
  expect(await playground.pictures()).toEqual(before);
});

test("however often a cold start is looked for, the whole boot stays in view", async ({ playground, page }) => {
  await playground.openExample("side-project");
  await playground.click("Table");
  for (let press = 0; press < 5; press++) await playground.click("Find a cold start");
  const [from, to] = page
    .url()
    .match(/zoom=(\d+)-(\d+)ms/)
    .slice(1)
    .map(Number);
  const table = page.locator("figure", { hasText: "Do nothing" });
  const column = (await table.locator("thead th").allTextContents()).indexOf("Starting") + 1;
  const starting = (await table.locator(`tbody tr > :nth-child(${column})`).allTextContents()).map(Number);
  // The boot takes 6 s.
  expect(to - from).toBeGreaterThan(6000);
  expect(to - from).toBeLessThan(30_000);
  expect([starting[0], Math.max(...starting), starting.at(-1)]).toEqual([0, 1, 0]);
});

for (const width of [1440, 375]) {
  test(`a saved picture is the same wherever the page is scrolled to, at ${width} px`, async ({ playground, page }) => {
    await page.setViewportSize({ width, height: 600 });
    await playground.openExample("syyncc");
    const save = page.getByRole("button", { name: "Save as PNG" });
    const pictures = [];
    for (const block of ["end", "start"]) {
      await page.locator(".plots").evaluate((plots, block) => plots.scrollIntoView({ block }), block);
      await page.evaluate((by) => scrollBy(0, by), block === "end" ? 200 : -300);
      pictures.push((await playground.saved(() => save.dispatchEvent("click"))).bytes);
    }
    expect(pictures[1].equals(pictures[0])).toBe(true);
  });
}

test("on a phone a readout leaves its chart clear, and a zoomed axis has two labels or more", async ({
  playground,
  page,
}) => {
  await page.setViewportSize({ width: 340, height: 700 });
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
      if (this.canvas.ariaLabel === "Time axis") window.labels.add(text);
      fillText.call(this, text, ...rest);
    };
    window.labels = new Set();
  });
  await playground.open();
  for (let press = 0; press < 7; press++) {
    await page.evaluate(() => window.labels.clear());
    await playground.click("Zoom in");
    expect(await page.evaluate(() => window.labels.size), `press ${press}`).toBeGreaterThan(1);
  }
  const figure = page.locator("figure").nth(1);
  await figure.locator("canvas").hover();
  const [readout, chart] = await Promise.all([".readout", "canvas"].map((it) => figure.locator(it).boundingBox()));
  expect(readout.y + readout.height).toBeLessThanOrEqual(chart.y + 1);
});

test.describe("on a dense screen", () => {
  test.use({ deviceScaleFactor: 2 });

  test("every canvas has a bitmap pixel for each screen pixel, and something drawn", async ({ playground, page }) => {
    await playground.open();
    for (const tab of ["Why", "Latency", "Bill"]) {
      await playground.showTab(tab);
      const measure = (canvas) => ({
        ratio: canvas.width / canvas.clientWidth,
        drawn: canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean),
      });
      const canvases = await page.locator("canvas").all();
      expect(canvases.length).toBeGreaterThan(3);
      for (const canvas of canvases) {
        expect(await canvas.evaluate(measure)).toEqual({ ratio: 2, drawn: true });
      }
    }
  });
});

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 375, height: 740 } });

  test("a tap reads the charts, and a drag across them zooms", async ({ playground, page }) => {
    await playground.open();
    const chart = page.getByRole("img", { name: "Do nothing: instances" });
    await chart.tap();
    await expect(page.locator(".readout").nth(1)).toContainText("alive");
    const [{ y }, screen] = [await chart.boundingBox(), await page.context().newCDPSession(page)];
    for (const [type, x] of [["touchStart", 150], ["touchMove", 200], ["touchMove", 250], ["touchEnd"]]) {
      await screen.send("Input.dispatchTouchEvent", { type, touchPoints: x ? [{ x, y: y + 40 }] : [] });
    }
    await expect(page).toHaveURL(/zoom=/);
  });
});

test("a phone shows every tab and the knobs without scrolling sideways", async ({ playground, page }) => {
  await page.setViewportSize({ width: 320, height: 700 });
  await playground.open();
  for (const tab of await page.getByRole("tab").allTextContents()) {
    await playground.showTab(tab);
    expect(await playground.tooWide(), tab).toEqual([]);
  }
  await playground.click("Change the settings");
  const figures = await playground.figures();
  await playground.type("app.startup", "9s");
  expect(await playground.figures()).not.toEqual(figures);
});

test("a number in the headline stays on one line with its unit", async ({ playground, page }) => {
  await playground.open();
  const linesOfTarget = (headline) => {
    const texts = document.createTreeWalker(headline, NodeFilter.SHOW_TEXT);
    while (!texts.nextNode().data.includes("1 s"));
    const [range, start] = [document.createRange(), texts.currentNode.data.indexOf("1 s")];
    range.setStart(texts.currentNode, start);
    range.setEnd(texts.currentNode, start + 3);
    return range.getClientRects().length;
  };
  for (let width = 330; width < 420; width += 6) {
    await page.setViewportSize({ width, height: 700 });
    expect(await playground.verdict.evaluate(linesOfTarget), `${width} px`).toBe(1);
  }
});
