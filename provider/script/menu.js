// Menus of choices, such as the model's.

/**
 * @param {Layout} layout
 * @param {Menu} menu
 */
const itemsOf = (layout, menu) => shown(layout, menu.item).filter((item) => !inside(item, '[inert]') && !(menu.more && item.matches(menu.more)));

/**
 * Something that shows only while the menu is open.
 * @param {Layout} layout
 * @param {Menu} menu
 */
const partOf = (layout, menu) => itemsOf(layout, menu)[0] ?? shown(layout, menu.more)[0] ?? sliderOf(layout, menu);

/**
 * The trigger, if it says that its menu is open. That menu may lack what is looked for.
 * @param {Layout} layout
 * @param {Menu} menu
 */
const expanded = (layout, menu) => shown(layout, menu.trigger).slice(0, 1).find((trigger) => within(trigger, '[aria-expanded="true"]').length);

/**
 * @param {Layout} layout
 * @param {Menu} menu
 */
async function openMenu(layout, menu) {
  const opened = () => partOf(layout, menu) ?? expanded(layout, menu);
  // A page that has just loaded may ignore the first press.
  for (let tries = 0; tries < 3 && !opened(); tries++) {
    const trigger = await until(() => shown(layout, menu.trigger)[0], 3000);
    if (!trigger) return;
    press(trigger);
    await until(opened, 1500);
  }
  await until(() => partOf(layout, menu), 1500);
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
  const open = () => partOf(layout, menu) ?? (expanded(layout, menu) && shown(layout, '[role=menu]').at(-1));
  for (let tries = 0; tries < 3 && open(); tries++) {
    const part = /** @type {Element} */ (open());
    pressKey(part, 'Escape');
    await until(() => open() !== part, 700);
  }
  // Some panels ignore Escape.
  const trigger = expanded(layout, menu);
  if (!trigger || !open()) return;
  press(trigger);
  await until(() => !open(), 700);
}

/**
 * @param {Menu} menu
 * @param {Element} item
 * @param {Record<string, string>} marks
 */
function describeItem(menu, item, marks) {
  const named = all(item, menu.label).map(line).filter(Boolean);
  const mark = Object.keys(marks).find((name) => within(item, marks[name]).length);
  const firstLine = (item instanceof HTMLElement ? item.innerText : '').trim().split('\n')[0];
  const slug = menu.slug ? item.getAttribute(menu.slug) ?? '' : '';
  return {
    labels: named.length ? named : [firstLine],
    slug: mark ?? (slug.startsWith(menu.slug_prefix) ? slug.slice(menu.slug_prefix.length) : ''),
    checked: within(item, menu.checked).length > 0,
    locked: within(item, menu.locked).length > 0,
  };
}

/**
 * Reads a menu and, if an item is given, presses it. The menu is left closed.
 * @param {{site: Site, menu: Menu, use: {pick: {labels: string[], position?: number} | null, survey: boolean, marks: Record<string, string> | null}}} request
 */
async function useMenu({ site, menu, use: { pick, survey, marks } }) {
  const { layout } = composing(site);
  await openMenu(layout, menu);
  const elements = itemsOf(layout, menu);
  const items = sliderOf(layout, menu)
    ? await useSlider(layout, menu, pick ? pick.position ?? 0 : undefined, survey)
    : elements.map((item) => describeItem(menu, item, marks ?? {}));
  const picked = !sliderOf(layout, menu) && elements[items.findIndex(({ labels }) => pick && String(labels) === String(pick.labels))];
  if (picked) {
    press(picked);
    await until(() => !picked.isConnected || !rendered(picked), 500);
  }
  await closeMenu(layout, menu);
  return { items, trigger: line(shown(layout, menu.trigger)[0]) };
}

/**
 * @param {Layout} layout
 * @param {Tool} tool
 */
const proofsOf = (layout, tool) => shown(layout, tool.on, formOf(layout));

/**
 * Whether the composer shows a tool to be on.
 * @param {{site: Site, tool: Tool, label: string, waitMs: number}} request
 */
async function toolShows({ site, tool, label, waitMs }) {
  const { layout } = composing(site);
  const words = (/** @type {Element} */ proof) => within(proof, '*').map((each) => `${each.textContent} ${each.ariaLabel}`).join(' ').toLowerCase();
  return Boolean(await until(() => proofsOf(layout, tool).some((proof) => !tool.named || all(proof, tool.item).length || words(proof).includes(label.toLowerCase())), waitMs));
}
