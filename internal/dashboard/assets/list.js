// The list of sessions, and its filters.
import { get } from './api.js';
import { arrange, byId, draw, empty, field, h } from './dom.js';
import { keepFresh, Slot } from './live.js';
import { ago, counted, sessionLink, siteName, sites, stateBadge, time } from './words.js';

const pageSize = 50;
const filters = ['search', 'status', 'vendor'];
const work = new Slot();
let chosen = '';

/** @param {AbortSignal} signal */
export function showList(signal) {
  let pages = 1;
  let typing = 0;
  const load = () => {
    if (signal.aborted) return;
    const query = new URLSearchParams(filters.map((name) => [name, field(name).value.trim()]).filter(([, value]) => value));
    const loading = work.next();
    // A search reads every prompt and answer, so it is repeated less often.
    keepFresh(loading, () => (query.has('search') ? 10_000 : 2000), async () => drawList(await fetchPages(query, pages, loading), pages, query.size > 0));
  };
  signal.addEventListener('abort', () => work.stop());
  for (const vendor of sites.keys()) offerSite(vendor);
  byId('filters').onsubmit = (event) => event.preventDefault();
  byId('filters').oninput = () => {
    pages = 1;
    clearTimeout(typing);
    typing = setTimeout(load, 200);
  };
  byId('older').onclick = () => {
    pages++;
    load();
  };
  byId('rows').onkeydown = moveFocus;
  load();
}

/** @param {URLSearchParams} query @param {number} pages @param {AbortSignal} signal */
async function fetchPages(query, pages, signal) {
  /** @type {Api.Session[]} */
  const sessions = [];
  for (let page = 0; page < pages && sessions.length === page * pageSize; page++) {
    const before = sessions.at(-1)?.sessionId ?? '';
    sessions.push(...(await get(`sessions?brief=true&limit=${pageSize}&before=${before}&${query}`, signal)).sessions);
  }
  return sessions;
}

/** @param {Api.Session[]} sessions @param {number} pages @param {boolean} filtered */
function drawList(sessions, pages, filtered) {
  arrange(byId('rows'), sessions.map(row));
  for (const { vendor } of sessions) offerSite(vendor);
  markRow(chosen);
  byId('older').hidden = sessions.length < pages * pageSize;
  draw(byId('no-rows'), [sessions.length > 0, filtered], () => {
    if (sessions.length > 0) return [];
    if (filtered) return [empty('Nothing matches', 'Try other words, or another state or site.')];
    return [empty('No sessions yet', 'Send a prompt, and it shows here:', h('code', { class: 'command' }, 'webai query "Name a moon"'))];
  });
}

/** @param {Api.Session} session */
function row({ sessionId, state, title, vendor, label, createdAt, warnings }) {
  const link = byId(`row-${sessionId}`) ?? h('a', { id: `row-${sessionId}`, href: sessionLink(sessionId) });
  draw(link, [state, ago(createdAt), warnings.length], () => [
    h('span', { class: 'title', dir: 'auto' }, title || sessionId),
    h('span', { class: 'line' },
      stateBadge(state),
      h('span', {}, siteName(vendor)),
      label && h('bdi', { class: 'label' }, label),
      warnings.length > 0 && h('span', { class: 'warn' }, counted(warnings.length, 'warning')),
      time(createdAt, ago)),
  ]);
  return link.parentElement ?? h('li', {}, link);
}

/** Sites with a profile of the user's own join the filter as they are seen. @param {string} vendor */
function offerSite(vendor) {
  const known = [...byId('vendor').querySelectorAll('option')].some((option) => option.value === vendor);
  if (!known) byId('vendor').append(h('option', { value: vendor }, siteName(vendor)));
}

/** @param {string} id */
export function markRow(id) {
  chosen = id;
  for (const link of byId('rows').querySelectorAll('a')) link.ariaCurrent = link.id === `row-${id}` ? 'true' : null;
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const item = document.activeElement?.closest('li');
  const next = event.key === 'ArrowDown' ? item?.nextElementSibling : event.key === 'ArrowUp' ? item?.previousElementSibling : null;
  if (!next) return;
  event.preventDefault();
  next.querySelector('a')?.focus();
}
