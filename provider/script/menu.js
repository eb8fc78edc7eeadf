// Menus of choices, such as the model's.

/**
 * @param {Layout} layout
 * @param {Menu} menu
 */
const itemsOf = (layout, menu) => shown(layout, menu.item).filter((item) => !inside(item, '[inert]') && !(menu.more && item.matches(menu.more)));

/**
 * @param {Layout} layout
 * @param {Menu} menu
 */
async function openMenu(layout, menu) {
  const opened = () => itemsOf(layout, menu).length || shown(layout, menu.more).length;
  // A page that has just loaded may ignore the first press.
  for (let tries = 0; tries < 3 && !opened(); tries++) {
    const trigger = await until(() => shown(layout, menu.trigger)[0], 3000);
    if (!trigger) return;
    press(trigger);
    await until(opened, 1500);
  }
  const [more, before] = [shown(layout, menu.more)[0], itemsOf(layout, menu).length];
  if (!more) return;
  press(more);
  await until(() => itemsOf(layout, menu).length > before, 1500);
}

/**
 * @param {Layout} layout
 * @param {Menu} menu
 */
async function closeMenu(layout, menu) {
  const open = () => itemsOf(layout, menu)[0] ?? shown(layout, menu.more)[0];
  for (let tries = 0; tries < 3 && open(); tries++) {
    open().dispatchEvent(new KeyboardEvent('keydown', { key: 'Escape', code: 'Escape', keyCode: 27, bubbles: true, cancelable: true }));
    await until(() => !open(), 700);
  }
}

/**
 * @param {Menu} menu
 * @param {Element} item
 */
function describeItem(menu, item) {
  const named = all(item, menu.label).map(line).filter(Boolean);
  const firstLine = (item instanceof HTMLElement ? item.innerText : '').trim().split('\n')[0];
  const slug = menu.slug ? item.getAttribute(menu.slug) ?? '' : '';
  return {
    labels: named.length ? named : [firstLine],
    slug: slug.startsWith(menu.slug_prefix) ? slug.slice(menu.slug_prefix.length) : '',
    checked: within(item, menu.checked).length > 0,
    locked: within(item, menu.locked).length > 0,
  };
}

/**
 * Reads a menu and, if a label is given, presses the item that has it. The menu is left closed.
 * @param {{site: Site, menu: Menu, pick: string[] | null}} request
 */
async function useMenu({ site, menu, pick }) {
  const { layout } = composing(site);
  await openMenu(layout, menu);
  const elements = itemsOf(layout, menu);
  const items = elements.map((item) => describeItem(menu, item));
  const picked = elements[items.findIndex(({ labels }) => pick && String(labels) === String(pick))];
  if (picked) {
    press(picked);
    await until(() => !picked.isConnected || !rendered(picked), 500);
  }
  await closeMenu(layout, menu);
  return { items, trigger: line(shown(layout, menu.trigger)[0]) };
}
