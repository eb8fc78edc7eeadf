// Noting the user's hand in the page. The note belongs to the document, so it outlives the connection.

const inputHome = /** @type {{inputAt?: number}} */ (/** @type {unknown} */ (globalThis));

/**
 * Starts the note afresh.
 * @param {AbortSignal} signal
 */
function watchInput(signal) {
  delete inputHome.inputAt;
  /** @param {Event} event */
  function heard(event) {
    // An extension presses for the user with element.click(), which makes a PointerEvent. Our own clicks are MouseEvents.
    const scripted = event.type === 'click' && event instanceof PointerEvent;
    if (event.isTrusted || scripted) inputHome.inputAt = Date.now();
  }
  for (const type of ['pointerdown', 'click', 'keydown', 'beforeinput', 'paste', 'drop']) addEventListener(type, heard, { capture: true, passive: true, signal });
}

/** The nanoseconds since the last input, or 0 if there was none. */
const sinceInput = () => (inputHome.inputAt ? Math.max(1, Date.now() - inputHome.inputAt) * 1e6 : 0);
