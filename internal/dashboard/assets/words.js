// How states, sites, times and sizes read.
import { badge, h } from './dom.js';
import { waitsForChrome } from './service.js';

/** Each state's name and tone. @type {Map<string, [string, string]>} */
export const states = new Map([
  ['queued', ['Queued', 'idle']],
  ['submitting', ['Sending', 'busy']],
  ['sent', ['Answering', 'busy']],
  ['saving', ['Saving', 'busy']],
  ['complete', ['Complete', 'good']],
  ['failed', ['Failed', 'bad']],
  ['unconfirmed', ['Unconfirmed', 'warn']],
  ['cancelled', ['Cancelled', 'idle']],
]);

/** @param {string} code */
export const isLostFile = (code) => code.startsWith('file-artifact-');

/** @param {string} code */
export const isUnreadPart = (code) => code.startsWith('answer-part-unread');

/** How a session stands, as a name and a tone, which its state alone does not say. @param {Api.Session} session @returns {[string, string]} */
export function standing(session) {
  if (waitsForChrome(session)) return ['Waiting for Chrome', 'warn'];
  if (session.state === 'complete' && session.warnings.some(isLostFile)) return ['File missing', 'warn'];
  if (session.state === 'complete' && session.warnings.some(isUnreadPart)) return ['Part unread', 'warn'];
  return states.get(session.state) ?? [session.state, 'idle'];
}

/** @param {Api.Session} session */
export function stateBadge(session) {
  const [name, tone] = standing(session);
  return badge(tone, name);
}

const sites = new Map([['chatgpt', 'ChatGPT'], ['claude', 'Claude'], ['gemini', 'Gemini'], ['grok', 'Grok']]);

/** @param {string} vendor */
export const siteName = (vendor) => sites.get(vendor) ?? vendor;

/** @param {string} id */
export const sessionLink = (id) => `#/sessions/${encodeURIComponent(id)}`;

/** Sets the command that ends a remedy apart, for copying. @param {string} text */
export function remedy(text) {
  const [, words = text, command] = text.match(/^(|.*?: )(webai [^.]*)$/) ?? [];
  return [words, command && h('code', { class: 'typed' }, command)];
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** @param {number} milliseconds */
export function span(milliseconds) {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** @param {string} at */
export function ago(at) {
  const minutes = Math.floor((Date.now() - Date.parse(at)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' });
}

/** @param {string} at */
export const clock = (at) => new Date(at).toLocaleTimeString(undefined, { hourCycle: 'h23' });

/** @param {string} at */
export const moment = (at) => new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' });

/** @param {string} at @param {(at: string) => string} format */
export const time = (at, format) => h('time', { datetime: at, title: new Date(at).toLocaleString() }, format(at));

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${Number((bytes / 1000 ** power).toFixed(1))} ${['B', 'kB', 'MB', 'GB'][power]}`;
}
