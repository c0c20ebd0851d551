import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { serveSite, tepid } from "./site.js";

export { expect, tepid };

/** The page is at rest, with a typo or without. */
export const EITHER = /done|error/;

/** The page as a user meets it. */
export class Playground {
  constructor(page, url) {
    this.page = page;
    this.url = url;
    this.verdict = page.locator(".verdict h2");
    this.notice = page.locator(".edit-notice");
    /** What the page has thrown. Anything left here fails the test. */
    this.errors = [];
    page.on("pageerror", (error) => this.errors.push(error.message));
  }

  /** Opens the opening example, or a scenario given as YAML. */
  async open(yaml, status = "done") {
    await this.page.goto(this.url + (yaml ? tepid(["link", "-"], yaml) : ""));
    await this.settled(status);
    await expect(this.page.locator(".stand-in")).toHaveCount(0);
  }

  async settled(status = "done") {
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await expect(this.page.locator("body")).toHaveAttribute("data-status", status);
  }

  /** A knob's field by its path; in an option, `options.1.warm.resident`. */
  knob(path) {
    return this.page.locator(`[id="${path}"]`);
  }

  async type(path, text, status = "done") {
    await this.knob(path).fill(text);
    await this.knob(path).press("Enter");
    await this.settled(status);
  }

  async click(name, status = "done") {
    await this.page.getByRole("button", { name, exact: true }).click();
    await this.settled(status);
  }

  async showTab(name) {
    await this.page.getByRole("tab", { name }).click();
    await this.settled();
  }

  /** Picks an item of the File menu. */
  async pick(item) {
    await this.page.getByRole("button", { name: "File", exact: true }).click();
    await this.page.getByRole("button", { name: item, exact: true }).click();
  }

  /** The name and the bytes of the file that `act` saves. */
  async saved(act) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), act()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  /** The text that `act` copies. */
  async copied(act) {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await act();
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(read).not.toBe("");
    return read();
  }

  async moveTo(platform) {
    await this.page.getByRole("combobox", { name: "Platform", exact: true }).selectOption({ label: platform });
    await this.settled(EITHER);
  }

  /** Opens an example by its short name, with any view after it. */
  async openExample(name) {
    await this.page.goto("about:blank");
    await this.page.goto(`${this.url}#${name}`);
    await this.settled();
    await expect(this.page.locator(".stand-in")).toHaveCount(0);
  }

  async unfold(group) {
    await this.page.getByRole("region", { name: group, exact: true }).locator("summary").first().click();
  }

  /** Of the options that run. */
  names() {
    return this.page.locator(".comparison tr:not(.refused) .option-name").allTextContents();
  }

  figures() {
    const cells = (rows) => rows.map((row) => [...row.querySelectorAll("td")].map((cell) => cell.textContent));
    return this.page.locator(".comparison tbody tr:not(.refused)").evaluateAll(cells);
  }

  /** The start of the text of whatever would have to be scrolled sideways, or spills out of its cell. */
  tooWide() {
    const texts = (all) => all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.textContent.slice(0, 40));
    return this.page.locator("html, .scroller, td:visible, th:visible").evaluateAll(texts);
  }

  pictures() {
    return this.page.locator("figure canvas").evaluateAll((canvases) => canvases.map((it) => it.toDataURL()));
  }

  /** The last report of each option that a worker sent, without the members that JSON would drop. */
  async reports() {
    const count = (await this.names()).length;
    const withNulls = (_, value) => value ?? null;
    const reports = await this.page.evaluate(() => window.reportsSeen);
    return JSON.parse(JSON.stringify(reports.slice(0, count), withNulls));
  }

  /** The page and `tepid run` on the page's address agree in every figure. */
  async expectToMatchCommandLine() {
    const answer = JSON.parse(tepid(["run", this.page.url(), "--json"]));
    expect(await this.reports()).toEqual(answer.options);
    await expect(this.verdict).toHaveText(answer.verdict.headline);
    const printed = tepid(["run", this.page.url()]).replace(/ {2,}/g, "|");
    for (const row of await this.figures()) {
      expect(printed).toContain(`|${row.join("|")}`);
    }
  }
}

export function listenToWorkers() {
  window.reportsSeen = [];
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", ({ data }) => {
        if (data.Done) window.reportsSeen[data.Done.option] = data.Done.result.report;
      });
    }
  };
}

export const test = base.extend({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      const site = await serveSite();
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],
  playground: async ({ page, site }, use) => {
    const playground = new Playground(page, site.url);
    await page.addInitScript(listenToWorkers);
    await use(playground);
    expect(playground.errors).toEqual([]);
  },
});
