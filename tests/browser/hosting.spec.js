import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { expect, tepid, test } from "./fixtures.js";

test("the site asks only its own folder for files, for the importer only on demand, and for none unversioned", async ({
  playground,
  page,
  context,
}) => {
  const requested = [];
  context.on("request", (request) => requested.push(request.url().split("#")[0]));
  await playground.open();
  expect(requested.filter((url) => url.includes("importer"))).toEqual([]);
  await playground.saved(() => playground.pick("Save the scenario"));
  expect(requested.filter((url) => !url.startsWith(playground.url))).toEqual([]);
  const files = requested.map((url) => url.slice(playground.url.length)).filter(Boolean);
  expect(files.join()).toMatch(/simulator\.js.*importer_bg\.wasm/);
  expect(files.filter((file) => file.endsWith("page_bg.wasm"))).toHaveLength(1);
  expect(files.filter((file) => !/[-=][0-9a-f]{12,16}(\b|_)/.test(file))).toEqual([]);
  await expect.poll(() => page.workers().some((worker) => worker.url().includes("importer"))).toBe(false);
});

test("a worker from another build is refused, with a message", async ({ playground, page, context }) => {
  const body = 'self.wasm_bindgen = async () => postMessage({ Ready: { build: "another" } });';
  await context.route("**/importer.js*", (route) => route.fulfill({ contentType: "text/javascript", body }));
  await playground.open();
  await playground.pick("Save the scenario");
  await expect(page.getByText("has been updated")).toBeVisible();
});

test("the first result needs no later part, and one that cannot load gives a message and another try", async ({
  playground,
  page,
  context,
}) => {
  await context.route("**/split_*.wasm", (route) => route.abort());
  await page.goto(playground.url);
  await playground.settled();
  await playground.expectToMatchCommandLine();
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
  await expect(page.getByRole("button", { name: "Copy link" })).toBeDisabled();
  await page.getByRole("tab", { name: "Bill" }).click();
  await expect(page.getByRole("tabpanel")).toBeEmpty();
  await context.unrouteAll();
  await playground.click("Try again");
  await expect(page.getByRole("tabpanel").getByRole("table").first()).toBeVisible();
  await expect(page.getByRole("button", { name: "Copy link" })).toBeEnabled();
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a host that does not know wasm's media type serves the whole page", async ({ playground, page, context }) => {
  await context.route("**/*.wasm", async (route) =>
    route.fulfill({ response: await route.fetch(), contentType: "application/octet-stream" }),
  );
  await playground.open();
  await playground.showTab("Bill");
  await expect(page.getByRole("tabpanel").getByRole("table").first()).toBeVisible();
});

test("the archive of ./dev package runs from a plain static server", async ({ playground, page }, info) => {
  const folder = info.outputPath("tepid");
  mkdirSync(folder, { recursive: true });
  execFileSync("tar", ["-xzf", `target/${tepid(["--version"]).replace(" ", "-")}-site.tar.gz`, "-C", folder]);
  expect(["LICENSE-MIT", "LICENSE-APACHE"].filter((name) => !existsSync(`${folder}/${name}`))).toEqual([]);
  const server = spawn("python3", ["-u", "-m", "http.server", "0", "--bind", "127.0.0.1"], { cwd: info.outputPath() });
  try {
    const [greeting] = await once(server.stdout, "data");
    playground.url = `http://127.0.0.1:${String(greeting).match(/port (\d+)/)[1]}/tepid/`;
    await playground.open();
    await playground.expectToMatchCommandLine();
    expect(String((await playground.saved(() => playground.pick("Save the scenario"))).bytes)).toContain("traffic:");
    await page.goto(`${playground.url}posts/resident-or-cron.html`);
    await expect(page.frameLocator("iframe").first().locator("body")).toHaveAttribute("data-status", "done");
  } finally {
    server.kill();
  }
});
