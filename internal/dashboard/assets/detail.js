// A session in its conversation, with the answers beside it, and its timeline.
import { events, get, Problem, sentence, sessionPath } from './api.js';
import { followUpForm } from './ask.js';
import { arrange, byId, draw, empty, h, onPress } from './dom.js';
import { download } from './files.js';
import { Complaint, keepFresh } from './live.js';
import { codesOf, timeline } from './timeline.js';
import { Turn } from './turn.js';
import { counted, moment, sessionLink, siteName, span, time } from './words.js';

/** @param {string} name of a session: its id or the start of that, its label, or "last" @param {AbortSignal} signal */
export function showDetail(name, signal) {
  const pane = byId('detail');
  const back = h('a', { class: 'back', href: '#/sessions' }, '‹ All sessions');
  const message = h('div', { class: 'message', role: 'status' }, h('p', { class: 'empty' }, 'Loading…'));
  pane.replaceChildren(back, message);
  pane.scrollTop = 0;

  /** @type {Conversation | undefined} */
  let conversation;
  const hurry = keepFresh(signal, () => (conversation?.isOpen() ? 500 : 4000), async () => {
    try {
      conversation ??= new Conversation((await get(sessionPath(name), signal)).sessionId, () => hurry(), signal);
      await conversation.refresh();
    } catch (error) {
      if (signal.aborted || !(error instanceof Problem)) throw error;
      const refused = error.status >= 400 && error.status < 500;
      if (refused || !conversation?.element.isConnected) {
        draw(message, error.message, () => [whyNot(error)]);
        arrange(pane, [back, message]);
      }
      if (refused) return;
      throw error;
    }
    if (signal.aborted || conversation.element.isConnected) return;
    arrange(pane, [back, conversation.element]);
    conversation.reveal();
  });
}

/** @param {Problem} problem */
function whyNot({ status, message, failure }) {
  if (status === 404) return empty('No such session', 'It may have been deleted, or the link mistyped.');
  if (failure?.errorCode !== 'session.target-ambiguous') return empty('The session cannot be shown', message);
  return empty('Several sessions fit', `${sentence(failure.message)} Give more of the id, or choose from `, h('a', { href: '#/sessions' }, 'the list'), '.');
}

class Conversation {
  #heading = h('div');
  #complaint = new Complaint();
  #export = h('button', {}, 'Export the thread');
  #thread = h('div', { class: 'thread' });
  #beside = h('div', { class: 'beside' });
  #steps = h('section');
  #facts = h('section');
  #codes = h('ul', { class: 'codes' });
  #technical = h('details', {}, h('summary', {}, 'Codes, for a bug report'), this.#codes);
  element = h('article', {}, h('header', {}, this.#heading, this.#export), this.#complaint.element,
    h('div', { class: 'columns' }, this.#thread, h('div', { class: 'side' }, this.#steps, this.#facts, this.#technical)));

  /** @type {Map<string, Turn>} */
  #turns = new Map();
  /** @type {Api.Event[]} */
  #events = [];

  /** @param {string} id of the chosen session @param {() => void} changed @param {AbortSignal} signal */
  constructor(id, changed, signal) {
    this.id = id;
    this.changed = changed;
    this.signal = signal;
  }

  isOpen() {
    return [...this.#turns.values()].some(({ session }) => !session.endedAt);
  }

  /** Scrolls to the chosen turn, unless it is the first. */
  reveal() {
    const turn = this.#turns.get(this.id);
    if (!turn) return;
    // On a narrow screen, answers that belong side by side stand one under another.
    if (this.#beside.isConnected && turn.element.offsetTop > this.#beside.offsetTop) turn.element.scrollIntoView();
    else if (turn.prompt.previousElementSibling) turn.prompt.scrollIntoView();
  }

  async refresh() {
    /** @type {Api.Related} */
    const related = await get(sessionPath(this.id, '/related'), this.signal);
    const briefs = new Map([...related.thread, ...related.beside].map((brief) => [brief.sessionId, brief]));
    this.#turns = new Map([...briefs].map(([id, brief]) => [id, this.#turns.get(id) ?? new Turn(brief, id === this.id, this.changed, this.signal)]));
    const turnOf = (/** @type {string} */ id) => /** @type {Turn} */ (this.#turns.get(id));
    // A few at a time, which leaves the browser a connection for Stop.
    const waiting = briefs.values();
    await Promise.all([1, 2, 3].map(async () => {
      for (const brief of waiting) await turnOf(brief.sessionId).load(brief);
    }));
    this.#events.push(...(await events(this.id, this.#events.at(-1)?.seq ?? 0, this.signal)));
    if (this.signal.aborted) return;
    const [thread, beside] = [related.thread, related.beside].map((sessions) => sessions.map(({ sessionId }) => turnOf(sessionId)));
    this.#drawTurns(thread, beside);
    this.#drawAround(thread, turnOf(this.id).session);
  }

  /** @param {Turn[]} thread @param {Turn[]} beside */
  #drawTurns(thread, beside) {
    const last = thread.findLast(({ session }) => !session.unsent);
    const compared = beside.length > 1;
    for (const turn of this.#turns.values()) {
      const ends = turn === last || (!thread.includes(turn) && !turn.session.unsent);
      turn.draw(ends ? followUpForm(turn.session) : null);
    }
    this.element.classList.toggle('compared', compared);
    this.element.classList.toggle('several', this.#turns.size > 1);
    arrange(this.#beside, compared ? beside.map(({ element }) => element) : []);
    arrange(this.#thread, thread.flatMap((turn) => [turn.prompt, turn.chosen && compared ? this.#beside : turn.element]));
  }

  /** @param {Turn[]} thread @param {Api.Session} session */
  #drawAround(thread, session) {
    const first = thread[0].session;
    const last = thread[thread.length - 1].session;
    draw(this.#heading, [first.title, thread.length], () => [
      h('h2', { dir: 'auto' }, first.title || first.sessionId),
      h('p', { class: 'line' }, time(first.createdAt, moment), thread.length > 1 && h('span', {}, counted(thread.length, 'turn')), first.label && h('bdi', { class: 'label' }, first.label)),
    ]);
    onPress(this.#export, () => download(sessionPath(last.sessionId, '/thread?format=markdown'), `webai-${last.sessionId}.md`, this.#complaint));
    draw(this.#steps, this.#events.length, () => timeline(this.#events));
    draw(this.#facts, [session.state, session.deadline, session.successor], () => factsOf(session));
    draw(this.#codes, [session.observations, session.error], () => codesOf(session));
    this.#technical.hidden = this.#codes.childElementCount === 0;
  }
}

/** @param {Api.Session} session */
function factsOf(session) {
  const link = (/** @type {string | undefined} */ id) => id && h('a', { href: sessionLink(id) }, h('code', {}, id));
  /** @type {[string, import('./dom.js').Child][]} */
  const facts = [
    ['Session', h('code', {}, session.sessionId)],
    ['Site', siteName(session.vendor)],
    ['Started', time(session.createdAt, moment)],
    ['Took', session.endedAt && span(Date.parse(session.endedAt) - Date.parse(session.createdAt))],
    ['Time limit', session.deadline && time(session.deadline, moment)],
    ['Text from', session.evidence && (session.evidence.source === 'record' ? 'The site’s record' : 'The page')],
    ['Effort', session.effort],
    ['Tool', session.tool],
    ['Account', session.account],
    ['Node', session.node],
    ['Resumes', link(session.predecessor)],
    ['Resumed in', link(session.successor)],
  ];
  return [h('h3', {}, 'Details'), h('dl', {}, ...facts.flatMap(([name, value]) => (value ? [h('dt', {}, name), h('dd', {}, value)] : [])))];
}
