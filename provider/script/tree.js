// The page as one tree: open shadow roots are walked as if their content were their host's.
// A selector is still matched within one root, as CSS has it.

let knownRoots = /** @type {ShadowRoot[]} */ ([]);
let rootsExpire = 0;

/**
 * Every open shadow root. Nothing announces a new one and the search visits each
 * element, so its result is kept for fifty times as long as it took.
 */
function shadowRoots() {
  const started = performance.now();
  if (started < rootsExpire) return knownRoots;
  knownRoots = rootsUnder(document);
  rootsExpire = performance.now() + Math.min(50 * (performance.now() - started), 1000);
  return knownRoots;
}

/**
 * @param {Node} top
 * @returns {ShadowRoot[]}
 */
function rootsUnder(top) {
  const roots = [];
  const walker = document.createTreeWalker(top, NodeFilter.SHOW_ELEMENT);
  for (let node = /** @type {Node | null} */ (top); node; node = walker.nextNode()) {
    const root = /** @type {Element} */ (node).shadowRoot;
    if (root) roots.push(root, ...rootsUnder(root));
  }
  return roots;
}

/**
 * The element that a node is drawn in.
 * @param {Node} node
 * @returns {Element | null}
 */
function parentOf(node) {
  const slot = /** @type {Element} */ (node).assignedSlot;
  return slot ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement);
}

/**
 * The nodes that are drawn in a node.
 * @param {Node} node
 * @returns {Node[]}
 */
function childrenOf(node) {
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  return assigned.length ? assigned : [...(/** @type {Element} */ (node).shadowRoot ?? node).childNodes];
}

/**
 * As Element.closest.
 * @param {Element | null | undefined} element
 * @param {string} selector
 */
function closest(element, selector) {
  if (!shadowRoots().length) return element?.closest(selector) ?? null;
  let at = element ?? null;
  while (at && !at.matches(selector)) at = parentOf(at);
  return at;
}

/**
 * As Node.contains.
 * @param {Node | null | undefined} outer
 * @param {Node} inner
 */
function holds(outer, inner) {
  if (!outer) return false;
  if (outer.contains(inner)) return true;
  if (!shadowRoots().length) return false;
  return pathTo(inner).some((node) => node === outer || node.parentNode === outer);
}

/**
 * A node's ancestors from the top down, and then itself.
 * @param {Node} node
 */
function pathTo(node) {
  const path = [node];
  for (let at = parentOf(node); at; at = parentOf(at)) path.push(at);
  return path.reverse();
}

/**
 * Whether a node starts before another.
 * @param {Node} first
 * @param {Node} second
 */
function precedes(first, second) {
  const follows = (/** @type {Node} */ a, /** @type {Node} */ b) => Boolean(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);
  if (!shadowRoots().length) return follows(first, second);
  const [a, b] = [pathTo(first), pathTo(second)];
  const fork = a.findIndex((node, at) => node !== b[at]);
  if (fork < 0 || !b[fork]) return a.length < b.length;
  // A host's child that no slot takes comes after what its shadow root holds.
  if (a[fork].parentNode !== b[fork].parentNode) return a[fork].parentNode instanceof ShadowRoot;
  return follows(a[fork], b[fork]);
}

/**
 * The matches under a root, in the order of the page.
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {Element[]}
 */
function all(root, selector) {
  if (!selector) return [];
  const own = [...root.querySelectorAll(selector)];
  const inner = shadowRoots().filter(({ host }) => host.isConnected && holds(root, host)).flatMap((shadow) => [...shadow.querySelectorAll(selector)]);
  if (!inner.length) return own;
  return [...new Set([...own, ...inner])].sort((a, b) => (precedes(a, b) ? -1 : 1));
}

/**
 * Whether an element draws more than its own descendants.
 * @param {Element} element
 */
const isComposed = (element) => shadowRoots().some((root) => holds(element, root.host))
  || (element.getRootNode() instanceof ShadowRoot && (element.matches('slot') || Boolean(element.querySelector('slot'))));

/** A document that loads nothing and runs no custom element's code. */
const inertDocument = document.implementation.createHTMLDocument();

/**
 * A copy of a node as it is drawn, with no shadow roots or slots.
 * @param {Node} node
 * @returns {Node}
 */
function flatCopy(node) {
  const copy = node instanceof HTMLSlotElement ? inertDocument.createDocumentFragment() : inertDocument.importNode(node);
  for (const child of childrenOf(node)) {
    if (!(child instanceof HTMLStyleElement)) copy.appendChild(flatCopy(child));
  }
  return copy;
}

/**
 * As textContent, with what shadow roots draw in place.
 * @param {Element | null | undefined} element
 */
const textIn = (element) => (element && isComposed(element) ? flatCopy(element) : element)?.textContent ?? '';

/** The page as HTML that declares its shadow roots, so that a saved page has them again. */
function pageHtml() {
  const html = document.documentElement;
  const tags = /** @type {Element} */ (html.cloneNode()).outerHTML;
  const opening = tags.slice(0, tags.lastIndexOf('</'));
  return `<!doctype html>\n${opening}${html.getHTML({ shadowRoots: rootsUnder(document) })}</html>`;
}
