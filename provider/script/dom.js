// Finding, reading and pressing elements.

/** @param {Element} element */
function rendered(element) {
  /** @type {Element | null} */
  let box = element;
  while (box && !box.checkVisibility()) {
    if (getComputedStyle(box).display !== 'contents') return false;
    box = parentOf(box);
  }
  return true;
}

/**
 * @param {Element} element
 * @param {string} selector
 */
const inside = (element, selector) => Boolean(selector && closest(element, selector));

/**
 * The matches in an element, itself included.
 * @param {Element} element
 * @param {string} selector
 */
const within = (element, selector) => (selector && element.matches(selector) ? [element, ...all(element, selector)] : all(element, selector));

/**
 * Drops the elements that lie in another of the list, which is in document order.
 * @param {Element[]} elements
 */
function outermost(elements) {
  /** @type {Element[]} */
  const kept = [];
  for (const element of elements) if (!holds(kept.at(-1), element)) kept.push(element);
  return kept;
}

/**
 * The rendered matches. Sites keep earlier pages mounted but hidden.
 * @param {Layout} layout
 * @param {string} selector
 * @param {ParentNode} [root]
 */
const shown = (layout, selector, root = document) => all(root, selector).filter((element) => !inside(element, layout.hidden) && rendered(element));

/**
 * Reads "selector@attribute" from the nearest element that matches, or "attribute" from the nearest that has it.
 * @param {Element | null | undefined} element
 * @param {string} source
 */
function attribute(element, source) {
  if (!element || !source) return '';
  const at = source.lastIndexOf('@');
  const name = source.slice(at + 1);
  return closest(element, at < 0 ? `[${name}]` : source.slice(0, at))?.getAttribute(name) ?? '';
}

/** @param {Element | null | undefined} element */
const line = (element) => (element instanceof HTMLElement && !isComposed(element) ? element.innerText : textIn(element)).replace(/\s+/g, ' ').trim().slice(0, 300);

/**
 * The letters and digits of elements, which outlast a site's rendering of white space and Markdown.
 * @param {Element[]} elements
 * @param {number} limit
 * @param {string} [extras] what else is the site's and not the text's
 */
function skeleton(elements, limit, extras) {
  const furniture = `button, svg, style, script, .sr-only, .cdk-visually-hidden${extras ? `, ${extras}` : ''}`;
  let text = '';
  /** @param {Element} element */
  const read = (element) => {
    for (const node of childrenOf(element)) {
      if (text.length >= limit) return;
      if (node instanceof Text) text += node.data.replace(/[^\p{L}\p{N}]+/gu, '');
      else if (node instanceof Element && !node.matches(furniture)) read(node);
    }
  };
  elements.forEach(read);
  return text.slice(0, limit);
}

/**
 * Two rounds of FNV-1a. It tells texts apart, and keeps no secret.
 * @param {string} text
 */
function hash(text) {
  let [a, b] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    a = Math.imul(a ^ text.charCodeAt(at), 0x01000193);
    b = Math.imul(b ^ text.charCodeAt(at), 0x85ebca6b) ^ (b >>> 15);
  }
  return `${(a >>> 0).toString(36)}-${(b >>> 0).toString(36)}`;
}

/**
 * Presses as a mouse does: menus open on pointer events, not on click.
 * @param {Element} element
 */
function press(element) {
  const target = element.matches('button') ? element : element.querySelector(':scope > button') ?? element;
  const init = { bubbles: true, cancelable: true, composed: true, pointerType: 'mouse', isPrimary: true };
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup']) target.dispatchEvent(new PointerEvent(type, init));
  target.dispatchEvent(new MouseEvent('click', init));
}

/**
 * @param {Element} element
 * @param {'Escape' | 'ArrowLeft' | 'ArrowRight'} key
 */
function pressKey(element, key) {
  const keyCode = { Escape: 27, ArrowLeft: 37, ArrowRight: 39 }[key];
  element.dispatchEvent(new KeyboardEvent('keydown', { key, code: key, keyCode, bubbles: true, cancelable: true, composed: true }));
}

/**
 * Presses Enter as a keyboard does: each step follows only if the page has not taken the one before.
 * @param {Element} element
 */
function pressEnter(element) {
  const init = { key: 'Enter', code: 'Enter', keyCode: 13, which: 13, bubbles: true, cancelable: true, composed: true };
  const untaken = element.dispatchEvent(new KeyboardEvent('keydown', init)) && element.dispatchEvent(new KeyboardEvent('keypress', { ...init, charCode: 13 }));
  if (untaken && element instanceof HTMLInputElement) element.form?.requestSubmit();
  element.dispatchEvent(new KeyboardEvent('keyup', init));
}

/**
 * Lets the page's pending tasks run, or waits for so long.
 * @returns {Promise<void>}
 */
const pause = (ms = 0) => new Promise((resolve) => { setTimeout(resolve, ms); });

/** Set when Chrome freezes the page under a wait, whose timers would then never fire. */
let wasFrozen = false;

/** How much of an earlier rest lets probes follow one another at once. */
const SAVED_REST_MS = 50;

/**
 * Resolves with the first truthy value of probe, which runs whenever the page changes, or with undefined in the end.
 * @template T
 * @param {() => T} probe
 * @param {number} ms
 * @param {number} [tick] also probes this often, for what changes without a mutation
 * @param {number} [maxRest] the longest rest between probes; 0 misses no change, however brief
 * @returns {Promise<T | undefined>}
 */
function until(probe, ms, tick = 250, maxRest = 500) {
  return new Promise((resolve, reject) => {
    let rest = 0;
    let notBefore = -Infinity;
    const observer = new MutationObserver(changed);
    const observed = new WeakSet();
    const timers = [setInterval(changed, tick), setTimeout(() => settle(() => resolve(undefined)), ms)];
    const frozen = () => settle(() => { wasFrozen = true; resolve(undefined); });
    /** @param {() => void} end */
    function settle(end) {
      observer.disconnect();
      document.removeEventListener('freeze', frozen);
      document.removeEventListener('readystatechange', changed);
      [rest, ...timers].forEach(clearTimeout);
      end();
    }
    function check() {
      rest = 0;
      const started = performance.now();
      try {
        // A mutation does not leave its shadow root.
        for (const root of [document, ...shadowRoots()]) {
          if (!observed.has(root)) observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
          observed.add(root);
        }
        const value = probe();
        if (value) settle(() => resolve(value));
      } catch (error) {
        settle(() => reject(error));
      }
      // Probing a fifth of the time at most keeps a huge page responsive. Rest that was taken earlier counts, up to a point.
      const took = performance.now() - started;
      notBefore = Math.min(Math.max(notBefore, started - SAVED_REST_MS) + 5 * took, performance.now() + maxRest);
    }
    function changed() {
      if (rest) return;
      const early = notBefore - performance.now();
      if (early > 0) rest = setTimeout(check, early);
      else check();
    }
    document.addEventListener('freeze', frozen);
    document.addEventListener('readystatechange', changed);
    check();
  });
}
