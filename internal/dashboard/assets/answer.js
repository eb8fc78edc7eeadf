// An answer's HTML in the page: its formulas typeset and its code highlighted, by libraries that load on first use.
import { copyButton, h } from './dom.js';

// The page's only markup from outside is an answer, which the service has made safe, and the highlighter's, which escapes its text.
const policy = globalThis.trustedTypes?.createPolicy('answer', { createHTML: (html) => html });

/** Longer code is left plain, for some grammars take quadratic time. */
const maxHighlighted = 30_000;
/** Milliseconds of typesetting after which the page gets a turn. */
const slice = 30;

/** @param {Element} element @param {string} html */
function setHTML(element, html) {
  element.innerHTML = policy?.createHTML(html) ?? html;
}

/** @param {string} path */
const library = (path) => import(`./lib/${path}`);

async function loadKatex() {
  const href = 'assets/lib/katex/katex.min.css';
  if (!document.querySelector(`link[href="${href}"]`)) document.head.append(h('link', { rel: 'stylesheet', href }));
  await library('katex/katex.min.js');
}

/** @param {HTMLElement} formula */
function typeset(formula) {
  const source = formula.textContent ?? '';
  const displayMode = formula.classList.contains('display');
  const delimiter = displayMode || source.startsWith('\\') ? 2 : 1;
  try {
    katex.render(source.slice(delimiter, -delimiter), formula, { displayMode, strict: false, maxSize: 20 });
  } catch {
    formula.textContent = source;
    formula.title = 'This formula could not be typeset.';
  }
}

/** @param {HTMLElement} code */
const languageOf = (code) => code.className.replace('language-', '');

/** @param {HTMLElement} code @param {Highlighter} highlighter */
function highlight(code, highlighter) {
  const [language, text] = [languageOf(code), code.textContent ?? ''];
  if (text.length <= maxHighlighted && highlighter.getLanguage(language)) setHTML(code, highlighter.highlight(text, { language, ignoreIllegals: true }).value);
}

/**
 * Works on elements with a library. If that cannot be loaded they stay as they were written, which is still whole.
 * @param {NodeListOf<HTMLElement>} elements @param {() => Promise<any>} load @param {(element: HTMLElement, library: any) => void} work
 */
async function enhance(elements, load, work) {
  if (elements.length === 0) return;
  const loaded = await load().then((value) => ({ value }), () => null);
  let began = performance.now();
  for (const element of loaded ? elements : []) {
    work(element, loaded?.value);
    if (performance.now() - began < slice) continue;
    await new Promise((resolve) => setTimeout(resolve));
    began = performance.now();
  }
}

/** @param {string} html @param {(label: string) => void} save downloads a file of the session */
export async function answerElement(html, save) {
  const answer = h('div', { class: 'answer', dir: 'auto' });
  setHTML(answer, html);
  if (answer.querySelector('.plain')) answer.prepend(h('p', { class: 'muted small' }, 'Shown as plain text, because formatting it would take too long.'));
  for (const link of answer.querySelectorAll('a')) {
    const { file } = link.dataset;
    if (file === undefined) continue;
    link.title = `Download ${file}`;
    link.onclick = (event) => {
      event.preventDefault();
      save(file);
    };
  }
  for (const code of /** @type {NodeListOf<HTMLElement>} */ (answer.querySelectorAll('pre > code'))) {
    const bar = h('div', { class: 'code-bar' }, h('span', {}, languageOf(code)), copyButton('Copy the code', () => code.textContent ?? ''));
    const block = h('div', { class: 'code', dir: 'ltr' }, bar);
    code.parentElement?.before(block);
    block.append(code.parentElement ?? '');
  }
  await Promise.all([
    enhance(answer.querySelectorAll('.math'), loadKatex, typeset),
    enhance(answer.querySelectorAll('code[class^="language-"]'), async () => (await library('highlight/highlight.min.js')).default, highlight),
  ]);
  return answer;
}
