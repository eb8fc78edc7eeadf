// What a reader must know before they trust an answer, or wait for one.
import { canResume } from './actions.js';
import { sentence } from './api.js';
import { h } from './dom.js';
import { waitsForChrome } from './service.js';
import { meaning } from './timeline.js';
import { counted, isLostFile, isUnreadPart, remedy, sessionLink } from './words.js';

/** The codes that bear on the answer itself. Others tell how it was fetched, and are left to the timeline. */
const caveats = ['model-differs', 'prompt-altered-by-site', 'completion-unverified', 'multiple-candidates', 'stop-not-pressed', 'context-file-skipped'];

/** @param {string} tone @param {string} title @param {import('./dom.js').Child[]} rest */
const notice = (tone, title, ...rest) => h('div', { class: `notice ${tone}` }, h('strong', {}, title), ...rest);

/** @param {Api.Session} session */
export function noticesOf(session) {
  const { observations = [], successor } = session;
  const having = (/** @type {(code: string) => boolean} */ test) => observations.filter(({ code }) => test(code));
  return [
    waitsForChrome(session) && chromeGone(session),
    failure(session),
    lostFiles(session, having(isLostFile)),
    unreadParts(session, having(isUnreadPart)),
    ...having((code) => caveats.includes(code)).map(({ code, detail }) => notice('warn', meaning(code), detail && h('p', {}, sentence(detail)))),
    successor && h('p', { class: 'notice idle' }, h('span', {}, 'It was resumed in ', h('a', { href: sessionLink(successor) }, 'a later session'), '.')),
  ];
}

/** @param {Api.Session} session */
function chromeGone({ state }) {
  const then = state === 'queued' ? 'The prompt has not gone out, and goes once Chrome is back.' : 'The answer is looked for again once Chrome is back. Nothing is sent twice.';
  return notice('warn', 'Chrome has gone, or does not answer.', h('p', {}, `${then} `, h('a', { href: '#/doctor' }, 'Open Doctor')));
}

/** @param {Api.Session} session */
function failure(session) {
  const { error, state, successor } = session;
  if (!error || state === 'cancelled') return null;
  const late = state === 'unconfirmed' && canResume(session);
  const advice = late ? ['The answer may still come. Resume looks for it in the conversation, and does not send the prompt again.'] : remedy(error.retryHint);
  return notice(state === 'failed' ? 'bad' : 'warn', sentence(error.message), !successor && h('p', {}, ...advice));
}

/** @param {Api.Session} session @param {Api.Observation[]} lost */
function lostFiles(session, lost) {
  if (lost.length === 0) return null;
  const items = lost.map(({ code, detail = '' }) => {
    const [name, ...why] = detail.split(': ');
    return h('li', {}, name && h('bdi', {}, `${name}: `), meaning(code), why.length > 0 && ` (${why.join(': ')})`);
  });
  const large = lost.some(({ code }) => code === 'file-artifact-too-large');
  return notice('warn', `${counted(lost.length, 'file')} of this answer could not be saved.`, h('ul', {}, ...items),
    canResume(session) && h('p', {}, 'Resume opens the conversation and fetches the files again. It does not send the prompt again.'),
    canResume(session) && large && h('p', {}, ...remedy(`The size limit stays, unless you raise it: webai sessions resume ${session.sessionId} --max-artifact-size 10GB`)));
}

/** @param {Api.Session} session @param {Api.Observation[]} parts */
function unreadParts({ url }, parts) {
  if (parts.length === 0) return null;
  const there = url?.startsWith('https://') ? h('a', { href: url, target: '_blank', rel: 'noopener noreferrer' }, 'the conversation') : 'the conversation';
  return notice('warn', `${counted(parts.length, 'part')} of this answer could not be read.`,
    h('ul', {}, ...parts.map(({ detail }) => h('li', {}, h('bdi', {}, detail || 'A part without a name')))),
    h('p', {}, 'webai does not know this kind of content, so the text below lacks it, and Resume would not bring it. The rest is whole. See it in ', there, '.'));
}
