// Noting the signs of a broken answer as they happen. The notes and their listeners belong to the document,
// so they outlive the connection, and a later process reads what happened while nobody was attached.

const SIGNS_KEY = 'webai:signs';
const SIGNS_KEPT = 20;
const SIGNS_FLUSH_MS = 500; // text that comes so soon after a notice was on its way before it
const SIGNS_LATE_MS = 3000; // a notice that comes so long after the answer's end did not cause that end
const SIGNS_INVITED_MS = 1000; // what comes so soon after a click or a key is the reply to it

/**
 * @typedef {object} SignNotes
 * @property {string} turn names the anchor that they are about
 * @property {string} url where the tab was at the last look
 * @property {(Notice & {at: number, size: number})[]} notices each with its time, and the answer's size then
 * @property {boolean} stopped
 * @property {string} broken Chrome's error for a request that carried the answer
 * @property {string[]} requests the ids of those that still carry it
 */

/** @typedef {{notes: SignNotes, anchor: Anchor, ended: AbortController, check: () => void}} SignWatch */

/** The isolated world's global object, which each load of this script finds as the last one left it. */
const signHome = /** @type {{signWatch?: SignWatch}} */ (/** @type {unknown} */ (globalThis));

/** @param {Anchor} anchor */
const signTurn = (anchor) => (anchor.before ?? []).join(' ');

/**
 * Keeps a sign past a reload, after which half an answer may look whole. Without a sign, nothing is stored.
 * @param {SignNotes} notes
 */
function storeSigns(notes) {
  try {
    if (notes.stopped || notes.broken || notes.notices.length) sessionStorage.setItem(SIGNS_KEY, JSON.stringify({ ...notes, requests: [] }));
    else sessionStorage.removeItem(SIGNS_KEY);
  } catch {
    // Where storage is denied or full, the notes last as long as the document.
  }
}

/**
 * @param {Anchor} anchor
 * @returns {SignNotes | undefined}
 */
function storedSigns(anchor) {
  try {
    const notes = JSON.parse(sessionStorage.getItem(SIGNS_KEY) ?? 'null');
    return notes?.turn === signTurn(anchor) && notes.url === location.href ? notes : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Where the watched turn stands. It is superseded once the user has gone on to another prompt or conversation.
 * @param {Layout} layout
 * @param {SignWatch} watch
 */
function watchedTurn(layout, { anchor, notes }) {
  const exchanges = exchangesOf(layout);
  const at = locate(layout, exchanges, anchor);
  const superseded = at < 0 ? exchanges.length > 0 && Boolean(anchor.shown) && location.href !== notes.url : at < exchanges.length - 1;
  const size = at < 0 ? 0 : bodiesOf(layout, exchanges[at]).reduce((sum, body) => sum + textIn(body).length, 0);
  const others = exchanges.filter((_, index) => at >= 0 && index !== at).flatMap(({ answers }) => answers);
  return { superseded, size, others };
}

/**
 * Drops the notices that were not understood and after which the answer went on.
 * @param {SignNotes} notes
 * @param {number} size
 */
function dropOutgrown(notes, size) {
  for (const notice of notes.notices) {
    if (Date.now() - notice.at < SIGNS_FLUSH_MS) notice.size = size;
  }
  notes.notices = notes.notices.filter((notice) => notice.kind === 'error' || size <= notice.size);
}

/**
 * Calls back on each change of the page, shadow roots included.
 * @param {AbortSignal} signal
 * @param {(records: MutationRecord[]) => void} changed
 * @param {(event: Event) => void} animated is told of the end of each transition and animation
 * @returns {() => void} takes in the shadow roots that have come since
 */
function observeTree(signal, changed, animated) {
  const observer = new MutationObserver(changed);
  const observed = new WeakSet();
  const attributeFilter = ['class', 'style', 'hidden', 'aria-hidden', 'open', 'role', 'data-state', 'data-type', 'data-status'];
  signal.addEventListener('abort', () => observer.disconnect());
  return () => {
    for (const root of [document, ...shadowRoots()].filter((each) => !observed.has(each))) {
      observed.add(root);
      observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter });
      for (const type of ['transitionend', 'animationend']) root.addEventListener(type, animated, { capture: true, signal });
    }
  };
}

/**
 * Starts the notes afresh. What the page shows by now is not a sign.
 * @param {{site: Site, anchor: Anchor, kept?: SignNotes}} request
 */
function watchSigns({ site, anchor, kept }) {
  signHome.signWatch?.ended.abort();
  const notes = kept ?? { turn: signTurn(anchor), url: location.href, notices: [], stopped: false, broken: '', requests: [] };
  const watch = { notes, anchor, ended: new AbortController(), check };
  const start = layoutOf(site);
  let standing = start ? noticesShown(start).map(({ text }) => text) : [];
  let layout = start;
  let writtenAt = 0;
  let touchedAt = 0;
  let rest = 0;
  let notBefore = 0;

  /**
   * Goes by the words and not by the element, since a page may draw an old notice anew.
   * @param {Layout} current
   */
  function freshNotices(current) {
    const before = standing;
    const now = noticesShown(current);
    standing = now.map(({ text }) => text);
    return now.filter(({ text }) => {
      const at = before.indexOf(text);
      if (at >= 0) before.splice(at, 1);
      return at < 0;
    });
  }

  /** @param {Layout} current */
  function note(current) {
    const fresh = freshNotices(current);
    if (!fresh.length && notes.notices.every(({ kind }) => kind === 'error')) return;
    const { superseded, size, others } = watchedTurn(current, watch);
    const late = writtenAt > 0 && Date.now() - writtenAt > SIGNS_LATE_MS && !isBusy(current);
    dropOutgrown(notes, size);
    for (const each of fresh) {
      if (superseded || others.some((answer) => holds(answer, each.element))) continue;
      const notice = judgeNotice(site, current, each, Date.now() - touchedAt < SIGNS_INVITED_MS);
      if (notice && (notice.kind === 'error' || !late)) notes.notices.push({ ...notice, at: Date.now(), size });
    }
    // The first error is the cause, so it is the last to be let go.
    notes.notices = notes.notices.sort((a, b) => Number(b.kind === 'error') - Number(a.kind === 'error')).slice(0, SIGNS_KEPT);
    storeSigns(notes);
  }

  function check() {
    clearTimeout(rest);
    rest = 0;
    if (watch.ended.signal.aborted) return;
    const started = performance.now();
    observeRoots();
    layout = layoutOf(site) ?? layout;
    if (layout) note(layout);
    notBefore = performance.now() + Math.min(Math.max(20 * (performance.now() - started), 100), 1000);
  }

  /** @param {MutationRecord[]} records */
  function changed(records) {
    const inAnswerText = (/** @type {MutationRecord} */ { type, target }) => {
      const element = target instanceof Element ? target : parentOf(target);
      return type !== 'attributes' && layout && element && inside(element, layout.body);
    };
    const addsNotice = (/** @type {Node} */ node) => node instanceof Element && (node.shadowRoot || node.matches(NOTICE_ANY) || node.querySelector(NOTICE_ANY));
    const raises = (/** @type {MutationRecord} */ record) => !inAnswerText(record) && [...record.addedNodes].some((node) => addsNotice(node)
      || (record.target instanceof Element && record.target.matches(NOTICE_ANY)));
    if (records.some(inAnswerText)) writtenAt = Date.now();
    // A hidden tab's timers may be slower than a toast's life, so what looks like one is read at once.
    const raised = records.some(raises);
    if (raised) rootsExpire = 0;
    if (raised || performance.now() >= notBefore) check();
    else rest ||= setTimeout(check, notBefore - performance.now());
  }

  /**
   * A notice that is always in the page may come into sight a while after the change that reveals it.
   * @param {Event} event
   */
  function animated({ target }) {
    if (target instanceof Element && within(target, NOTICE_ANY).length) check();
  }

  const observeRoots = observeTree(watch.ended.signal, changed, animated);
  observeRoots();
  watchInput(watch.ended.signal);
  // The click that sends the prompt invites nothing.
  watchStop(site, watch, () => { touchedAt = writtenAt && Date.now(); });
  storeSigns(notes);
  signHome.signWatch = watch;
}

/**
 * What has been noted about the anchor's answer. A page that has no notes yet is watched from now on.
 * @param {Site} site
 * @param {Anchor | null} anchor
 */
function signsOf(site, anchor) {
  if (!anchor || anchor.latest) return {};
  if (signHome.signWatch?.notes.turn !== signTurn(anchor)) watchSigns({ site, anchor, kept: storedSigns(anchor) });
  const watch = /** @type {SignWatch} */ (signHome.signWatch);
  const { notes } = watch;
  watch.anchor = anchor;
  if (notes.url !== location.href) {
    notes.url = location.href;
    storeSigns(notes);
  }
  if (notes.notices.some(({ kind }) => kind !== 'error')) watch.check();
  const notice = ['error', 'alert', 'aside'].map((kind) => notes.notices.find((each) => each.kind === kind)).find(Boolean);
  return { notice: notice?.text, kind: notice?.kind, limit: notice?.limit, stopped: notes.stopped, broken: notes.broken, requests: notes.requests };
}

/**
 * Notes what only an attached process can see of the requests that carry the answer.
 * @param {{requests: string[], broken: string}} request
 */
function noteRequests({ requests, broken }) {
  const notes = signHome.signWatch?.notes;
  if (!notes) return;
  notes.requests = requests;
  notes.broken ||= broken;
  storeSigns(notes);
}
