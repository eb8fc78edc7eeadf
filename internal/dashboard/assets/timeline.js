// What happened to a session, and what could not be checked or saved.
import { h } from './dom.js';
import { clock, counted, states, time } from './words.js';

/** The names and tones of events. Any other is a code of the ledger. @type {Map<string, [string, string]>} */
const kinds = new Map([
  ...states,
  ['sent', ['Sent', 'busy']],
  ['progress', ['Writing', 'busy']],
  ['download', ['Downloading', 'busy']],
  ['continued', ['Continued', 'busy']],
  ['extended', ['Extended', 'idle']],
  ['tab:closed', ['Tab closed', 'warn']],
  ['tab:recovered', ['Tab recovered', 'good']],
  ['tab:reloaded', ['Tab reloaded', 'idle']],
]);

/** @param {Api.Event[]} events */
export function timeline(events) {
  // Of a run of progress, the last says it all.
  const steps = events.filter(({ event }, at) => event !== 'progress' || events[at + 1]?.event !== 'progress');
  return [h('h3', {}, 'Timeline'), h('ol', { class: 'timeline' }, ...steps.map(({ at, event, detail }) => {
    const [name, tone] = kinds.get(event) ?? [event, 'warn'];
    return h('li', { class: tone }, h('strong', {}, name), time(at, clock), detail && h('p', {}, detail));
  }))];
}

/** @param {Api.Observation[]} entries */
export function observations(entries) {
  if (entries.length === 0) return [];
  return [h('h3', {}, 'Observations'), h('ul', { class: 'observations' }, ...entries.map(({ code, detail, count, first, last }) =>
    h('li', { class: 'notice warn' },
      h('code', {}, code),
      detail && h('p', {}, detail),
      count === 1
        ? h('p', { class: 'muted' }, 'Once, at ', time(first, clock))
        : h('p', { class: 'muted' }, `${counted(count, 'time')}, from `, time(first, clock), ' to ', time(last, clock)))))];
}
