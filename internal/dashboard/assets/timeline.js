// What happened to a session, in the user's words. The codes and their details are there for a bug report.
import { sentence } from './api.js';
import { h } from './dom.js';
import meanings from './meanings.js';
import { clock, counted, isLostFile, isUnreadPart, states, time } from './words.js';

/** The names and tones of events. Any other is a code of the ledger. @type {Map<string, [string, string]>} */
const kinds = new Map([
  ...states,
  ['sent', ['Sent', 'busy']],
  ['progress', ['Writing', 'busy']],
  ['download', ['Downloading', 'busy']],
  ['continued', ['Asked the site to go on', 'busy']],
  ['extended', ['Time limit extended', 'idle']],
  ['imported', ['Imported', 'idle']],
  ['tab:closed', ['The tab was closed', 'warn']],
  ['tab:recovered', ['The tab is back', 'good']],
  ['tab:reloaded', ['The tab was reloaded', 'idle']],
]);

/** In place of the meanings that speak of flags, or of how webai works inside. */
const plainer = new Map([
  ['target-identity-unverified', 'It was not clear which conversation the tab showed.'],
  ['tab-liveness-unverified', 'Chrome did not answer.'],
  ['activity-read-unverified', 'The page could not be seen for a while.'],
  ['record-unavailable', 'The site’s own copy of the answer could not be read, so the text is taken from the page.'],
  ['baseline-inferred-from-host', 'A command that named no session took this one.'],
  ['response-recovered-after-timeout', 'The answer was found just as the time ran out.'],
  ['stalled:idle', 'The site has shown nothing new for a long time.'],
  ['watcher-process-unverified', 'The program that waits for this answer has gone quiet.'],
  ['watcher-replaced', 'The program that waited for this answer had stopped, and another took over.'],
  ['watchdog-escalated', 'The programs that wait for this answer keep freezing.'],
  ['answer-part-unread', 'A part of the answer could not be read.'],
  ['layout-drifted', 'The site’s page has changed its design.'],
]);

/** @param {string} code */
export const meaning = (code) => plainer.get(code) ?? meanings[code] ?? 'Something could not be checked.';

/** What of an event's detail is for the user. @param {Api.Event} event */
function said({ event, detail }) {
  if (event === 'progress' || event === 'download') return detail;
  if (event === 'extended') return `By ${detail.split(' ')[1].replace(/(?<=\D)0s$/, '').replace(/(?<=h)0m$/, '').replace('m', ' min')}.`;
  if (event === 'failed' || event === 'unconfirmed') return detail && sentence(detail.replace(/^\S+: /, ''));
  if (isLostFile(event) || isUnreadPart(event) || event === 'stalled:blocked' || event === 'continued') return detail;
  return '';
}

/** @param {Api.Event[]} events */
export function timeline(events) {
  // Of a run of one event, the last says it all.
  const repeats = (/** @type {Api.Event} */ event, /** @type {Api.Event | undefined} */ next) => event.event === next?.event && (event.event === 'progress' || said(event) === said(next));
  const steps = events.filter((event, at) => !repeats(event, events[at + 1]));
  return [h('h3', {}, 'Timeline'), h('ol', { class: 'timeline' }, ...steps.map((step) => {
    const [name, tone] = kinds.get(step.event) ?? [meaning(step.event), 'warn'];
    return h('li', { class: tone }, h(kinds.has(step.event) ? 'strong' : 'span', {}, name), time(step.at, clock), said(step) && h('p', {}, said(step)));
  }))];
}

/** @param {Api.Session} session */
export function codesOf({ observations = [], error }) {
  return [
    error && h('li', {}, h('code', {}, error.errorCode)),
    ...observations.map(({ code, detail, count, last }) =>
      h('li', {}, h('code', {}, code), detail && h('p', {}, detail), h('p', { class: 'muted' }, `${counted(count, 'time')}, last at `, time(last, clock)))),
  ];
}
