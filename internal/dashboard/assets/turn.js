// One session within a conversation: its prompt, and its answer with all that belongs to that.
import { actions } from './actions.js';
import { answerElement } from './answer.js';
import { get, sessionPath } from './api.js';
import { announce, arrange, copyButton, draw, empty, h } from './dom.js';
import { download, filePath, filesOf } from './files.js';
import { Complaint } from './live.js';
import { noticesOf } from './notices.js';
import { waitsForChrome } from './service.js';
import { counted, sessionLink, siteName, standing, stateBadge } from './words.js';

export class Turn {
  prompt = h('div', { class: 'prompt', dir: 'auto' });
  #heading = h('div', { class: 'line' });
  #buttons = h('div', { class: 'actions' });
  #complaint = new Complaint();
  #notices = h('div', { class: 'notices' });
  #text = h('div', { class: 'text' });
  #files = h('div', { class: 'saved' });
  #followUp = h('div', { class: 'follow-up' });
  element = h('section', { class: 'reply', tabindex: '-1' },
    h('div', { class: 'card' }, h('header', {}, this.#heading, this.#buttons), this.#complaint.element, this.#notices, this.#text, this.#files), this.#followUp);

  #ended = new AbortController();
  /** What the list said of the session when it was last read in full. */
  #brief = '';
  /** @type {HTMLElement | undefined} */
  #answer;
  #answerKey = '';
  #standing = '';

  /** @param {Api.Session} session @param {boolean} chosen @param {() => void} changed @param {AbortSignal} signal */
  constructor(session, chosen, changed, signal) {
    this.session = session;
    this.chosen = chosen;
    this.changed = changed;
    this.signal = signal;
    this.element.ariaLabel = `Answer of ${siteName(session.vendor)}`;
    this.element.classList.toggle('current', chosen);
  }

  /** Reads the session and its text, unless it has ended whole and is as it was. @param {Api.Session} brief */
  async load(brief) {
    if (brief.endedAt && JSON.stringify(brief) === this.#brief && this.session.answerText !== undefined) return;
    const id = brief.sessionId;
    /** @type {Api.Session} */
    const session = await get(sessionPath(id), this.signal);
    const text = textOf(session);
    const key = JSON.stringify([text, session.artifacts.length]);
    if (text && key !== this.#answerKey) {
      const { html } = await get(sessionPath(id, '/rendered'), this.signal);
      this.#answer = await answerElement(html, (label) => download(filePath(id, label), label, this.#complaint));
    }
    this.#answerKey = key;
    this.#brief = JSON.stringify(brief);
    this.session = session;
  }

  /** @param {HTMLElement | null} followUp */
  draw(followUp) {
    const { session } = this;
    const [name] = standing(session);
    if (this.#standing && this.#standing !== name) {
      announce(`${siteName(session.vendor)}: ${name}.`);
      this.#complaint.clear();
    }
    this.#standing = name;
    if (session.endedAt) this.#ended.abort();

    const prompt = session.prompt || session.title;
    draw(this.prompt, prompt, () => [prompt || 'The prompt is not known.']);
    draw(this.#heading, [name, session.model, session.url], () => this.#headingOf(session));
    draw(this.#buttons, [session.state, session.successor, Boolean(textOf(session))], () => [
      ...actions(session, this.#complaint, this.changed, AbortSignal.any([this.signal, this.#ended.signal])),
      textOf(session) && copyButton('Copy the answer', () => textOf(this.session)),
    ]);
    draw(this.#notices, [name, session.error, session.successor, session.warnings], () => noticesOf(session));
    draw(this.#text, textOf(session) ? [this.#answerKey, unfinished(session)] : [name, session.characters], () => this.#textOf(session));
    draw(this.#files, session.artifacts, () => filesOf(session, this.signal));
    arrange(this.#followUp, followUp ? [followUp] : []);
  }

  /** @param {Api.Session} session */
  #headingOf(session) {
    const { sessionId, vendor, model, url } = session;
    return [
      h('h3', {}, siteName(vendor)),
      model && h('span', {}, model),
      stateBadge(session),
      this.chosen
        ? url?.startsWith('https://') && h('a', { href: url, target: '_blank', rel: 'noopener noreferrer' }, 'Open on the site')
        : h('a', { href: sessionLink(sessionId) }, 'Details'),
    ];
  }

  /** @param {Api.Session} session */
  #textOf(session) {
    const { state, characters, endedAt, answerText, unsent } = session;
    if (textOf(session)) return [unfinished(session) && h('p', { class: 'unfinished' }, unfinished(session)), this.#answer];
    if (answerText === '' || waitsForChrome(session)) return [];
    if (endedAt) return [empty('No answer', unsent ? 'The prompt never went out.' : 'The session ended before the site had written one.')];
    if (state === 'queued') return [empty('Waiting for its turn', 'The prompt has not gone out yet.')];
    return [empty('Waiting for the answer', characters ? `${counted(characters, 'character')} so far.` : 'It shows here as it is written.')];
  }
}

/** @param {Api.Session} session */
const textOf = ({ answerText, partialText }) => answerText ?? partialText ?? '';

/** @param {Api.Session} session */
function unfinished({ answerText, endedAt }) {
  if (answerText !== undefined) return '';
  return endedAt ? 'Unfinished text: the answer ended here.' : 'Unfinished text: more may come.';
}
