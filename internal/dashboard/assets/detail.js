// One session: how it stands, its answer and files, and its timeline.
import { actions } from './actions.js';
import { events, get, Problem, sentence, sessionPath } from './api.js';
import { announce, byId, draw, empty, h } from './dom.js';
import { filesOf } from './files.js';
import { keepFresh } from './live.js';
import { observations, timeline } from './timeline.js';
import { counted, moment, remedy, sessionLink, siteName, span, stateBadge, states, time } from './words.js';

// The page's one piece of markup from outside is an answer, which the service has made safe.
const rendered = globalThis.trustedTypes?.createPolicy('answer', { createHTML: (html) => html });

/** @param {string} id @param {AbortSignal} signal */
export function showDetail(id, signal) {
  const pane = byId('detail');
  if (!id) return pane.replaceChildren(empty('Choose a session', 'Its answer, files and timeline show here, and follow it live.'));
  const back = h('a', { class: 'back', href: '#/sessions' }, '‹ All sessions');
  pane.replaceChildren(back, h('p', { class: 'empty' }, 'Loading…'));
  pane.scrollTop = 0;

  const [heading, buttons, refusal] = [h('div'), h('div', { class: 'actions' }), h('div', { role: 'alert' })];
  const [notice, answer, files, facts, steps, noted] = [h('div'), h('div'), h('section'), h('section'), h('section'), h('section')];
  const body = h('article', {}, h('header', {}, heading, buttons), refusal,
    h('div', { class: 'columns' }, h('div', {}, notice, answer, files), h('div', { class: 'side' }, steps, noted, facts)));
  /** @type {Map<number, Api.Event>} */
  const seen = new Map();
  /** @type {string | undefined} */
  let html;
  let state = '';
  let over = false;
  let following = false;

  // A stream that breaks, or ends before its session, is opened again by a later refresh.
  const follow = async (/** @type {boolean} */ ended) => {
    following = true;
    try {
      for await (const arrived of events(id, signal)) {
        const known = seen.size;
        for (const event of arrived) seen.set(event.seq, event);
        draw(steps, seen.size, () => timeline([...seen.values()]));
        if (seen.size > known) hurry();
      }
      following = ended;
    } catch {
      following = false;
    }
  };

  const hurry = keepFresh(signal, () => (over ? 15_000 : 3000), async () => {
    /** @type {Api.Session | undefined} */
    const session = await get(sessionPath(id), signal).catch((error) => {
      if (!(error instanceof Problem) || ![400, 404].includes(error.status)) throw error;
      if (!pane.querySelector('.empty h2')) pane.replaceChildren(back, empty('No such session', 'It may have been deleted, or the link cut short.'));
    });
    if (!session) return;
    if (session.answerText) html ??= (await get(sessionPath(id, '/rendered'), signal)).html;
    if (signal.aborted) return;
    if (!body.isConnected) pane.replaceChildren(back, body);
    over = Boolean(session.endedAt);
    if (!following) follow(over);
    if (state && state !== session.state) announce(`The session is now ${states.get(session.state)?.[0] ?? session.state}.`);
    state = session.state;

    const focused = buttons.contains(document.activeElement);
    draw(heading, [state, session.model, session.url], () => headingOf(session));
    draw(buttons, [state, session.successor], () => actions(session, refusal, hurry));
    if (focused && !buttons.contains(document.activeElement)) pane.focus({ preventScroll: true });
    draw(notice, [session.error, session.successor], () => [noticeOf(session)]);
    draw(answer, [html !== undefined, html === undefined && [state, session.characters, session.partialText]], () => [answerOf(session, html)]);
    draw(files, session.artifacts, () => filesOf(session, signal));
    draw(noted, session.observations, () => observations(session.observations ?? []));
    draw(facts, [state, session.deadline, session.successor], () => factsOf(session));
  });
}

/** @param {Api.Session} session */
function headingOf({ sessionId, title, state, vendor, model, label, url }) {
  return [
    h('h2', { dir: 'auto' }, title || sessionId),
    h('p', { class: 'line' },
      stateBadge(state),
      h('span', {}, siteName(vendor), model && ` · ${model}`),
      label && h('bdi', { class: 'label' }, label),
      url?.startsWith('https://') && h('a', { href: url, target: '_blank', rel: 'noopener noreferrer' }, 'Open the conversation')),
  ];
}

/** @param {Api.Session} session */
function noticeOf({ error, state, successor }) {
  if (!error || state === 'cancelled') return null;
  return h('div', { class: `notice ${state === 'failed' ? 'bad' : 'warn'}` },
    h('strong', {}, sentence(error.message)),
    successor ? h('p', {}, 'It was resumed in ', h('a', { href: sessionLink(successor) }, 'a later session'), '.') : h('p', {}, ...remedy(error.retryHint)),
    h('code', {}, error.errorCode));
}

/** @param {Api.Session} session @param {string | undefined} html */
function answerOf({ state, partialText, characters, endedAt, answerText, unsent }, html) {
  if (html !== undefined) {
    const answer = h('div', { class: 'answer card', dir: 'auto' });
    answer.innerHTML = rendered?.createHTML(html) ?? html;
    return answer;
  }
  if (partialText) return h('section', {}, h('h3', {}, 'Unfinished text'), h('div', { class: 'partial card', dir: 'auto' }, partialText));
  if (answerText === '') return null;
  const card = (/** @type {string} */ title, /** @type {string} */ text) => h('div', { class: 'card' }, empty(title, text));
  if (endedAt) return card('No answer', unsent ? 'The prompt never went out.' : 'The session ended before the site had written one.');
  if (state === 'queued') return card('Waiting for its turn', 'The prompt has not gone out yet.');
  return card('Waiting for the answer', `${characters ? `${counted(characters, 'character')} so far. ` : ''}It shows here once it is whole.`);
}

/** @param {Api.Session} session */
function factsOf(session) {
  const link = (/** @type {string | undefined} */ id) => id && h('a', { href: sessionLink(id) }, h('code', {}, id));
  /** @type {[string, import('./dom.js').Child][]} */
  const facts = [
    ['Session', h('code', {}, session.sessionId)],
    ['Started', time(session.createdAt, moment)],
    ['Took', session.endedAt && span(Date.parse(session.endedAt) - Date.parse(session.createdAt))],
    ['Time limit', session.deadline && time(session.deadline, moment)],
    ['Text from', session.evidence && (session.evidence.source === 'record' ? 'The site’s record' : 'The page')],
    ['Effort', session.effort],
    ['Tool', session.tool],
    ['Account', session.account],
    ['Node', session.node],
    ['Follows', link(session.parent)],
    ['Resumes', link(session.predecessor)],
    ['Resumed in', link(session.successor)],
  ];
  return [h('h3', {}, 'Details'), h('dl', {}, ...facts.flatMap(([name, value]) => (value ? [h('dt', {}, name), h('dd', {}, value)] : [])))];
}
