// Noting that the user has stopped an answer, also by a control that the profile does not know.

const STOP_WORDS = /\b(stop|abort|cancel|interrupt)\b/i;
// The whole label of a button that can only be for the answer, unlike "Stop reading aloud".
const STOP_LABEL = /^((stop|abort|interrupt)( (generat|respon|stream|answer|run)\w*)?|stopp(en)?|anhalten|arrêter|detener|parar|interrompi|остановить|중지|停止(生成)?)$/i;

/**
 * What a press on a busy page may do to its answer.
 * @param {Layout} layout
 * @param {Event} event
 * @returns {'stops' | 'may stop' | 'nothing'}
 */
function effectOfPress(layout, event) {
  const path = event.composedPath();
  const known = stopOf(layout);
  if (known && path.includes(known)) return 'stops';
  const button = path.find((node) => node instanceof Element && node.matches('button, [role=button]'));
  if (!(button instanceof Element) || inside(button, layout.body)) return 'nothing';
  const labels = [line(button), button.ariaLabel ?? '', button.getAttribute('title') ?? ''];
  // A list of conversations may have a Stop for each.
  if (!known && labels.some((label) => STOP_LABEL.test(label)) && !inside(button, 'nav, aside, dialog, [role=dialog]')) return 'stops';
  if (STOP_WORDS.test([styleWords(button), ...labels].join(' '))) return 'may stop';
  // Where no Stop is known, it may be a bare icon. Our own presses and the page's are not trusted.
  return !known && event.isTrusted ? 'may stop' : 'nothing';
}

/**
 * Notes a press of Stop, and an Escape or a press of another control that turns out to have the same effect.
 * @param {Site} site
 * @param {SignWatch} watch
 * @param {() => void} touched is told of every click and key
 */
function watchStop(site, watch, touched) {
  const stop = () => {
    watch.notes.stopped = true;
    storeSigns(watch.notes);
  };
  /** @param {Event} event */
  function heard(event) {
    touched();
    const escape = event instanceof KeyboardEvent && event.key === 'Escape';
    if (!escape && !(event instanceof MouseEvent && event.button === 0)) return;
    const layout = layoutOf(site);
    if (!layout || !isBusy(layout) || watchedTurn(layout, watch).superseded) return;
    const effect = escape ? 'may stop' : effectOfPress(layout, event);
    if (effect === 'stops') stop();
    if (effect === 'may stop') until(() => !isBusy(layout), SIGNS_INVITED_MS).then((idle) => idle && stop());
  }
  // A page may act on the press, and have removed the button before the click.
  for (const type of ['pointerdown', 'click', 'keydown']) addEventListener(type, heard, { capture: true, signal: watch.ended.signal });
}
