// Filming a page of which nothing is known. This runs beside provider's scripts, and calls their functions.

const FILM_MS = 3600 * 1000;
const FILM_BATCH = 12; // frames kept between two calls
const FILM_VALUE = 120; // characters kept of an attribute other than class
const ZONE_DEPTH = 6;
const ZONE_MARGIN = 160; // how much taller than an editor the box of its buttons may be

/**
 * One node of a frame, as in frame.go.
 * @typedef {object} Shot
 * @property {string} [text]
 * @property {string} [tag]
 * @property {number} [id]
 * @property {number} [root] numbers the document or shadow root that it is in
 * @property {Record<string, string>} [attributes]
 * @property {number[]} [known] which of the known selectors match it
 * @property {boolean} [hidden]
 * @property {boolean} [zone] it holds an editor and its buttons
 * @property {boolean} [pointer] the mouse turns into a hand over it
 * @property {{value: string, label: string, width: number, bottom: number}} [editor]
 * @property {Shot[]} [children]
 */

/** @typedef {{known: string[], hidden: string, editors: string}} FilmSelectors */

/** @type {WeakMap<Node, number>} */
const filmIds = new WeakMap();
let filmCount = 0;
let filming = false;
let lastFilmed = '';
/** @type {string[]} */
let filmed = [];

/** @param {Node} node */
function filmId(node) {
  if (!filmIds.has(node)) filmIds.set(node, ++filmCount);
  return filmIds.get(node);
}

/** @param {number} id */
function filmedElement(id) {
  const element = all(document, '*').find((each) => filmIds.get(each) === id);
  return element instanceof HTMLElement ? element : undefined;
}

/**
 * The editor's form, or else the largest box around it that has room for little more than buttons.
 * @param {Element} editor
 */
function zoneOf(editor) {
  const form = closest(editor, 'form');
  if (form) return form;
  const tallest = editor.getBoundingClientRect().height + ZONE_MARGIN;
  let zone = editor;
  for (let depth = 0, next = parentOf(zone); depth < ZONE_DEPTH && next; depth++, next = parentOf(zone)) {
    if (depth > 0 && (next === document.body || next.getBoundingClientRect().height > tallest)) break;
    zone = next;
  }
  return zone;
}

/** @param {Element} editor */
const typedIn = (editor) => (isField(editor) ? editor.value : editor.textContent ?? '');

/** @param {Element} editor */
function editorShot(editor) {
  const { width, bottom } = editor.getBoundingClientRect();
  return { value: typedIn(editor), label: isField(editor) ? line(editor.labels?.[0]) : '', width, bottom };
}

/** @param {FilmSelectors} selectors */
function shootPage({ known, hidden, editors }) {
  const matches = known.map((selector) => new Set(all(document, selector)));
  const putAway = new Set(all(document, hidden));
  const fields = new Set(all(document, editors).filter(rendered));
  const zones = new Set([...fields].map(zoneOf));
  const hasHand = (/** @type {Element | null} */ element) => Boolean(element && getComputedStyle(element).cursor === 'pointer');

  /**
   * @param {Node} node
   * @param {boolean} inHidden
   * @param {boolean} inZone
   * @returns {Shot[]}
   */
  function shoot(node, inHidden, inZone) {
    if (node instanceof Text) return inHidden ? [] : [{ text: node.data }];
    if (!(node instanceof Element) || node.matches('script, style, template, noscript, link')) return [];
    const unseen = inHidden || putAway.has(node) || !rendered(node);
    const attributes = [...node.attributes].filter(({ name }) => name !== 'style')
      .map(({ name, value }) => [name, name === 'class' ? value : value.slice(0, FILM_VALUE)]);
    return [{
      tag: node.localName,
      id: filmId(node),
      root: filmId(node.getRootNode()),
      attributes: Object.fromEntries(attributes),
      known: matches.flatMap((found, at) => (found.has(node) ? [at] : [])),
      hidden: unseen,
      zone: zones.has(node),
      pointer: inZone && !unseen && hasHand(node) && !hasHand(parentOf(node)),
      editor: fields.has(node) ? editorShot(node) : undefined,
      children: isField(node) ? [] : childrenOf(node).flatMap((child) => shoot(child, unseen, inZone || zones.has(node))),
    }];
  }

  return JSON.stringify({ url: location.href, top: shoot(document.body ?? document.documentElement, false, false)[0] });
}

/**
 * Waits, and returns as JSON each way that the page has looked since the last call.
 * @param {FilmSelectors & {waitMs: number}} request
 */
async function film({ waitMs, ...selectors }) {
  function keep() {
    const frame = shootPage(selectors);
    if (frame !== lastFilmed) filmed[Math.min(filmed.length, FILM_BATCH)] = frame;
    lastFilmed = frame;
  }
  if (!filming) until(keep, FILM_MS, 1000);
  filming = true;
  await pause(waitMs);
  keep();
  const frames = filmed;
  filmed = [];
  return frames;
}

/**
 * Replaces an editor's draft by a line of text, and reports whether it took it.
 * @param {{id: number, text: string}} request
 */
async function typeInto({ id, text }) {
  const editor = filmedElement(id);
  if (!editor) return false;
  const taken = () => until(() => comparable(typedIn(editor)).trim() === text, 700);
  await clear(editor);
  if (!isField(editor)) {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }));
    if (await taken()) return true;
    await clear(editor);
  }
  document.execCommand('insertText', false, text);
  return Boolean(await taken());
}

/**
 * Presses a button, or Enter in an editor, if its markup is still as it was filmed: Stop may take Send's place.
 * @param {{id: number, attributes: Record<string, string>, enter: boolean}} request
 */
function pressFilmed({ id, attributes, enter: byEnter }) {
  const element = filmedElement(id);
  const same = ['data-testid', 'aria-label', 'type'].every((name) => (element?.getAttribute(name) ?? '').slice(0, FILM_VALUE) === (attributes[name] ?? ''));
  if (!element || !same || !usable(element)) return false;
  if (byEnter) pressEnter(element);
  else press(element);
  return true;
}

const filmMethods = { film, typeInto, pressFilmed, settle };
