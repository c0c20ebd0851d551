// Variations on the workloads, as JSON.

/**
 * @param {object} platform
 * @param {{duration?: string, rate?: string, work?: string, cpuShare?: number}} traffic By default, busy-cloud-run's.
 */
function scenario(platform, { duration = "1d", rate = "100/s", work = "200ms", cpuShare = 0.3 } = {}) {
  const app = { duration: { exponential: work }, cpu_share: cpuShare, startup: "1s" };
  return JSON.stringify({ version: 1, duration, traffic: [{ shape: "poisson", rate }], app, platform });
}

const LAMBDA = { kind: "lambda", memory: "128MiB", idle_life: "10m", max_life: "none", account_concurrency: 10000 };
const ONE_AT_A_TIME = { kind: "cloud-run", concurrency: 1, max_instances: 10000 };
const SERVER = { kind: "server", size: "e2-standard-8", count: 1, concurrency: 1000 };
const APP_ENGINE = { kind: "app-engine" };

export const OTHER_PLATFORMS = [
  APP_ENGINE,
  { kind: "app-engine-2011" },
  { kind: "azure-flex" },
  { kind: "azure-consumption" },
  { kind: "azure-premium" },
  SERVER,
].map((platform) => [platform.kind, scenario(platform)]);

/**
 * The same 3.6 million arrivals, so the time that each takes sets how many are in flight.
 * @param {object} platform
 * @param {number} count
 */
function withInFlight(platform, count, computingMs = 0) {
  return scenario(platform, { duration: "1h", rate: "1000/s", work: `${count}ms`, cpuShare: computingMs / count });
}

/** A name, a small scenario and a large one. */
export const PAIRS = [
  ["5,000 busy instances against 50, Lambda", withInFlight(LAMBDA, 50), withInFlight(LAMBDA, 5000)],
  ["5,000 busy instances against 50, Cloud Run", withInFlight(ONE_AT_A_TIME, 50), withInFlight(ONE_AT_A_TIME, 5000)],
  ["1,000 requests on one server against 10", withInFlight(SERVER, 10, 4), withInFlight(SERVER, 1000, 4)],
  ["40 hours against 4, Lambda", scenario(LAMBDA, { duration: "4h" }), scenario(LAMBDA, { duration: "40h" })],
  [
    "100 requests in a year against a day, App Engine",
    scenario(APP_ENGINE, { rate: "100/d" }),
    scenario(APP_ENGINE, { duration: "365d", rate: "100/365d" }),
  ],
];

/** What the studies are timed on, as YAML: about 17,000 requests an option. */
export const STUDIED = `
duration: 1d
free_tier: false
traffic: [{name: users, shape: daily, rate: 12/m}]
app: {duration: {p50: 150ms, p99: 900ms}, startup: 5s}
platform: {kind: cloud-run}
options: [{name: Do nothing}, {name: Resident, set: {warm.resident: 1}}, {name: Ping, set: {warm.cron.every: 4m}}]`;
