// Says so when the page's own WebAssembly cannot start, or stops. Once it runs, it reports every other fault itself.
(() => {
  /** The page removes this as it starts, and with it any message about an error that did not stop it after all. */
  const loading = () => document.getElementById("loading");

  /** @param {string} text */
  function show(text) {
    if (!document.body || document.getElementById("fault")) return;
    const reload = Object.assign(document.createElement("button"), { textContent: "Reload" });
    reload.addEventListener("click", () => location.reload());
    const notice = Object.assign(document.createElement("div"), { id: "fault", className: "notice error" });
    notice.setAttribute("role", "alert");
    notice.append(`${text}${location.hash ? " Your scenario is in the address." : ""}`, reload);
    loading()?.replaceChildren();
    // An open dialog would cover the message, and may hold text that is worth copying first.
    (loading() ?? document.querySelector("dialog[open]") ?? document.body).prepend(notice);
    document.body.dataset.status = "error";
  }

  /** @param {unknown} cause What was thrown, or the element that did not load. */
  function report(cause) {
    if (typeof WebAssembly === "undefined") {
      show("Tepid needs WebAssembly, which this browser lacks or has turned off. Turn it on, or try another browser.");
    } else if (cause instanceof WebAssembly.RuntimeError) {
      show("Tepid has crashed.");
    } else if (loading() && cause instanceof WebAssembly.CompileError) {
      show("Tepid could not be started: its download is damaged, or this browser is too old or blocks WebAssembly.");
    } else if (loading() && (cause instanceof Error || cause instanceof HTMLScriptElement)) {
      show("Tepid could not be loaded. Check your connection.");
    }
  }

  addEventListener("error", (event) => report(event.error ?? event.target), { capture: true });
  addEventListener("unhandledrejection", (event) => report(event.reason));
})();
