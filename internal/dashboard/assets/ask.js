// Asking: a new prompt for one site or several, and a follow-up.
import { explain, submit } from './api.js';
import { announce, arrange, draw, h, onPress } from './dom.js';
import { Complaint, conditions } from './live.js';
import { served } from './service.js';
import { sessionLink, siteName, size } from './words.js';

const newKey = () => `dashboard-${crypto.getRandomValues(new Uint32Array(4)).join('-')}`;

/** The files that go with a prompt. */
class Attachments {
  /** @type {File[]} */
  files = [];
  list = h('ul', { class: 'attached', 'aria-label': 'Attached files' });
  picker = h('input', { type: 'file', multiple: '', hidden: '' });
  button = h('button', { type: 'button' }, 'Attach files');

  constructor() {
    this.button.onclick = () => this.picker.click();
    this.picker.onchange = () => {
      this.set([...this.files, ...(this.picker.files ?? [])]);
      this.picker.value = '';
    };
  }

  /** @param {File[]} files */
  set(files) {
    this.files = files;
    this.list.replaceChildren(...files.map((file) => {
      const remove = h('button', { type: 'button', class: 'quiet', 'aria-label': `Remove ${file.name}` }, '×');
      remove.onclick = () => {
        this.set(files.filter((other) => other !== file));
        this.button.focus();
      };
      return h('li', {}, h('bdi', {}, file.name), h('span', { class: 'muted' }, size(file.size)), remove);
    }));
    this.list.dispatchEvent(new Event('input', { bubbles: true }));
  }
}

/**
 * A form that queues a prompt, and then shows its session.
 * @param {string} label @param {HTMLElement | null} choices @param {() => object} fields of the request, besides the prompt
 */
function composer(label, choices, fields) {
  const prompt = h('textarea', { 'aria-label': label, placeholder: label, dir: 'auto' });
  const attachments = new Attachments();
  const complaint = new Complaint();
  const send = h('button', { type: 'button', class: 'primary', 'aria-keyshortcuts': 'Control+Enter' }, 'Send');
  const form = h('form', { class: 'composer card', 'aria-label': label }, prompt, attachments.list, choices, complaint.element,
    h('div', { class: 'actions' }, attachments.picker, attachments.button, h('span', { class: 'muted small shortcut' }, 'Ctrl+Enter sends'), send));

  // The key stays until the request changes, so that a second try after a lost reply sends nothing twice.
  let key = newKey();
  form.oninput = () => {
    key = newKey();
    complaint.clear();
  };
  form.onsubmit = (event) => event.preventDefault();
  form.onkeydown = (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) send.click();
  };
  onPress(send, async () => {
    complaint.clear();
    try {
      if (!prompt.value.trim()) throw new Error('Write a prompt first.');
      const sessions = await submit({ ...fields(), prompt: prompt.value }, attachments.files, key);
      const refused = sessions.find(({ sessionId }) => !sessionId)?.error;
      if (refused) throw new Error(`${explain(refused)} Send asks only the sites that have not been asked.`);
      prompt.value = '';
      attachments.set([]);
      announce('The prompt is queued.');
      if (form.isConnected) location.hash = sessionLink(sessions[0].sessionId);
    } catch (error) {
      complaint.show(error, 'It is safe to press Send again: the prompt goes out once.');
    }
  });
  return form;
}

/** A site to tick, and its model. @param {string} vendor */
function siteChoice(vendor) {
  const tick = h('input', { type: 'checkbox', value: vendor });
  const model = h('input', { placeholder: 'Default model', 'aria-label': `Model on ${siteName(vendor)}`, autocomplete: 'off', spellcheck: 'false' });
  return { vendor, tick, model, element: h('div', { class: 'site' }, h('label', {}, tick, siteName(vendor)), model) };
}

function newPane() {
  /** @type {Map<string, ReturnType<typeof siteChoice>>} */
  const choices = new Map();
  const [sites, outage] = [h('div', { class: 'sites', role: 'group', 'aria-label': 'Sites' }), h('div')];
  const update = () => {
    for (const vendor of served.sites) {
      if (choices.has(vendor)) continue;
      const choice = siteChoice(vendor);
      choice.tick.checked = choices.size === 0;
      choices.set(vendor, choice);
    }
    arrange(sites, [...choices.values()].map(({ element }) => element));
    draw(outage, served.chromeRunning, () => [!served.chromeRunning &&
      h('p', { class: 'muted small' }, 'Chrome is not running, so a prompt waits until it has started. ', h('a', { href: '#/doctor' }, 'Open Doctor'))]);
  };
  conditions.addEventListener('change', update);
  update();
  const form = composer('Your prompt', sites, () => {
    const ticked = [...choices.values()].filter(({ tick }) => tick.checked).map(({ vendor, model }) => ({ vendor, model: model.value.trim() }));
    if (ticked.length === 0) throw new Error('Tick at least one site.');
    if (ticked.length === 1) return ticked[0];
    return { vendor: ticked.map(({ vendor, model }) => (model ? `${vendor}:${model}` : vendor)).join(',') };
  });
  return h('div', { class: 'ask' }, h('h2', {}, 'Ask'), h('p', { class: 'muted' }, 'Tick several sites to see their answers side by side.'), form, outage);
}

/** Each form is made once, so that a draft outlasts a visit elsewhere. @type {Map<string, HTMLElement>} */
const forms = new Map();

/** @param {string} key @param {() => HTMLElement} make */
function kept(key, make) {
  const form = forms.get(key) ?? make();
  forms.set(key, form);
  return form;
}

export const askPane = () => kept('', newPane);

/** @param {Api.Session} session */
export const followUpForm = ({ sessionId, vendor }) => kept(sessionId, () => composer(`Follow up on ${siteName(vendor)}`, null, () => ({ session: sessionId, vendor })));
