// Signing in, and which view the address names.
import { service, token } from './api.js';
import { showDetail } from './detail.js';
import { showDoctor } from './doctor.js';
import { byId, field } from './dom.js';
import { markRow, showList } from './list.js';
import { Slot } from './live.js';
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
  history.replaceState(null, '', location.pathname);
  token.set(new URLSearchParams(`token=${given.replaceAll('+', '%2B')}`).get('token') ?? '');
}

function route() {
  takeToken();
  const [, named = '', id = ''] = location.hash.split('/');
  const signedIn = Boolean(token.get());
  const view = !signedIn ? 'sign-in' : views.has(named) ? named : 'sessions';
  for (const name of ['sign-in', ...views.keys()]) byId(name).hidden = name !== view;
  byId('nav').hidden = byId('sign-out').hidden = !signedIn;
  document.title = 'webai';
  for (const link of byId('nav').querySelectorAll('a')) {
    link.ariaCurrent = link.hash === `#/${view}` ? 'page' : null;
    if (link.ariaCurrent) document.title = `${link.text} · webai`;
  }
  if (view !== shown.view) views.get(view)?.(viewWork.next());
  detailWork.stop();
  if (view === 'sessions') {
    byId('sessions').classList.toggle('chosen', Boolean(id));
    showDetail(id, detailWork.next());
    markRow(id);
    if (id && shown.view) byId('detail').focus({ preventScroll: true });
    else if (shown.id) byId(`row-${shown.id}`)?.focus();
  } else if (!signedIn) {
    field('token').focus();
  }
  shown = { view, id };
}

/** Loading the page anew leaves nothing in it of what the token showed. */
function signOut() {
  token.clear();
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
addEventListener('hashchange', route);
route();
