// Signing in, and which view the address names.
import { service, token } from './api.js';
import { askPane } from './ask.js';
import { showDetail } from './detail.js';
import { showDoctor } from './doctor.js';
import { byId, field } from './dom.js';
import { focusRow, forgetPlace, markRow, showList } from './list.js';
import { Slot } from './live.js';
import { watchService } from './service.js';
import { showTabs } from './tabs.js';

const views = new Map([['sessions', showList], ['tabs', showTabs], ['doctor', showDoctor]]);
const viewWork = new Slot();
const detailWork = new Slot();
const refusedKey = 'webai-refused';
let shown = { view: '', id: '' };

/** A token in the address must not stay in the history, or in a link that is copied. */
function takeToken() {
  const given = location.hash.match(/^#token=(.*)/)?.[1];
  if (given === undefined) return;
  history.replaceState(null, '', location.pathname + location.search);
  token.set(decoded(given));
}

function route() {
  takeToken();
  const [, named = '', given = ''] = location.hash.split('/');
  const id = decoded(given);
  const signedIn = Boolean(token.get());
  const view = !signedIn ? 'sign-in' : views.has(named) ? named : 'sessions';
  const asking = named === 'ask';
  for (const name of ['sign-in', ...views.keys()]) byId(name).hidden = name !== view;
  byId('sessions').classList.toggle('chosen', Boolean(id) || asking);
  byId('nav').hidden = byId('sign-out').hidden = !signedIn;
  document.title = 'webai';
  for (const link of byId('nav').querySelectorAll('a')) {
    link.ariaCurrent = link.hash === `#/${asking ? 'ask' : view}` ? 'page' : null;
    if (link.ariaCurrent) document.title = `${link.text} · webai`;
  }
  if (view !== shown.view) {
    const signal = viewWork.next();
    if (signedIn) watchService(signal);
    views.get(view)?.(signal);
  }
  detailWork.stop();
  if (view === 'sessions') {
    if (id) showDetail(id, detailWork.next());
    else byId('detail').replaceChildren(askPane());
    markRow(id);
    if (asking) byId('detail').querySelector('textarea')?.focus();
    else if (id && shown.view) byId('detail').focus({ preventScroll: true });
    else if (shown.id) focusRow(shown.id);
  } else if (!signedIn) {
    field('token').focus();
  }
  shown = { view, id };
}

/** @param {string} text */
function decoded(text) {
  return new URLSearchParams(`value=${text.replaceAll('+', '%2B').replaceAll('&', '%26')}`).get('value') ?? '';
}

/** @param {KeyboardEvent} event */
function jumpToSearch(event) {
  const typing = document.activeElement?.matches('input, textarea, select');
  if (event.key !== '/' || typing || event.ctrlKey || event.metaKey || !byId('search').checkVisibility()) return;
  event.preventDefault();
  byId('search').focus();
}

/** Loading the page anew leaves nothing in it of what the token showed. */
function signOut() {
  token.clear();
  forgetPlace();
  location.reload();
}

byId('sign-in').onsubmit = (event) => {
  event.preventDefault();
  token.set(field('token').value);
  field('token').value = '';
  route();
};
byId('sign-out').onclick = signOut;
service.addEventListener('refused', () => {
  sessionStorage.setItem(refusedKey, 'yes');
  signOut();
});
if (sessionStorage.getItem(refusedKey)) byId('refusal').textContent = 'The service refused that token.';
sessionStorage.removeItem(refusedKey);
addEventListener('keydown', jumpToSearch);
addEventListener('hashchange', route);
route();
