// Answers with no marker of their own, which have ended when the page is idle again after having been busy.
//
// That it was busy is noted on the document. So another process finds the note, and a page
// that was loaded anew, and may show the half that it had saved, has none.

const BUSY_NOTE = 'data-webai-answer';
const BUSY_WAIT_MS = 3000;
const BUSY_WATCH_MS = 24 * 3600 * 1000;

/** @param {Layout} layout */
const isBusy = (layout) => Boolean(stopOf(layout)) || shown(layout, layout.busy).length > 0;

const busyNote = () => document.documentElement.getAttribute(BUSY_NOTE);

/** @param {'awaited' | 'begun'} note */
function noteBusy(note) {
  if (busyNote() !== note) document.documentElement.setAttribute(BUSY_NOTE, note);
}

/**
 * Watches, from the submit on, for the page to become busy. The watch outlasts the caller,
 * who stays for a moment since a tab that nobody is attached to may not draw.
 * @param {Layout} layout
 */
function witnessBusy(layout) {
  noteBusy('awaited');
  // A short answer keeps the page busy for less than a frame, so no change is skipped.
  const seen = until(() => busyNote() === 'begun' || isBusy(layout), BUSY_WATCH_MS, 250, 0).then((busy) => busy && noteBusy('begun'));
  return Promise.race([seen, pause(BUSY_WAIT_MS)]);
}

/**
 * Notes a page that is busy now. Where we did not submit only Stop counts, for other signs also show while it loads.
 * @param {Layout} layout
 */
function noticeBusy(layout) {
  if (layout.finished_when_idle && (busyNote() ? isBusy(layout) : stopOf(layout))) noteBusy('begun');
}

/**
 * The marker of an answer on an idle page.
 * @returns {{marker: string, error?: string}}
 */
function idleMarker() {
  if (busyNote() === 'begun') return { marker: 'finished' };
  if (busyNote() === 'awaited') return { marker: '' };
  return { marker: 'failed', error: 'Its page marks no answer as finished, and this one was not seen being written there, so it may be cut off.' };
}
