// The snippets and links in the README and docs/, with this site in place of the example's address.
import { readdirSync, readFileSync } from "node:fs";
import { marked } from "marked";
import { expect, test } from "./fixtures.js";
import { serve } from "./site.js";

const EXAMPLE_SITE = "https://example.org/tepid/";
const pages = readdirSync("docs").filter((name) => name.endsWith(".md"));
const tokens = [];
for (const path of ["README.md", ...pages.map((name) => `docs/${name}`)]) {
  marked.walkTokens(marked.lexer(readFileSync(path, "utf8")), (token) => tokens.push(token));
}

test("every embed snippet shows a result, with the knobs that it names", async ({ playground, page }) => {
  const snippets = tokens.filter((token) => token.lang === "html").map((token) => token.text);
  expect(snippets.length).toBeGreaterThan(1);
  for (const snippet of snippets) {
    const html = `<!doctype html>${snippet.replaceAll(EXAMPLE_SITE, playground.url)}`;
    const host = await serve((_, response) => response.setHeader("Content-Type", "text/html").end(html));
    await page.goto(host.url);
    const embed = page.frameLocator("iframe");
    await expect(embed.locator("body")).toHaveAttribute("data-status", "done");
    await expect(embed.locator(".verdict, .comparison, canvas").first()).toBeVisible();
    await expect(embed.locator(".control label")).toHaveCount(snippet.split("knob=").length - 1);
    host.close();
  }
});

test("every file of the site that the docs name is served", async ({ site, request }) => {
  const code = tokens.filter((token) => token.type.startsWith("code")).map((token) => token.text);
  const files = code.flatMap((text) => [
    ...(text.match(new RegExp(`(?<=${EXAMPLE_SITE})[\\w./-]+`, "g")) ?? []),
    ...(text.match(/^posts\/.*/) ?? []),
  ]);
  expect(files).toContain("scenario.schema.json");
  for (const file of files) expect((await request.get(site.url + file)).status(), file).toBe(200);
});

test("the parts of a link that the docs spell out open that view", async ({ playground, page }) => {
  const parts = tokens.filter((token) => token.type === "codespan" && /^&(tab|zoom)=./.test(token.text));
  await page.goto(`${playground.url}#resident-or-cron${parts.map((token) => token.text).join("")}`);
  await playground.settled();
  const link = await playground.copied(() => playground.click("Copy link"));
  expect(parts.length).toBeGreaterThan(1);
  for (const { text } of parts) expect(link).toContain(text);
});
