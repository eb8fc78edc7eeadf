// Keeping a view up to date, and saying so when that fails.
import { Problem } from './api.js';
import { byId, draw, h, messageOf } from './dom.js';

/** Tells, by the event `change`, that the service or its Chrome has come or gone. */
export const conditions = new EventTarget();

/** The failure of each loop that has one. @type {Map<object, string>} */
const troubles = new Map();

/** @param {object} loop @param {string} [message] */
function report(loop, message) {
  if (message) troubles.set(loop, message);
  else if (troubles.delete(loop) && troubles.size === 0) conditions.dispatchEvent(new Event('change'));
  const [first] = troubles.values();
  byId('trouble').hidden = !first;
  draw(byId('trouble'), first, () => [first && `${first} What you see may be out of date; trying again.`]);
}

/**
 * Calls refresh now, and again after each pause while the page is seen, until the signal.
 * @param {AbortSignal} signal @param {() => number} pause in milliseconds @param {() => Promise<void>} refresh
 * @returns {() => void} asks for a refresh at once
 */
export function keepFresh(signal, pause, refresh) {
  let wanted = true;
  let wake = () => {};
  const hurry = () => {
    wanted = true;
    wake();
  };
  document.addEventListener('visibilitychange', hurry, { signal });
  conditions.addEventListener('change', hurry, { signal });
  signal.addEventListener('abort', hurry);
  (async () => {
    while (!signal.aborted) {
      if (wanted || !document.hidden) {
        wanted = false;
        await refresh().then(() => report(hurry), (error) => signal.aborted || report(hurry, messageOf(error)));
      }
      if (wanted) continue;
      await new Promise((resolve) => setTimeout((wake = () => resolve(null)), pause()));
    }
    report(hurry);
  })();
  return hurry;
}

/** A place for the failure of something that the user did. One that was an outage's goes when conditions change. */
export class Complaint {
  element = h('div', { role: 'alert', class: 'complaint' });

  /** @param {unknown} error @param {string} [doubt] what to add if the service did not say what it did */
  show(error, doubt = '') {
    const unanswered = error instanceof Problem && error.status === 0;
    const notice = h('p', { class: 'notice bad' }, messageOf(error), unanswered && ` ${doubt}`);
    this.element.replaceChildren(notice);
    if (unanswered || (error instanceof Problem && error.status >= 500)) conditions.addEventListener('change', () => notice.remove(), { once: true });
  }

  clear() {
    this.element.replaceChildren();
  }
}

/** Holds the signal of one piece of work at a time. */
export class Slot {
  #controller = new AbortController();

  stop() {
    this.#controller.abort();
  }

  /** Ends the work so far, and returns the signal for the next. */
  next() {
    this.stop();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}
