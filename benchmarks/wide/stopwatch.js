// Milliseconds from an action to the frame after the last thing that it changes in the page.
window.stopwatch = (() => {
  const QUIET_MS = 150;
  let [started, changed, pending] = [0, 0, 0];

  const change = () => requestAnimationFrame(() => setTimeout(() => (changed = performance.now())));
  new MutationObserver(change).observe(document, { subtree: true, childList: true });
  const plainFetch = fetch;
  window.fetch = (...asked) => (pending++, plainFetch(...asked).finally(() => (pending--, change())));

  const start = () => (started = changed = performance.now());
  for (const type of ["keydown", "pointerdown"]) addEventListener(type, start, true);

  async function stop() {
    const isBusy = () => pending || document.querySelector("body.loading, .leaflet-zoom-anim");
    do await new Promise((resolve) => setTimeout(resolve, QUIET_MS / 5));
    while (isBusy() || performance.now() - changed < QUIET_MS);
    return changed - started;
  }

  return { start, stop };
})();
