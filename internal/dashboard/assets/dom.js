// Building and updating the page. A string that is given here is always text, never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string>} [attributes] @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...present(children));
  return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Fills an element anew only if its data has changed, which keeps focus, selection and a screen reader's place.
 * @param {Element} element @param {unknown} data @param {() => Child[]} build
 */
export function draw(element, data, build) {
  const signature = JSON.stringify(data) ?? '';
  if (drawn.get(element) === signature) return;
  drawn.set(element, signature);
  const focused = element.contains(document.activeElement);
  element.replaceChildren(...present(build()));
  // The keyboard goes on from here, and not from the top of the page.
  if (focused) /** @type {HTMLElement | null} */ (element.closest('[tabindex]'))?.focus({ preventScroll: true });
}

/**
 * Gives an element these children, and moves none that is already in its place.
 * @param {Element} parent @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, at) => parent.children[at] === child || parent.insertBefore(child, parent.children[at] ?? null));
}

/**
 * Runs a button's work, one at a time. The button is not disabled meanwhile, since it would lose the focus.
 * @param {HTMLElement} button @param {() => Promise<unknown>} work
 */
export function onPress(button, work) {
  button.onclick = async () => {
    if (button.ariaDisabled) return;
    button.ariaDisabled = 'true';
    await work().finally(() => (button.ariaDisabled = null));
  };
  return button;
}

/** @param {string} name for a screen reader @param {() => string} text */
export function copyButton(name, text) {
  const button = h('button', { class: 'quiet', 'aria-label': name }, 'Copy');
  return onPress(button, async () => {
    button.textContent = (await copy(text())) ? 'Copied' : 'Not copied';
    announce(button.textContent);
    setTimeout(() => (button.textContent = 'Copy'), 2000);
  });
}

/** @param {string} text */
async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text).then(() => true, () => false);
  // A page that came over plain HTTP from another machine has no clipboard API.
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  return copied;
}

/** @param {string} title @param {Child[]} text */
export const empty = (title, ...text) => h('div', { class: 'empty' }, h('h2', {}, title), h('p', {}, ...text));

/** @param {string} tone @param {string} text */
export const badge = (tone, text) => h('span', { class: `badge ${tone}` }, text);

/** Says something to a screen reader. @param {string} text */
export const announce = (text) => void (byId('announcer').textContent = text);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
