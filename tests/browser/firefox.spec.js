// Playwright drives only its own build of Firefox, so Puppeteer drives the stock one.
import puppeteer from "puppeteer-core";
import { expect, listenToWorkers, tepid, test } from "./fixtures.js";

const EXAMPLES = ["resident-or-cron", "side-project", "launch-spike", "streaming-pipeline", "syyncc"];

test("Firefox gets the same numbers as Chromium and the command line, and draws them", async ({ playground, page }) => {
  const firefox = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX });
  try {
    const everyPlatform = tepid(["link", "#office-hours-api", "--compare", "platforms"]);
    for (const fragment of [...EXAMPLES.map((name) => `#${name}`), everyPlatform]) {
      const tab = await firefox.newPage();
      tab.on("pageerror", (error) => playground.errors.push(error.message));
      await tab.evaluateOnNewDocument(listenToWorkers);
      await tab.goto(playground.url + fragment);
      await tab.waitForSelector("body[data-status=done]");
      const seen = await tab.evaluate(() => ({
        reports: JSON.stringify(window.reportsSeen, (_, value) => value ?? null),
        verdict: document.querySelector(".verdict h2").textContent,
        figures: [...document.querySelectorAll(".comparison tbody td")].map((cell) => cell.textContent),
      }));
      await tab.waitForFunction(() => {
        const isDrawn = (it) => it.getContext("2d").getImageData(0, 0, it.width, it.height).data.some(Boolean);
        const canvases = [...document.querySelectorAll("figure canvas")];
        return canvases.length > 0 && canvases.every(isDrawn);
      });
      await tab.close();

      await page.goto("about:blank");
      await page.goto(playground.url + fragment);
      await playground.settled();
      await playground.expectToMatchCommandLine();
      expect(JSON.parse(seen.reports)).toEqual(await playground.reports());
      expect(seen.figures).toEqual((await playground.figures()).flat());
      await expect(playground.verdict).toHaveText(seen.verdict);
    }
  } finally {
    await firefox.close();
  }
});
