// The leased tabs, and whether each is still open.
import { get } from './api.js';
import { badge, byId, draw, empty, h } from './dom.js';
import { keepFresh } from './live.js';
import { ago, sessionLink, siteName, time } from './words.js';

/** @type {Record<string, [string, string]>} */
const verdicts = { alive: ['good', 'Alive'], gone: ['bad', 'Gone'], unknown: ['warn', 'Cannot tell'] };

/** @type {Record<string, string>} */
const uses = {
  reserved: 'Being opened', active: 'In use', pooled: 'Idle, kept for reuse', released: 'Idle, to be closed', scratch: 'Open for a check', closing: 'Being closed',
};

/** @param {AbortSignal} signal */
export function showTabs(signal) {
  draw(byId('leases'), null, () => [h('p', { class: 'empty' }, 'Asking the browser…')]);
  keepFresh(signal, () => 3000, async () => {
    /** @type {{leases: Api.Lease[]}} */
    const { leases } = await get('leases', signal);
    draw(byId('leases'), [leases, leases.map(({ since }) => ago(since))], () => [
      h('div', { class: 'card' }, leases.length > 0 ? table(leases) : empty('No tabs', 'webai opens one for each prompt, and keeps a few for reuse.')),
      leases.some(({ liveness }) => liveness === 'unknown') &&
        h('p', { class: 'muted small' }, '“Cannot tell” means that the browser did not answer, or is another node’s. Nothing is closed or sent again because of it.'),
    ]);
  });
}

/** @param {Api.Lease[]} leases */
function table(leases) {
  return h('table', { class: 'leases' },
    h('thead', {}, h('tr', {}, ...['Liveness', 'Site', 'Use', 'Since', 'Session', 'Tab'].map((name) => h('th', { scope: 'col' }, name)))),
    h('tbody', {}, ...leases.map(({ liveness, vendor, state, since, sessionId, targetId }) => h('tr', {}, ...[
      badge(...(verdicts[liveness] ?? verdicts.unknown)),
      siteName(vendor),
      uses[state] ?? state,
      time(since, ago),
      sessionId && h('a', { href: sessionLink(sessionId) }, h('code', {}, sessionId)),
      h('code', { title: targetId }, targetId.slice(0, 8)),
    ].map((cell) => h('td', {}, cell))))));
}
