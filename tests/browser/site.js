// A plain static server for dist/, from a nested folder, and the command line to compare the page with.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";

const FOLDER = "/some/nested/folder";

export const launchOptions = {
  executablePath: process.env.CHROMIUM || undefined,
  args: ["--disable-background-networking", "--disable-component-update"],
};

/** @typedef {{url: string, close: () => void}} Served */

/**
 * Each server has its own port, and so its own origin.
 * @param {import("node:http").RequestListener} respond
 * @returns {Promise<Served>}
 */
export async function serve(respond, folder = "") {
  const server = createServer(respond);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}${folder}/`, close: () => server.close().closeAllConnections() };
}

/** @returns {Promise<Served>} */
export function serveSite({ cors = false } = {}) {
  const files = sirv("dist", { dev: true });
  return serve((request, response) => {
    if (cors) response.setHeader("Access-Control-Allow-Origin", "*");
    if (!request.url?.startsWith(`${FOLDER}/`)) {
      response.writeHead(404).end();
      return;
    }
    request.url = request.url.slice(FOLDER.length);
    files(request, response);
  }, FOLDER);
}

/**
 * @param {string[]} args
 * @param {string} [input] Standard input.
 */
export function tepid(args, input) {
  return execFileSync("target/release/tepid", args, { input, encoding: "utf8", stdio: "pipe" }).trim();
}
