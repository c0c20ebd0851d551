// Keeps the keyboard's place when the control that has the focus is rebuilt, removed, hidden or disabled.
(() => {
  const CONTROLS = "a[href], button, input, select, summary, textarea";

  /** The focused control, and each of its ancestors with the control's position in it and its count of controls. */
  let last = /** @type {{control: HTMLElement, around: [HTMLElement, number, number][]} | undefined} */ (undefined);

  /** @param {HTMLElement} holder */
  const controlsIn = (holder) => /** @type {HTMLElement[]} */ ([...holder.querySelectorAll(CONTROLS)]);

  /** @param {HTMLElement} element */
  const isUsable = (element) => element.getClientRects().length > 0 && !element.matches(":disabled");

  addEventListener("focusin", ({ target: control }) => {
    last = undefined;
    if (!(control instanceof HTMLElement) || !control.matches(CONTROLS)) return;
    last = { control, around: [] };
    for (let holder = control.parentElement; holder && holder !== document.body; holder = holder.parentElement) {
      const controls = controlsIn(holder);
      last.around.push([holder, controls.indexOf(control), controls.length]);
    }
  });

  // A click on nothing takes the focus away on purpose.
  addEventListener("pointerdown", ({ target }) => {
    if (target instanceof Element && !target.closest(CONTROLS)) last = undefined;
  });

  function restore() {
    if (!last) return;
    const { control, around } = last;
    const isLost = document.activeElement === document.body || document.activeElement === control;
    if (!isLost || (control.isConnected && !control.matches(":disabled, [hidden], [hidden] *"))) return;
    const [holder, position, count] = around.find(([it]) => it.isConnected && isUsable(it)) ?? [];
    if (!holder) return;
    const controls = controlsIn(holder);
    const successor = controls.length === count ? controls[position ?? 0] : undefined;
    const heir = successor && isUsable(successor) ? successor : holder;
    if (heir === holder && !holder.hasAttribute("tabindex")) holder.tabIndex = -1;
    heir.focus({ preventScroll: true });
  }

  // The page changes in several steps, so this waits for the last.
  const observer = new MutationObserver(() => last && requestAnimationFrame(restore));
  observer.observe(document, { subtree: true, childList: true, attributeFilter: ["disabled", "hidden"] });
})();
