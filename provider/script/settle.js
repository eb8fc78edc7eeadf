// Waiting for a page that is still starting up.

const SETTLE_STEP_MS = 100;

/**
 * Waits until no request has ended and no element has come or gone for a while, or else to the end.
 * The while is counted in steps, so that a page too busy to run timers does not pass for a still one.
 * @param {{stillMs: number, waitMs: number}} request
 */
async function settle({ stillMs, waitMs }) {
  let requests = 0;
  const observer = new PerformanceObserver(() => { requests++; });
  observer.observe({ type: 'resource' });
  const activity = () => `${document.readyState} ${requests} ${[document, ...shadowRoots()].map((root) => root.querySelectorAll('*').length)}`;
  const end = performance.now() + waitMs;
  for (let still = 0; still < stillMs && performance.now() < end;) {
    const before = activity();
    await pause(SETTLE_STEP_MS);
    still = activity() === before ? still + SETTLE_STEP_MS : 0;
  }
  observer.disconnect();
}
