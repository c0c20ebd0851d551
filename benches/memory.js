// Drags the opening scenario's sliders for some minutes, and prints what the page holds as it goes.
// usage: node benches/memory.js [MINUTES]
import { close, openPage, printHead, printRow } from "./harness.js";

const MINUTES = Number(process.argv[2] ?? 10);
const READINGS = 10;
/** Caches and allocators settle early, so the second half is set against the first. */
const ALLOWED_GROWTH = 1.1;

/**
 * Moves each slider in sight to and fro at the pace of the screen, and puts it back. Runs in the page.
 * @param {number} milliseconds
 * @returns {Promise<number>} The steps made.
 */
async function drag(milliseconds) {
  const end = performance.now() + milliseconds;
  let steps = 0;
  while (performance.now() < end) {
    for (const slider of document.querySelectorAll("input")) {
      if (slider.type !== "range" || !slider.checkVisibility()) continue;
      const start = Number(slider.value);
      for (let step = 1; step <= 24; step++, steps++) {
        slider.value = String(start + Math.round(6 * Math.sin((step / 12) * Math.PI)));
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        await new Promise(requestAnimationFrame);
      }
    }
  }
  return steps;
}

const page = await openPage();
const session = await page.context().newCDPSession(page);

/** Runs in the page. Starting its module again gives the instance that is running. */
async function pageWasmBytes() {
  const script = performance.getEntriesByType("resource").find(({ name }) => name.endsWith("/page.js"));
  const { default: start } = await import(String(script?.name));
  return (await start()).memory.buffer.byteLength;
}

/** @returns {Promise<Record<string, number>>} */
async function measure() {
  await page.waitForSelector("body[data-status=done]");
  // The first collection lets wasm-bindgen's finalisers run, and the second takes what they release.
  for (const _ of [1, 2]) {
    await session.send("HeapProfiler.collectGarbage");
    await page.waitForTimeout(200);
  }
  const { nodes, jsEventListeners } = await session.send("Memory.getDOMCounters");
  return {
    "Page heap, MB": (await session.send("Runtime.getHeapUsage")).usedSize / 1e6,
    "Page wasm, MB": (await page.evaluate(pageWasmBytes)) / 1e6,
    "Worker wasm, MB": Number(await page.getAttribute("body", "data-worker-bytes")) / 1e6,
    Workers: page.workers().length,
    "DOM nodes": nodes,
    Listeners: jsEventListeners,
  };
}

const names = Object.keys(await measure());
/** @type {Record<string, number>[]} */
const readings = [];
const started = Date.now();
printHead("Minute", "Slider steps", ...names);
for (let steps = 0; readings.length < READINGS; ) {
  const due = started + ((readings.length + 1) * MINUTES * 60_000) / READINGS;
  steps += await page.evaluate(drag, Math.max(due - Date.now(), 1));
  const reading = await measure();
  readings.push(reading);
  const figures = [(Date.now() - started) / 60_000, steps, ...Object.values(reading)];
  printRow(...figures.map((figure) => figure.toLocaleString("en", { maximumFractionDigits: 1 })));
}
await close();

/** @type {(name: string, from: number, to?: number) => number} */
const most = (name, from, to) => Math.max(...readings.slice(from, to).map((reading) => reading[name]));
const grown = names.filter((name) => most(name, READINGS / 2) > ALLOWED_GROWTH * most(name, 0, READINGS / 2));
if (grown.length > 0) throw new Error(`these grew: ${grown.join("; ")}`);
