// Doctor's findings. They are fetched on request, since checking the sites opens tabs.
import { get, limits } from './api.js';
import { badge, byId, h, messageOf, onPress } from './dom.js';
import { conditions, Slot } from './live.js';
import { clock, counted, remedy } from './words.js';

/** @type {Record<string, [string, string]>} */
const statuses = { ok: ['good', 'Fine'], warn: ['warn', 'Warning'], fail: ['bad', 'Failed'], unknown: ['warn', 'Cannot tell'] };
const work = new Slot();

/** @param {AbortSignal} signal */
export function showDoctor(signal) {
  signal.addEventListener('abort', () => work.stop());
  conditions.addEventListener('change', () => byId('check-sites').ariaDisabled || check(false), { signal });
  onPress(byId('check-sites'), () => check(true));
  onPress(byId('check'), () => check(false));
  check(false);
}

/** @param {boolean} sites */
async function check(sites) {
  const signal = work.next();
  byId('verdict').textContent = sites ? 'Opening each site for a moment…' : 'Checking…';
  try {
    /** @type {{checks: Api.Check[]}} */
    const { checks } = await get(`doctor?sites=${sites}`, signal, sites ? limits.transfer : limits.act);
    const findings = checks.filter(({ status }) => status !== 'ok').length;
    byId('verdict').textContent = `${findings ? `${counted(findings, 'finding')} to look at` : 'All is well'}, as of ${clock(new Date().toISOString())}.` +
      (sites ? '' : ' The sites were not checked.');
    byId('checks').replaceChildren(h('ul', { class: 'checks card' }, ...checks.map(finding)));
  } catch (error) {
    if (signal.aborted) return;
    byId('verdict').textContent = 'The checks could not be made.';
    byId('checks').replaceChildren(h('p', { class: 'notice bad' }, messageOf(error)));
  }
}

/** @param {Api.Check} check */
function finding({ name, status, message, advice }) {
  return h('li', {},
    h('strong', {}, name),
    badge(...(statuses[status] ?? statuses.unknown)),
    h('div', {}, h('p', {}, message), advice && h('p', { class: 'advice' }, ...remedy(advice))));
}
