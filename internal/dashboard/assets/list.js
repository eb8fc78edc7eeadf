// The list of sessions. Its filters are the address's query, which links within the page leave as it is.
import { get } from './api.js';
import { arrange, byId, draw, empty, field, h } from './dom.js';
import { keepFresh, Slot } from './live.js';
import { served } from './service.js';
import { ago, sessionLink, siteName, standing, stateBadge, time } from './words.js';

const pageSize = 50;
const filters = ['search', 'status', 'vendor'];
const placeKey = 'webai-place';
const work = new Slot();
let chosen = '';

/** How far the list of a query was loaded and scrolled. It outlasts a reload. @type {{query: string, pages: number, top: number}} */
let place = JSON.parse(sessionStorage.getItem(placeKey) ?? 'null') ?? { query: '', pages: 1, top: 0 };

const keepPlace = () => sessionStorage.setItem(placeKey, JSON.stringify(place));

export const forgetPlace = () => sessionStorage.removeItem(placeKey);

/** @param {(name: string) => string | null} valueOf */
const queryOf = (valueOf) => new URLSearchParams(filters.map((name) => [name, valueOf(name)?.trim() ?? '']).filter(([, value]) => value));

/** @param {AbortSignal} signal */
export function showList(signal) {
  let typing = 0;
  const readAddress = () => {
    const query = queryOf((name) => new URLSearchParams(location.search).get(name));
    if (query.has('vendor')) offerSite(query.get('vendor') ?? '');
    for (const name of filters) field(name).value = query.get(name) ?? '';
    load();
  };
  const writeAddress = () => {
    if (signal.aborted) return;
    const address = new URL(location.href);
    address.search = queryOf((name) => field(name).value).toString();
    history.replaceState(null, '', address);
    load();
  };
  signal.addEventListener('abort', () => work.stop());
  addEventListener('popstate', readAddress, { signal });
  byId('filters').onsubmit = (event) => event.preventDefault();
  byId('filters').oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(writeAddress, 200);
  };
  byId('older').onclick = () => {
    place.pages++;
    keepPlace();
    load();
  };
  byId('list').onscroll = () => {
    if (!byId('list').checkVisibility()) return;
    place.top = byId('list').scrollTop;
    keepPlace();
  };
  byId('index').onkeydown = moveFocus;
  readAddress();
}

function load() {
  const query = queryOf((name) => field(name).value);
  if (query.toString() !== place.query) place = { query: query.toString(), pages: 1, top: 0 };
  const { pages } = place;
  const signal = work.next();
  let placed = false;
  keepFresh(signal, () => 2000, async () => {
    const sessions = await fetchPages(query, pages, signal);
    const older = document.activeElement === byId('older') && byId('rows').lastElementChild;
    drawList(sessions, pages, query.size > 0);
    if (placed) return;
    placed = true;
    byId('list').scrollTop = place.top;
    if (older) (older.nextElementSibling ?? older).querySelector('a')?.focus();
  });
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
  for (const vendor of [...served.sites, ...sessions.map(({ vendor }) => vendor)]) offerSite(vendor);
  markRow(chosen);
  byId('older').hidden = sessions.length < pages * pageSize;
  draw(byId('no-rows'), [sessions.length > 0, filtered], () => {
    if (sessions.length > 0) return [];
    if (filtered) return [empty('Nothing matches', 'Try other words, or another state or site.')];
    return [empty('No sessions yet', h('a', { href: '#/ask' }, 'Ask here'), ', or from a terminal:', h('code', { class: 'command' }, 'webai query "Name a moon"'))];
  });
}

/** @param {Api.Session} session */
function row(session) {
  const { sessionId, title, vendor, label, createdAt, parent } = session;
  const link = byId(`row-${sessionId}`) ?? h('a', { id: `row-${sessionId}`, href: sessionLink(sessionId) });
  draw(link, [standing(session), title, ago(createdAt)], () => [
    h('span', { class: 'title', dir: 'auto' }, title || sessionId),
    h('span', { class: 'line' },
      stateBadge(session),
      h('span', {}, siteName(vendor)),
      label && h('bdi', { class: 'label' }, label),
      parent && h('span', {}, 'follow-up'),
      time(createdAt, ago)),
  ]);
  return link.parentElement ?? h('li', {}, link);
}

/** Sites with a profile of the user's own join the filter as they are seen. @param {string} vendor */
function offerSite(vendor) {
  const known = [...byId('vendor').querySelectorAll('option')].some((option) => option.value === vendor);
  if (!known) byId('vendor').append(h('option', { value: vendor }, siteName(vendor)));
}

/** The list is one stop for Tab, at the chosen row or else the first. The arrow keys move within it. @param {string} id */
export function markRow(id) {
  chosen = id;
  const links = [...byId('rows').querySelectorAll('a')];
  const current = links.find((link) => link.id === `row-${id}`);
  for (const link of links) {
    link.ariaCurrent = link === current ? 'true' : null;
    link.tabIndex = link === (current ?? links[0]) ? 0 : -1;
  }
}

/** On a phone the list was hidden meanwhile. @param {string} id */
export function focusRow(id) {
  byId('list').scrollTop = place.top;
  byId(`row-${id}`)?.focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const stops = [byId('search'), ...byId('rows').querySelectorAll('a')];
  const at = stops.findIndex((stop) => stop === document.activeElement);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (at < 0 || !step || event.isComposing) return;
  event.preventDefault();
  stops[at + step]?.focus();
}
