// Four questions that people bring, each answered from the opening page by what is on screen.
import { expect, test } from "./fixtures.js";
import { serve } from "./site.js";

const number = (text) => Number(text.replace(/[$,%]/g, ""));

/** The comparison's row for an option, by its headings. */
async function figuresOf(playground, name) {
  const [, ...headings] = await playground.page.locator(".comparison thead th").allTextContents();
  const row = (await playground.figures())[(await playground.names()).indexOf(name)];
  return Object.fromEntries(headings.map((heading, index) => [heading, row[index]]));
}

test("is a minimum instance worth it for 200 visits a day on Cloud Run?", async ({ playground, page }) => {
  await playground.open();
  await page.getByRole("combobox", { name: "Platform", exact: true }).selectOption("Cloud Run");
  await playground.click("Visits");
  for (const [name, text] of [
    ["Visits", "200 / day"],
    ["Start-up time", "6 s"],
  ]) {
    await page.getByRole("textbox", { name, exact: true }).fill(text);
    await page.keyboard.press("Enter");
  }
  await playground.settled();
  await expect(page.locator(".subject")).toContainText("changed", { useInnerText: true });
  await expect(page.getByRole("row", { name: /^Resident/ })).toContainText("Minimum instances 1");

  // Idle for 30 days: (1 vCPU + 0.5 GiB) × $0.0000025 × 2,592,000 s = $9.72, less the free $5.22. Work adds cents.
  const minimum = await figuresOf(playground, "Resident");
  expect(number(minimum["A month"])).toBeGreaterThanOrEqual(4.5);
  expect(number(minimum["A month"])).toBeLessThan(5);
  // Steady visits would find it cold exp(−15 min × 200/d) = 12% of the time. One day's 200 are good to about ±7.
  const nothing = await figuresOf(playground, "Do nothing");
  expect(Math.abs(number(nothing["Cold visits"]) - 12)).toBeLessThan(7);
  expect(nothing["99th percentile"]).toMatch(/^6(\.\d+)? s$/);
  await expect(playground.verdict).toContainText("Choose “Keep-alive cron”");
  await expect(playground.verdict).toContainText(`$0.00 a month, ${minimum["A month"]} less than “Resident”`);
});

test("why is my App Engine bill about $200, and what do I change?", async ({ playground, page }) => {
  const line = (_, minute) => {
    const time = new Date(minute * 60_000).toISOString().slice(11, 19);
    return `203.0.113.7 - - [03/Mar/2031:${time} +0000] "GET /home HTTP/1.1" 200 512\n`;
  };
  const files = {
    "app.yaml":
      "runtime: python312\ninstance_class: F2\nautomatic_scaling: {min_idle_instances: 2}\ninbound_services: [warmup]",
    "cron.yaml": "cron: [{description: keep warm, url: /ping, schedule: every 5 minutes}]",
    "access.log": Array.from({ length: 1440 }, line).join(""),
  };
  await playground.open();
  await playground.click("Import");
  const picker = page.getByLabel("Files to import");
  await picker.setInputFiles(
    Object.entries(files).map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) })),
  );
  // Thinking better of adding one more file loses none.
  await picker.dispatchEvent("cancel", { bubbles: true });
  await playground.click("Apply");

  // Two spares and the instance at work, each two F1s: 3 × 2 × 720 h × $0.05 = $216, less 28 free hours a day, $42.
  expect(await figuresOf(playground, "Current setup")).toMatchObject({
    "A month": "$174.00",
    "No free tier": "$216.00",
    "Instances billed": "3",
  });
  // The two spares are $144 of it.
  await expect(playground.verdict).toContainText("Choose “Nothing kept warm”");
  await expect(playground.verdict).toContainText("$30.00 a month, $144.00 less than “Current setup”");
  await playground.showTab("Savings");
  await expect(page.locator(".findings li").first()).toContainText(/The minimum buys nothing.*saves \$144\.00/);
  await playground.showTab("Config to paste");
  await expect(page.getByRole("region", { name: "app.yaml" })).toContainText("min_idle_instances: 0");
  await expect(page.getByRole("region", { name: "app.yaml" })).not.toContainText("instance_class");
});

test("how much provisioned concurrency does a launch of 2,000 requests a second need?", async ({
  playground,
  page,
}) => {
  await playground.open();
  await playground.click("Examples");
  await page.getByRole("button", { name: /^A launch spike/ }).click();
  await expect(page.getByRole("textbox", { name: "Peak" })).toHaveValue("2,000/s");
  await playground.showTab("Find the best setup");
  await playground.click("Search");

  // A median of 120 ms and a 99th percentile of 500 ms make a mean of 145 ms, so 290 are busy at the peak (Little's
  // law). Somewhat fewer will do, as the target lets 1% of the requests be cold.
  const needed = Number((await page.locator(".found .winner").textContent()).match(/Provisioned concurrency (\d+)/)[1]);
  expect(needed).toBeGreaterThan(0.7 * 290);
  expect(needed).toBeLessThan(1.1 * 290);
  await playground.click("Add “Best setup” as an option");
  await expect(playground.verdict).toContainText("Choose “Best setup”");
  await playground.showTab("Bill");
  // Each holds 1 GB for 600 s, at $0.0000041667. A line may round either way, so that the lines add up.
  const capacity = page.getByRole("group", { name: "The bill of Best setup" }).getByRole("row", { name: /capacity/ });
  const cents = needed * 600 * 0.0000041667 * 100;
  const shown = Math.round(number(await capacity.getByRole("cell").last().textContent()) * 100);
  expect([Math.floor(cents), Math.ceil(cents)]).toContain(shown);
  await playground.showTab("Config to paste");
  await expect(page.locator(".config")).toContainText(`ProvisionedConcurrentExecutions: ${needed}`);

  await playground.showTab("Explore a knob");
  await page.getByLabel("Knob", { exact: true }).selectOption("Provisioned concurrency");
  await expect(page.locator(".break-evens")).toContainText(/From (2\d\d|300), .* meets the target/);
});

test("a live figure with two sliders goes into a blog post", async ({ playground, page }) => {
  await playground.open();
  await playground.click("Embed");
  await expect(page.getByRole("dialog")).toContainText("This code points at your own machine");
  await page.getByLabel("Traffic and instances").check();
  const code = await playground.copied(() => playground.click("Copy the code"));
  const blog = await serve((_, response) => response.end(`<!doctype html><h1>My post</h1>${code}`));
  await page.goto(blog.url);

  const figure = page.frameLocator("iframe");
  await expect(figure.getByRole("slider")).toHaveCount(2);
  await expect(figure.getByRole("img", { name: "Resident: instances" })).toBeVisible();
  await expect(figure.locator(".verdict h2")).toContainText("“Keep-alive cron” wins");
  // An app that starts at once has nothing to gain from staying warm.
  await figure.getByRole("slider", { name: "Start-up time" }).press("Home");
  await expect(figure.locator(".verdict h2")).toContainText("Choose “Do nothing”");
  blog.close();
});
