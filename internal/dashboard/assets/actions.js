// Stop, extend and resume.
import { explain, post, Problem, sessionPath } from './api.js';
import { announce, byId, h, onPress } from './dom.js';
import { isLostFile, sessionLink, siteName } from './words.js';

/**
 * Asks whether to stop a session. The answer is no as soon as the signal says that the question is out of date.
 * @param {Api.Session} session @param {AbortSignal} signal @returns {Promise<boolean>}
 */
function confirmStop({ title, vendor, sessionId }, signal) {
  const dialog = /** @type {HTMLDialogElement} */ (byId('confirm-stop'));
  byId('stop-which').replaceChildren(h('bdi', {}, title), h('span', { class: 'muted small' }, `${siteName(vendor)} · `, h('code', {}, sessionId)));
  return new Promise((resolve) => {
    const settle = (/** @type {boolean} */ stop) => {
      signal.removeEventListener('abort', keepGoing);
      resolve(stop);
      dialog.close();
    };
    const keepGoing = () => settle(false);
    signal.addEventListener('abort', keepGoing);
    byId('really-stop').onclick = () => settle(true);
    byId('keep-going').onclick = dialog.oncancel = keepGoing;
    dialog.showModal();
  });
}

/** @param {Api.Session} session */
export const canResume = ({ state, url, unsent, successor, warnings }) =>
  Boolean(url) && !unsent && !successor && (['failed', 'unconfirmed'].includes(state) || (state === 'complete' && warnings.some(isLostFile)));

/**
 * The buttons that a session's state allows. The service has the last word, and its refusal is shown.
 * @param {Api.Session} session @param {import('./live.js').Complaint} complaint @param {() => void} changed
 * @param {AbortSignal} signal ends when the session does, or is no longer shown
 */
export function actions(session, complaint, changed, signal) {
  const { sessionId, state, endedAt } = session;
  /** @param {string} name @param {string} style @param {() => Promise<void>} work */
  const button = (name, style, work) => onPress(h('button', { class: style }, name), async () => {
    complaint.clear();
    await work().catch((error) => complaint.show(error, 'It is not known whether that was done.'));
    changed();
  });
  /** @param {string} route @param {object} [body] */
  const call = async (route, body = {}) => {
    const result = await post(sessionPath(sessionId, route), body);
    if (result.error && (result.sessionId ?? sessionId) === sessionId) throw new Problem(explain(result.error), 200);
    return result;
  };
  return [
    state === 'sent' && button('Extend by 30 min', '', () => call('/extend', { by: '30m' }).then(() => announce('Extended by 30 minutes.'))),
    !endedAt && state !== 'saving' && button('Stop', 'danger', async () => {
      if (await confirmStop(session, signal)) await call('/stop');
    }),
    canResume(session) && button('Resume', 'primary', async () => {
      location.hash = sessionLink((await call('/resume')).sessionId);
    }),
  ];
}
