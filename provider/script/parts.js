// The content of a turn. Whatever its answer draws is in a body, is listed by the layout, or is handed over as beside them.

/** What tells of an answer on any site, and is no part of it. */
const COMMON_FURNITURE = '[role=status], [role=progressbar], [role=separator], time';

/**
 * Whether an element hides itself. Formulas and drawings are not asked: they hide their source, which is wanted.
 * @param {Element} element
 */
function hidesItself(element) {
  if (!(element instanceof HTMLElement) || element.checkVisibility({ visibilityProperty: true })) return false;
  if (getComputedStyle(element).display === 'none') return true;
  const invisible = (/** @type {Element | null} */ each) => Boolean(each && getComputedStyle(each).visibility !== 'visible');
  return invisible(element) && !invisible(parentOf(element)) && all(element, '*').every(invisible);
}

/**
 * The size at which a picture is drawn, which tells an icon from a figure. It is '' if that says nothing.
 * @param {Element} element
 */
function drawnSize(element) {
  // A component with no content that takes up room draws it where no script can look.
  const opaque = element.localName.includes('-') && !childrenOf(element).some((child) => !(child instanceof Comment));
  if (!opaque && !element.matches('svg, img, canvas, iframe, [role=img]')) return '';
  const { width, height } = element.getBoundingClientRect();
  if (opaque && Math.min(width, height) < 64) return '';
  const broken = element instanceof HTMLImageElement && !element.naturalWidth;
  return broken || !(width || height) ? '' : `${Math.round(width)} ${Math.round(height)}`;
}

/**
 * A copy of a node as it is drawn, which says in attributes what only the live page knows.
 * @param {Node} node
 * @param {Map<Node, Element>} copies gets the copy of each element
 * @returns {Node}
 */
function drawnCopy(node, copies) {
  const copy = node instanceof HTMLSlotElement ? inertDocument.createDocumentFragment() : inertDocument.importNode(node);
  if (node instanceof Element && copy instanceof Element) {
    copies.set(node, copy);
    if (hidesItself(node)) copy.setAttribute('hidden', '');
    const size = drawnSize(node);
    if (size && !copy.hasAttribute('data-webai-size')) copy.setAttribute('data-webai-size', size);
  }
  for (const child of childrenOf(node)) {
    if (!(child instanceof HTMLStyleElement || child instanceof HTMLScriptElement || child instanceof Comment)) copy.appendChild(drawnCopy(child, copies));
  }
  return copy;
}

/**
 * The HTML of each thing that the answer draws apart from the given elements.
 * @param {Element[]} answers
 * @param {Element[]} bodies
 * @param {Element[]} listed
 * @param {Map<Node, Element>} copies
 */
function besides(answers, bodies, listed, copies) {
  const known = new Set([...bodies, ...listed]);
  const holders = new Set([...answers, ...[...known].flatMap(pathTo)]);
  /** @type {string[]} */
  const pieces = [];
  /** @param {Element} element */
  const visit = (element) => {
    const copy = copies.get(element);
    if (known.has(element) || copy?.hasAttribute('hidden')) return;
    if (copy && !holders.has(element)) {
      pieces.push(copy.outerHTML);
      return;
    }
    // A button around a file or an image is that one's.
    if (element.matches('button, [role=button]') && !bodies.some((body) => holds(element, body))) return;
    for (const child of childrenOf(element)) {
      if (child instanceof Element && (copies.has(child) || child instanceof HTMLSlotElement)) visit(child);
      else if (child instanceof Text && child.data.trim()) pieces.push(Object.assign(inertDocument.createElement('span'), { textContent: child.data }).outerHTML);
    }
  };
  answers.forEach(visit);
  return pieces;
}

/**
 * The cards of an answer's documents. One that the body holds whole is read with the body.
 * @param {Layout} layout
 * @param {Exchange} exchange
 */
function documentsOf(layout, exchange) {
  const cards = inAnswer(layout, exchange, layout.document.card).filter(rendered);
  return layout.document.panel ? cards : cards.filter((card) => !bodiesOf(layout, exchange).some((body) => holds(body, card)));
}

/**
 * A prompt and its answer as a page of their own, under bare copies of their ancestors, on which selectors may rely.
 * @param {Exchange} exchange
 * @param {Map<Node, Element>} copies
 */
function turnHtml({ prompt, answers }, copies) {
  const top = inertDocument.createElement('div');
  for (const element of prompt && !copies.has(prompt) ? [prompt, ...answers] : answers) {
    /** @type {Element} */
    let parent = top;
    for (const ancestor of pathTo(element).slice(0, -1)) {
      if (!(ancestor instanceof Element) || ancestor.matches('html, body, slot')) continue;
      const shell = copies.get(ancestor) ?? parent.appendChild(inertDocument.importNode(ancestor));
      copies.set(ancestor, shell);
      parent = shell;
    }
    parent.append(copies.get(element) ?? drawnCopy(element, copies));
  }
  return top.innerHTML;
}

/**
 * What an exchange's answer holds. Its bodies are copied if asked for; all of it once the page marks it as finished.
 * @param {Layout} layout
 * @param {Exchange} exchange
 * @param {Element[]} bodies
 * @param {{withText: boolean, finished: boolean}} wanted
 */
function contentOf(layout, exchange, bodies, { withText, finished }) {
  const cards = documentsOf(layout, exchange);
  const size = [...bodies, ...cards].reduce((sum, each) => sum + textIn(each).length, 0);
  /** @type {Map<Node, Element>} */
  const copies = new Map();
  const copied = withText || finished;
  const matches = (/** @type {string} */ selector) => exchange.answers.flatMap((answer) => within(answer, selector));
  const offered = copied ? [layout.file, layout.image].flatMap(matches) : [];
  if (copied) exchange.answers.forEach((answer) => drawnCopy(answer, copies));
  offered.forEach((each) => copies.get(each)?.setAttribute('data-webai-offered', ''));
  const htmlOf = (/** @type {Element} */ element) => copies.get(element)?.outerHTML ?? '';
  const parts = bodies.map((body) => ({ id: attribute(body, layout.message_id), html: htmlOf(body) }));
  if (!copied) return { size, parts };

  const documents = cards.map((card) => ({
    title: line(all(card, layout.document.title)[0]),
    html: layout.document.panel ? '' : outermost(all(card, layout.document.text)).map(htmlOf).join(''),
  }));
  const { research } = layout;
  const listed = [COMMON_FURNITURE, layout.furniture, layout.not_body, layout.candidates, layout.failed, research.frame, research.own, research.confirm].flatMap(matches);
  const beside = besides(exchange.answers, bodies, [...exchange.prompt ? [exchange.prompt] : [], ...offered, ...cards, ...listed], copies);
  return { size, parts, documents, beside, html: finished ? turnHtml(exchange, copies) : '' };
}

/**
 * What the page shows of an image, drawn anew as a PNG in a data URL, or ''.
 * @param {{url: string}} request
 */
function copyImage({ url }) {
  const image = all(document, 'img').filter((each) => each instanceof HTMLImageElement).find((each) => each.src === url && each.naturalWidth);
  if (!image) return '';
  const canvas = Object.assign(document.createElement('canvas'), { width: image.naturalWidth, height: image.naturalHeight });
  canvas.getContext('2d')?.drawImage(image, 0, 0);
  return canvas.toDataURL('image/png');
}
