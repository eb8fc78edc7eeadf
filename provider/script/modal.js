// Telling a dialog that stands in the way from a notice beside the conversation.

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/**
 * Whether a backdrop, or the page's own style, keeps the pointer from a control.
 * @param {Element} control
 */
function outOfReach(control) {
  if (inside(control, '[inert], [aria-hidden=true]') || getComputedStyle(document.body).pointerEvents === 'none') return true;
  const box = control.getBoundingClientRect();
  const top = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
  if (!top || holds(top, control)) return false;
  const cover = top.getBoundingClientRect();
  return cover.width >= innerWidth * 0.9 && cover.height >= innerHeight * 0.9;
}

/**
 * Whether a match of walls.dialog is modal, or covers the composer, Send or the middle of the page.
 * @param {Layout | undefined} layout
 * @param {Element} dialog
 */
function obstructs(layout, dialog) {
  const composer = layout && composerOf(layout);
  // What a profile names by more than its role is a wall on the profile's word.
  if (!layout || !composer || !dialog.matches('[role=dialog], [role=alertdialog], dialog')) return true;
  if (dialog.matches(':modal, [aria-modal=true]') || /\bmodal\b/.test(styleWords(dialog)) || outOfReach(composer)) return true;
  const controls = [composer, ...shown(layout, layout.send, formOf(layout))].map((control) => control.getBoundingClientRect());
  const middle = new DOMRect(innerWidth / 2, innerHeight / 2, 1, 1);
  return [middle, ...controls].some((box) => overlap(box, dialog.getBoundingClientRect()));
}
