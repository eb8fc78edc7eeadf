// A document that a card of the answer opens in a panel: a text, or code in an editor that draws only the lines in view.

/** How long an editor may be scrolled for its lines, in milliseconds. */
const SCROLL_TIME = 20000;

/**
 * The lines that an editor has drawn, by their distance from its top. One that does not place its lines draws them all.
 * @param {Element} editor
 * @param {string} selector
 * @returns {[number, string][]}
 */
const drawnLines = (editor, selector) => all(editor, selector).map((each, at) => {
  const top = parseFloat(/** @type {HTMLElement} */ (each).style.top);
  return [Number.isNaN(top) ? at : top, textIn(each).replaceAll('\u00a0', ' ')];
});

/**
 * Scrolls an editor both as a wheel does and as a scroll bar does, since editors heed one or the other.
 * @param {Element} editor
 * @param {string} selector
 * @param {number} distance
 */
async function scrollEditor(editor, selector, distance) {
  const tops = () => drawnLines(editor, selector).map(([top]) => top).join();
  const [before, first] = [tops(), all(editor, selector)[0]];
  const untaken = first?.dispatchEvent(new WheelEvent('wheel', { deltaY: distance, bubbles: true, cancelable: true, composed: true }));
  for (let box = untaken ? parentOf(first) : null; box && holds(editor, box); box = parentOf(box)) {
    const from = box.scrollTop;
    box.scrollTop += distance;
    if (box.scrollTop !== from) break;
  }
  return Boolean(await until(() => tops() !== before, 2000, 50, 0));
}

/**
 * Collects an editor's lines by scrolling through it. They are whole if they fill its height without a gap.
 * @param {Element} editor
 * @param {string} selector
 */
async function scrollThrough(editor, selector) {
  const first = /** @type {HTMLElement | undefined} */ (all(editor, selector)[0]);
  const lines = new Map(drawnLines(editor, selector));
  if (!first?.style.top) return { lines: [...lines.values()], whole: Boolean(first) && !first?.parentElement?.style.height };
  const step = parseFloat(first.style.height) || first.offsetHeight;
  const height = parseFloat(first.parentElement?.style.height ?? '');
  const tops = () => [...lines.keys()].sort((a, b) => a - b);
  const gapless = () => tops().every((top, at, sorted) => top - (sorted[at - 1] ?? -step / 2) < 1.5 * step);
  const full = () => gapless() && (tops().at(-1) ?? 0) + 2 * step > height;
  const [deadline, page] = [performance.now() + SCROLL_TIME, Math.max(step, (lines.size - 2) * step)];
  let moved = false;
  for (const distance of tops()[0] < step ? [page] : [-page, page]) {
    while (!full() && performance.now() < deadline && await scrollEditor(editor, selector, distance)) {
      moved = true;
      drawnLines(editor, selector).forEach(([top, text]) => lines.set(top, text));
    }
  }
  // An editor may scroll a view's height past its last line, or be higher than a short text.
  const spare = height - (tops().at(-1) ?? 0) - step;
  const ended = (moved || height <= editor.clientHeight) && spare <= editor.clientHeight && performance.now() < deadline;
  return { lines: tops().map((top) => lines.get(top) ?? ''), whole: full() || (gapless() && ended) };
}

/**
 * The panel of an answer's document, opened if need be, once it has come to rest.
 * @param {{site: Site, anchor: Anchor, card: number}} request
 */
async function documentPanel({ site, anchor, card: number }) {
  const { layout, exchanges, at } = glance(site, anchor);
  const card = layout && exchanges && documentsOf(layout, exchanges[at])[number - 1];
  if (!layout || !card) return undefined;
  const { panel: anyPanel, selected, text, editor, tab } = layout.document;
  const panel = () => (within(card, selected).length ? shown(layout, anyPanel)[0] : undefined);
  if (!panel()) {
    const old = textIn(shown(layout, anyPanel)[0]);
    press(card.firstElementChild ?? card);
    // The card may be marked before its document has replaced another's.
    await until(() => panel() && textIn(panel()) !== old, 5000);
  }
  const content = () => [text, editor].flatMap((selector) => shown(layout, selector, panel() ?? card)).find((each) => textIn(each).trim());
  const codeTab = panel() && !content() && await until(() => content() ?? shown(layout, tab, panel())[0], 5000);
  if (codeTab && !content()) press(codeTab);
  if (!panel() || !await until(content, 5000)) return undefined;
  for (let round = 0; round < 20; round++) {
    const held = textIn(content());
    if (!await until(() => textIn(content()) !== held, 500)) return { layout, content: content() };
    await pause(300);
  }
  return undefined;
}

/**
 * Opens a document, and returns its HTML, or the lines that its editor has drawn. With scroll, those are all that it will draw.
 * @param {{site: Site, anchor: Anchor, card: number, scroll: boolean}} request
 */
async function openDocument(request) {
  const { layout, content } = await documentPanel(request) ?? {};
  if (!layout || !content) return {};
  const { editor, line: lineSelector, language } = layout.document;
  if (!editor || !content.matches(editor)) return { html: /** @type {Element} */ (drawnCopy(content, new Map())).outerHTML };
  const named = { language: language ? within(content, `[${language}]`)[0]?.getAttribute(language) : '' };
  if (request.scroll) return { ...named, ...await scrollThrough(content, lineSelector) };
  return { ...named, lines: drawnLines(content, lineSelector).sort(([a], [b]) => a - b).map(([, text]) => text) };
}
