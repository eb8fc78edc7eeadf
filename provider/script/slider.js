// A slider of levels, which names only the level that it is at.

/**
 * @param {Layout} layout
 * @param {Menu} menu
 */
const sliderOf = (layout, menu) => shown(layout, menu.slider).find((row) => !inside(row, '[inert]'));

/**
 * @param {Layout} layout
 * @param {Menu} menu
 */
function levelOf(layout, menu) {
  const row = sliderOf(layout, menu);
  const thumb = row && within(row, '[role=slider]')[0];
  const root = /** @type {Document | ShadowRoot} */ (row?.getRootNode() ?? document);
  const status = root.getElementById(row?.getAttribute('aria-describedby')?.split(' ')[0] ?? '');
  const [label] = (status?.textContent || thumb?.ariaValueText || '').split(/[,，、]/);
  return { at: Number(thumb?.ariaValueNow), min: Number(thumb?.ariaValueMin), max: Number(thumb?.ariaValueMax), label: label.trim() };
}

/**
 * Moves towards a position for as long as the slider follows, and notes the labels on the way.
 * @param {Layout} layout
 * @param {Menu} menu
 * @param {number} goal
 * @param {Map<number, string>} labels
 */
async function slide(layout, menu, goal, labels) {
  for (let steps = 0; steps < 20; steps++) {
    const [row, from] = [sliderOf(layout, menu), levelOf(layout, menu)];
    if (!(row instanceof HTMLElement) || !from.label) return;
    labels.set(from.at, from.label);
    if (from.at === goal || within(row, menu.locked).length) return;
    row.focus();
    pressKey(row, goal > from.at ? 'ArrowRight' : 'ArrowLeft');
    const moved = () => levelOf(layout, menu).at !== from.at && levelOf(layout, menu).label !== from.label;
    if (!await until(moved, 1500)) return;
  }
}

/**
 * Moves to the picked position, or else, for a survey, over all of them and back. It returns the levels that it met.
 * @param {Layout} layout
 * @param {Menu} menu
 * @param {number | undefined} pick
 * @param {boolean} survey
 */
async function useSlider(layout, menu, pick, survey) {
  const { at, min, max } = levelOf(layout, menu);
  /** @type {Map<number, string>} */
  const labels = new Map();
  for (const goal of survey ? [min, max, at] : [pick ?? at]) await slide(layout, menu, goal, labels);
  const now = levelOf(layout, menu).at;
  return [...labels].sort(([a], [b]) => a - b).map(([position, label]) => ({ labels: [label], position, checked: position === now }));
}
