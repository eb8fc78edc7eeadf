// Stop, extend and resume.
import { explain, post, sessionPath } from './api.js';
import { announce, byId, h, messageOf, onPress } from './dom.js';
import { sessionLink } from './words.js';

/** @returns {Promise<boolean>} */
function confirmStop() {
  const dialog = /** @type {HTMLDialogElement} */ (byId('confirm-stop'));
  return new Promise((resolve) => {
    const settle = (/** @type {boolean} */ stop) => () => {
      resolve(stop);
      dialog.close();
    };
    byId('really-stop').onclick = settle(true);
    byId('keep-going').onclick = dialog.oncancel = settle(false);
    dialog.showModal();
  });
}

/**
 * The buttons that a session's state allows. The service has the last word, and its refusal is shown.
 * @param {Api.Session} session @param {HTMLElement} refusal @param {() => void} changed
 */
export function actions({ sessionId, state, url, unsent, successor, warnings, endedAt }, refusal, changed) {
  /** @param {string} name @param {string} style @param {() => Promise<void>} work */
  const button = (name, style, work) => onPress(h('button', { class: style }, name), async () => {
    refusal.replaceChildren();
    await work().catch((error) => refusal.replaceChildren(h('p', { class: 'notice bad' }, messageOf(error))));
    changed();
  });
  /** @param {string} route @param {object} [body] */
  const call = async (route, body = {}) => {
    const result = await post(sessionPath(sessionId, route), body);
    if (result.error && (result.sessionId ?? sessionId) === sessionId) throw new Error(explain(result.error));
    return result;
  };
  const missing = warnings.some((warning) => warning.startsWith('file-artifact-'));
  const resumable = url && !unsent && !successor && (['failed', 'unconfirmed'].includes(state) || (state === 'complete' && missing));
  return [
    state === 'sent' && button('Extend by 30 min', '', () => call('/extend', { by: '30m' }).then(() => announce('Extended by 30 minutes.'))),
    !endedAt && state !== 'saving' && button('Stop', 'danger', async () => {
      if (await confirmStop()) await call('/stop');
    }),
    resumable && button('Resume', 'primary', async () => {
      location.hash = sessionLink((await call('/resume')).sessionId);
    }),
  ];
}
