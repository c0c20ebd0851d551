import { readFileSync, writeFileSync } from "node:fs";
import { expect, tepid, test } from "./fixtures.js";

const sample = (name) => `tests/samples/${name}`;
const dialogOf = (page) => page.getByRole("dialog", { name: "Import your app" });
const fact = (page, label) => dialogOf(page).locator(`dt:text-is("${label}") + dd`);

async function pick(playground, files) {
  await playground.click("Import");
  await playground.page.getByLabel("Files to import").setInputFiles(files);
}

async function apply(playground) {
  await dialogOf(playground.page).getByRole("button", { name: "Apply" }).click();
  await playground.settled();
}

/** 3,000 requests at uneven times: too many for a profile to hold one by one. */
function unevenLog(path) {
  let at = 1_930_000_000_000;
  const rows = Array.from({ length: 3000 }, (_, index) => (at += 1 + ((index * index) % 997) ** 2));
  writeFileSync(path, `time\n${rows.join("\n")}`);
  return path;
}

test("a picked log is previewed, filtered and then replayed", async ({ playground, page }) => {
  await playground.open();
  await pick(playground, sample("apache.log"));
  await expect(fact(page, "Read")).toHaveText("5 requests from 5 rows");
  await expect(fact(page, "Gaps")).toContainText("2 over the idle lifetime of 15 min");
  await page.getByLabel("Leave out paths named like static files (1)").check();
  await expect(fact(page, "Skipped")).toHaveText("1 named like static files; 1 not a request");
  await apply(playground);
  expect((await playground.reports())[0].requests.arrived).toBe(4);
});

test("pasted text that is unclear is asked about", async ({ playground, page }) => {
  await playground.open();
  await playground.click("Import");
  await page.getByPlaceholder("Or paste here").fill("day\trequests\n01/02/2031\t5\n02/02/2031\t7");
  await expect(dialogOf(page).getByRole("alert")).toContainText("“01/02/2031” can be read in two ways");
  await expect(dialogOf(page).getByRole("button", { name: "Apply" })).toBeDisabled();
  await page.getByRole("button", { name: "day first" }).click();
  await expect(fact(page, "Span (UTC)")).toContainText("2 d, from 2031-02-01");
  await page.getByLabel("Requests for each one counted").fill("3");
  await page.keyboard.press("Enter");
  await expect(fact(page, "Read")).toHaveText("36 requests from 2 rows");
});

test("a dropped log and config file make one scenario", async ({ playground, page }) => {
  await playground.open();
  const texts = { a: readFileSync(sample("app-engine.jsonl"), "utf8"), b: "runtime: python312\ninstance_class: F4" };
  const dataTransfer = await page.evaluateHandle((texts) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(texts)) transfer.items.add(new File([text], name));
    return transfer;
  }, texts);
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(dialogOf(page).getByRole("row", { name: /instance_class/ })).toContainText("read");
  await expect(
    dialogOf(page)
      .getByRole("row", { name: /Cold starts/ })
      .getByRole("cell")
      .first(),
  ).toHaveText("1");
  await apply(playground);
  const [current] = await playground.reports();
  expect([current.name, current.instance_size.slice(0, 2), current.requests.arrived]).toEqual([
    "Current setup",
    "F4",
    4,
  ]);
  await expect(page.locator(".recorded")).toContainText("25% in the log");
});

/** A week of Lambda reports from a function that never boots: a ping every 5 minutes, and 700 users' requests. */
function warmedLog() {
  const users = Array.from({ length: 700 }, (_, index) => ((index * index * 7919) % 604_000) + 0.5);
  const pings = Array.from({ length: 2016 }, (_, index) => index * 300);
  const line = (duration) => (at) =>
    `${new Date(1.93e12 + at * 1000 + duration).toISOString()} REPORT RequestId: a\tDuration: ${duration} ms\tMemory Size: 512 MB\n`;
  return [...users.map(line(200)), ...pings.map(line(20))].join("");
}

test("a log is replayed, its pings can be kept, and a missing start-up time is asked for", async ({
  playground,
  page,
}) => {
  await playground.open();
  await pick(playground, { name: "lambda.log", mimeType: "text/plain", buffer: Buffer.from(warmedLog()) });
  await expect(dialogOf(page).getByRole("heading", { name: /Tepid reproduces your log within \d%/ })).toBeVisible();
  await expect(fact(page, "Read")).toHaveText("700 requests from 700 rows");
  const pings = page.getByLabel("Leave out pings and health checks (2,016)");
  await pings.click();
  await expect(fact(page, "Read")).toHaveText("2,716 requests from 2,716 rows");
  await pings.click();
  await expect(fact(page, "Read")).toHaveText("700 requests from 700 rows");
  await expect(dialogOf(page).getByRole("alert")).toContainText("start-up time is unknown");
  await dialogOf(page).getByLabel("Start-up time").fill("3s");
  await page.keyboard.press("Enter");
  await expect(dialogOf(page).getByText("start-up time is unknown")).toHaveCount(0);
  await apply(playground);
  await expect(playground.verdict).toContainText("Choose “Current setup”");
  expect((await playground.reports())[1].latency_ms.p99).toBeCloseTo(3200, -2);
});

test("a zip of logs and a spreadsheet are read", async ({ playground, page }) => {
  await playground.open();
  await pick(playground, "tests/samples/packed/logs.zip");
  await expect(fact(page, "Read")).toHaveText("8 requests from 8 rows");
  await page.getByRole("button", { name: "Remove logs.zip" }).click();
  await page.getByLabel("Files to import").setInputFiles("tests/samples/packed/counts.xlsx");
  await expect(fact(page, "Read")).toHaveText("1,200 requests from 4 rows");
});

test("a failed or cancelled import leaves the scenario as it was", async ({ playground, page }) => {
  await playground.open();
  const before = page.url();
  await pick(playground, { name: "<b>diary</b>", mimeType: "text/plain", buffer: Buffer.from("Dear diary") });
  await expect(dialogOf(page).getByRole("alert")).toContainText("In <b>diary</b>, this is no log");
  // A reader that never loads stands for a read that takes long.
  await page.route("**/importer*", () => {});
  await page.getByLabel("Files to import").setInputFiles(sample("apache.log"));
  await dialogOf(page).getByRole("button", { name: "Cancel" }).click();
  await expect(dialogOf(page).getByRole("alert")).toContainText("Cancelled");
  await page.keyboard.press("Escape");
  expect(page.url()).toBe(before);
});

test("exact times outlive a reload and a save, and a link falls back on the profile", async ({
  playground,
  page,
}, info) => {
  const log = unevenLog(info.outputPath("uneven.csv"));
  tepid(["import", log, "--out", info.outputPath("native.yaml")]);
  const exact = JSON.parse(tepid(["run", info.outputPath("native.yaml"), "--json"])).options;
  await playground.open();
  await pick(playground, log);
  await apply(playground);
  expect(await playground.reports()).toEqual(exact);

  await page.reload();
  await expect(page.locator(".recorded")).toContainText("from their exact times");
  await playground.settled();
  expect(await playground.reports()).toEqual(exact);

  const saved = [];
  page.on("download", async (download) => {
    const path = info.outputPath("saved", download.suggestedFilename());
    await download.saveAs(path);
    saved.push(path);
  });
  await playground.click("File");
  await playground.click("Save the scenario");
  await expect.poll(() => saved.length).toBe(2);
  expect(JSON.parse(tepid(["run", saved.find((path) => path.endsWith(".yaml")), "--json"])).options).toEqual(exact);

  // As for someone who has only the link.
  await page.evaluate(() => void indexedDB.deleteDatabase("tepid"));
  await page.reload();
  await playground.settled();
  await expect(page.locator("main")).toContainText("follows its compact profile");
  await playground.expectToMatchCommandLine();
  expect((await playground.reports())[0].latency_ms).not.toEqual(exact[0].latency_ms);

  await page.getByLabel("Scenario file").setInputFiles(saved);
  await apply(playground);
  expect(await playground.reports()).toEqual(exact);
});

for (const streams of [true, false]) {
  test(`a file of many pieces is read as on the command line, ${streams ? "with" : "without"} streams`, async ({
    playground,
    page,
  }, info) => {
    // The long rows outrun the reading ahead, so the importer goes back and forth between its two ways to read.
    const row = (index) => `${1_930_000_000 + index * index},/${"x".repeat(index % 1000 ? 5000 : 4e6)}\n`;
    const path = info.outputPath("long.csv");
    writeFileSync(path, `time,path\n${Array.from({ length: 3000 }, (_, index) => row(index + 1)).join("")}`);
    if (!streams) {
      await page.context().route(/importer\.js/, async (route) => {
        const body = `delete self.ReadableStreamBYOBReader;${readFileSync("dist/importer.js", "utf8")}`;
        await route.fulfill({ body, contentType: "text/javascript" });
      });
    }
    await playground.open();
    await pick(playground, path);
    await expect(fact(page, "Read")).toHaveText("3,000 requests from 3,000 rows");
    expect(tepid(["import", path])).toContain(await fact(page, "As a link").textContent());
  });
}

test("one click on Apply takes a filter that was just typed, and a choice keeps the focus", async ({
  playground,
  page,
}) => {
  const line = (_, minute) => {
    const time = new Date(minute * 60_000).toISOString().slice(11, 19);
    return `203.0.113.7 - - [03/Mar/2031:${time} +0000] "GET /${minute % 3 ? "shop" : "admin"}/${minute} HTTP/1.1" 200 512\n`;
  };
  await playground.open();
  await playground.click("Import");
  await page.getByLabel("Paste a log").fill(Array.from({ length: 900 }, line).join(""));
  const filter = page.getByLabel("Leave out paths or agents with");
  await filter.fill("/nothing");
  await filter.press("Enter");
  await expect(page.locator(".reading")).toBeHidden();
  await expect(filter).toBeFocused();
  await filter.fill("/admin");
  await page.getByRole("button", { name: "Apply" }).click({ delay: 100 });
  await expect(page.locator(".recorded")).toContainText("600 requests");
});
