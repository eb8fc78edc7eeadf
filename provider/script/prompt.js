// Reading all of a prompt as the page shows it, signs included.

const WHOLE_TEXT = 'whole:'; // begins a hash of all of a prompt
const EDGE = '\u001f'; // as likeness.Edge
const PROMPT_FURNITURE = 'button, svg, style, script, .sr-only, .cdk-visually-hidden, .cm-gutters, .line-numbers-rows, .linenumber';

/** A look is made at each change of the page, and a prompt may be a megabyte. */
const promptsRead = /** @type {WeakMap<Element, {raw: string, text: string, shown: string}>} */ (new WeakMap());

/**
 * The text that an element stands for, if it is a formula or an emoji drawn as an image.
 * @param {Element} element
 */
function sourceOf(element) {
  if (element instanceof HTMLImageElement) return /^\p{Extended_Pictographic}[^\p{L}]*$/u.test(element.alt) ? element.alt : '';
  return element.matches('.katex, math') ? element.querySelector('annotation')?.textContent : undefined;
}

/**
 * The text of an exchange's prompt, and its hash.
 * @param {Layout} layout
 * @param {Exchange} exchange
 * @returns {{text: string, shown: string}}
 */
function promptOf(layout, { prompt }) {
  if (!prompt) return { text: '', shown: WHOLE_TEXT };
  const raw = textIn(prompt);
  const known = promptsRead.get(prompt);
  if (known?.raw === raw) return known;
  const furniture = [PROMPT_FURNITURE, layout.composer_extras].filter(Boolean).join(', ');
  /** @type {(element: Element) => string} */
  const read = (element) => childrenOf(element).map((node) => {
    if (node instanceof Text) return node.data;
    if (!(node instanceof Element) || node.matches(furniture)) return '';
    return EDGE + (sourceOf(node) ?? read(node)) + EDGE;
  }).join('');
  const parts = outermost(within(prompt, layout.prompt_text));
  const text = (parts.length ? parts : [prompt]).map(read).join(EDGE);
  const now = { raw, text, shown: WHOLE_TEXT + hash(text.replaceAll(EDGE, '').replace(/\s+/g, ' ').trim()) };
  promptsRead.set(prompt, now);
  return now;
}
