import { readdirSync } from "node:fs";
import { expect, test } from "./fixtures.js";

const EXAMPLES = readdirSync("www/scenarios").map((file) => file.replace(".yaml", ""));

/** Each backend's name in the side panel, one of its knobs, and a value that puts it to use. */
const BACKENDS = [
  ["Datastore or Firestore", "traffic.users.gets", "2"],
  ["Shared database", "traffic.users.rows", "2"],
  ["Streaming pipeline", "traffic.users.events", "2"],
  ["Logs and network", "network.log", "8KiB"],
];

const BACKEND_CHART = /hot entity|in the database|pipeline lag|pipeline workers|Bigtable nodes/;

/** 86,400 requests of 100 ms, on a machine that nothing slows. */
const PLAIN = `
duration: 1d
free_tier: false
traffic: [{name: users, shape: even, rate: 1/s}]
app: {duration: 100ms}
platform: {kind: server}
`;

async function openExample(playground, name) {
  await playground.page.goto(`${playground.url}#${name}`);
  await playground.settled();
}

async function add(playground, label) {
  await playground.page.getByRole("combobox", { name: "Add a backend" }).selectOption({ label });
  await playground.settled();
}

const charts = (page, title) => page.locator("figure").filter({ hasText: title });
const published = (page) => page.getByRole("group", { name: "Published figures beside Tepid's" });

for (const name of EXAMPLES) {
  test(`the example ${name} matches the command line, and fits a phone`, async ({ playground }) => {
    await openExample(playground, name);
    await playground.expectToMatchCommandLine();
    for (const width of [320, 360, 430]) {
      await playground.page.setViewportSize({ width, height: 700 });
      expect(await playground.tooWide(), `${width} px`).toEqual([]);
    }
  });
}

for (const [name, titles, figure] of [
  ["hot-counter", { "Hot entity": "longest wait for the hot entity" }, "1 to 100"],
  ["crawler", { Database: "clients in the database", "Work done": "share of the backlog" }, "200,000"],
  [
    "streaming-pipeline",
    { "Pipeline lag": "pipeline lag", "Pipeline workers": "busy against paid", Bigtable: "Bigtable nodes" },
    "10 to 11",
  ],
]) {
  test(`${name} charts its backend for each option and shows what was published`, async ({ playground, page }) => {
    await openExample(playground, name);
    const isDrawn = (canvas) =>
      canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
    for (const [chip, title] of Object.entries({ ...titles, Instances: /: (instances|one lane)/ })) {
      await playground.click(chip);
      // A backlog has no traffic that the options share.
      await expect(page.locator("figure")).toHaveCount(Number(name !== "crawler") + (await playground.names()).length);
      await expect(charts(page, title)).toHaveCount((await playground.names()).length);
      expect(await charts(page, title).first().locator("canvas").evaluate(isDrawn)).toBe(true);
    }
    await expect(published(page).locator("tbody tr").first().locator("td")).toHaveText([figure, /^[\d,.]+$/]);
  });
}

test("a datastore with gets adds their time to the latency and their reads to the bill", async ({ playground }) => {
  await playground.open(PLAIN);
  const [before] = await playground.reports();
  await add(playground, "Datastore or Firestore");
  await playground.type("traffic.users.gets", "5");
  const [after] = await playground.reports();
  // Five gets of 10 ms each. 5 × 86,400 × 30 reads a month, at $0.03 for 100,000.
  expect(after.latency_ms.mean - before.latency_ms.mean).toBeCloseTo(50, 3);
  expect(after.bill.monthly - before.bill.monthly).toBeCloseTo(3.888, 6);
  await playground.expectToMatchCommandLine();
  await playground.showTab("Bill");
  await expect(playground.page.getByRole("row", { name: /Firestore reads/ })).toContainText("$3.89");
});

for (const [label, knob, value] of BACKENDS) {
  test(`${label} can be added and removed, and leaves nothing behind`, async ({ playground, page }) => {
    await playground.open(PLAIN);
    const before = await playground.reports();
    await add(playground, label);
    await expect(charts(page, /hot entity|in the database/)).toHaveCount(0);
    await expect(page.getByRole("group", { name: label })).toContainText("Each request of “users”");
    await playground.type(knob, value);
    expect((await playground.reports())[0].bill.monthly).toBeGreaterThan(before[0].bill.monthly);
    await playground.click(`Remove ${label}`);
    await expect(playground.knob(knob)).toHaveCount(0);
    await expect(charts(page, BACKEND_CHART)).toHaveCount(0);
    expect(await playground.reports()).toEqual(before);
  });
}

test("a scenario without backends shows none of their knobs, charts or figures", async ({ playground, page }) => {
  await playground.open(PLAIN);
  await expect(page.locator("figure")).toHaveCount(2);
  await expect(charts(page, BACKEND_CHART)).toHaveCount(0);
  await expect(published(page)).toHaveCount(0);
  for (const [label, knob] of BACKENDS) {
    await expect(page.getByRole("group", { name: label })).toHaveCount(0);
    await expect(playground.knob(knob)).toHaveCount(0);
  }
});
