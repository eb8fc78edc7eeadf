// The observer: one evaluation gives the URL, the anchor's turn and its state together.

const OPENING_LETTERS = 40; // so few that what a page adds to a finished answer seldom changes them

/** @param {Element} element */
const usable = (element) => !closest(element, ':disabled, [aria-disabled="true"]');

/**
 * What stands between the user and the site, if anything.
 * @param {Site} site
 * @param {Layout | undefined} layout
 */
function wallOf({ walls }, layout) {
  // What an answer says or shows is never a wall.
  const matches = (/** @type {string} */ selector) => all(document, selector).filter((element) => rendered(element) && !(layout && inside(element, layout.body)));
  const find = (/** @type {string} */ selector) => matches(selector)[0];
  if (!layout && (walls.challenge_titles?.includes(document.title) || all(document, walls.challenge).length)) return { wall: 'challenge', wallText: document.title };
  const found = [
    ['challenge', find(walls.challenge)],
    ['limit', find(walls.limit)],
    ['login', layout ? undefined : find(walls.login)],
    ['dialog', matches(walls.dialog).find((dialog) => obstructs(layout, dialog))],
  ].find(([, element]) => element);
  return { wall: String(found?.[0] ?? ''), wallText: line(/** @type {Element | undefined} */ (found?.[1])) };
}

/** @param {Layout} layout */
const composerOf = (layout) => shown(layout, layout.composer).findLast((element) => !inside(element, layout.body));

/** @param {Layout} layout */
const formOf = (layout) => closest(composerOf(layout), layout.form || 'form') ?? document.documentElement;

/**
 * Stop, in the composer's form or else anywhere but in a text, a dialog or another form, whose buttons may look the same.
 * @param {Layout} layout
 */
const stopOf = (layout) => shown(layout, layout.stop, formOf(layout))[0]
  ?? shown(layout, layout.stop).find((stop) => !inside(stop, `form, nav, dialog, [role=dialog], ${layout.body}, ${layout.prompt}`));

/**
 * @param {Layout} layout
 * @param {Element[]} places
 * @param {string[] | null} labels
 */
function buttonNamed(layout, places, labels) {
  const wanted = (labels ?? []).map((label) => label.toLowerCase());
  return places.flatMap((place) => all(place, 'button'))
    .find((button) => wanted.includes((button.textContent?.trim() || button.ariaLabel || '').toLowerCase()) && !inside(button, layout.body) && usable(button) && rendered(button));
}

/**
 * @param {Site} site
 * @param {Layout} layout
 * @param {Exchange} exchange
 * @param {boolean} last
 */
const continueButton = (site, layout, { answers }, last) => buttonNamed(layout, last ? [...answers, formOf(layout)] : answers, site.continue_labels);

/**
 * How the page marks the answer: '' while it is being written.
 * @param {Layout} layout
 * @param {Exchange} exchange
 * @param {boolean} writing whether Stop shows for it
 */
function markerOf(layout, { prompt, answers }, writing) {
  const answer = answers.at(-1);
  if (!answer || writing) return { marker: '' };
  const marks = (/** @type {string} */ selector) => within(answer, selector).filter((mark) => !holds(prompt, mark));
  const failure = marks(layout.failed).find((mark) => !inside(mark, layout.body) && rendered(mark));
  if (failure) return { marker: 'failed', error: line(failure) };
  if (marks(layout.cancelled).some(rendered)) return { marker: 'cancelled' };
  if (marks(layout.unfinished).length) return { marker: '' };
  if (marks(layout.finished).length) return { marker: 'finished' };
  return layout.finished_when_idle ? idleMarker() : { marker: '' };
}

/**
 * @param {Layout} layout
 * @param {Exchange} exchange
 * @param {string} selector
 */
const inAnswer = (layout, { prompt, answers }, selector) => outermost(answers.flatMap((answer) => all(answer, selector))).filter((element) => !holds(prompt, element));

/**
 * @param {Layout} layout
 * @param {Exchange} exchange
 */
function offersOf(layout, exchange) {
  const files = inAnswer(layout, exchange, layout.file).map((file) => {
    // A name that the page shortens is whole in its title.
    const titleOf = (/** @type {Element | undefined} */ element) => element?.getAttribute('title') || line(element);
    const name = layout.file_name.startsWith('@') ? file.getAttribute(layout.file_name.slice(1)) : titleOf(all(file, layout.file_name)[0]);
    const link = within(file, 'a[href]')[0];
    return { name: name ?? '', label: titleOf(name ? file : all(file, '[title*="."]')[0] ?? file), url: link instanceof HTMLAnchorElement ? link.href : '', messageId: attribute(file, layout.message_id) };
  });
  const sources = inAnswer(layout, exchange, layout.image).map((image) => (image instanceof HTMLImageElement ? image.src : ''));
  return { files, images: [...new Set(sources)] };
}

/**
 * Everything but the text, and so cheap enough for each change of the page.
 * @param {Site} site
 * @param {Anchor | null} anchor
 */
function glance(site, anchor) {
  const layout = layoutOf(site);
  const page = { url: location.href, loaded: document.readyState === 'complete', layout: layout?.name ?? '', ...wallOf(site, layout) };
  if (!layout) return { state: page };
  const exchanges = exchangesOf(layout);
  const found = anchor ? locate(layout, exchanges, anchor) : -1;
  // Only a prompt that has been recognized hands its place on.
  const moved = found >= 0 && Boolean(anchor?.shown) && carriesOutPlan(layout, exchanges, found + 1);
  const at = moved ? found + 1 : found;
  const [busy, last] = [isBusy(layout), at === exchanges.length - 1];
  const state = { ...page, composer: document.readyState !== 'loading' && Boolean(composerOf(layout)), busy, turns: exchanges.length, signs: signsOf(site, anchor) };
  if (at < 0) return { state: { ...state, inPlace: inPlaceOf(layout, exchanges, anchor) }, layout };
  if (last) noticeBusy(layout);
  const exchange = exchanges[at];
  const mark = markerOf(layout, exchange, busy && last);
  const question = line(buttonNamed(layout, exchange.answers, site.question_labels));
  const stage = stageOf(layout, exchanges, at, mark.marker, busy && last);
  const turn = { ...idsOf(layout, exchange), last, moved, ...mark, question, ...stage, canContinue: Boolean(!busy && continueButton(site, layout, exchange, last)) };
  return { state: { ...state, turn }, layout, exchanges, at };
}

/** @param {Layout} layout */
function hasDraft(layout) {
  const editor = composerOf(layout);
  return Boolean(editor && (isField(editor) ? editor.value : editor.textContent)?.trim());
}

/**
 * @param {Anchor | null} anchor
 * @param {boolean} withText
 * @param {ReturnType<typeof glance>} glanced
 */
function describe(anchor, withText, { state, layout, exchanges, at }) {
  const draft = Boolean(layout && (hasDraft(layout) || chipsOf(layout).some((chip) => all(chip, layout.upload.remove).length)));
  const look = { ...state, draft, sinceInput: sinceInput(), phase: hash(JSON.stringify(state)), since: anchor?.entry ? urlsSince(anchor) : null, lastPrompt: layout && anchor ? lastPromptOf(layout) : '' };
  if (!layout || !exchanges || !('turn' in state)) return look;
  const exchange = exchanges[at];
  const bodies = bodiesOf(layout, exchange);
  const prompt = exchange.prompt || !anchor?.shown ? promptOf(layout, exchange) : { shown: anchor.shown, text: '' };
  const offers = offersOf(layout, exchange);
  const panel = state.turn.research ? panelOf(layout, exchange) : undefined;
  const activity = [...exchange.answers, panel].map(textIn).join('');
  return {
    ...look,
    turn: {
      ...state.turn,
      ...offers,
      shown: prompt.shown,
      skeleton: anchor?.shown === prompt.shown ? '' : prompt.text,
      opening: hash(skeleton(bodies, OPENING_LETTERS)),
      before: anchor?.latest || state.turn.moved ? trailOf(layout, exchanges, at) : null,
      // The URLs of blobs are left out, since a reload changes them.
      fingerprint: hash(`${state.turn.marker} ${offers.images.filter(Boolean).length} ${activity}`),
      model: attribute(bodies.at(-1), layout.model_name),
      framed: state.turn.research === 'opaque',
      report: panel && withText ? reportOf(panel, layout.research) : {},
      candidates: inAnswer(layout, exchange, layout.candidates).length,
      ...contentOf(layout, exchange, bodies, { withText, finished: state.turn.marker === 'finished' }),
    },
  };
}

/**
 * Looks at the page: at once if its phase is not the given one, else when that
 * changes, or when its text has changed and the pace has passed, or in the end.
 * @param {{site: Site, anchor: Anchor | null, phase: string, fingerprint: string, waitMs: number, paceMs: number, withText: boolean}} request
 */
async function look({ site, anchor, phase, fingerprint, waitMs, paceMs, withText }) {
  wasFrozen = false;
  let textAt = performance.now() + paceMs;
  const changed = await until(() => {
    const glanced = glance(site, anchor);
    if (hash(JSON.stringify(glanced.state)) !== phase) return describe(anchor, withText, glanced);
    if (performance.now() < textAt) return null;
    textAt = performance.now() + paceMs / 2;
    const seen = describe(anchor, withText, glanced);
    return 'turn' in seen && 'fingerprint' in seen.turn && seen.turn.fingerprint !== fingerprint ? seen : null;
  }, waitMs, Math.max(paceMs, 50));
  if (wasFrozen) return { frozen: true };
  return changed ?? describe(anchor, withText, glance(site, anchor));
}

/**
 * Presses a button, but only for the anchor's own answer at the given URL.
 * @param {{site: Site, anchor: Anchor, url: string, button: 'stop' | 'continue' | 'confirm' | 'open'}} request
 */
function pressFor({ site, anchor, url, button }) {
  const { layout, exchanges, at } = glance(site, anchor);
  if (location.href !== url || !layout || !exchanges) return false;
  const last = at === exchanges.length - 1;
  const plan = planButton(layout, exchanges[at]);
  const card = inAnswer(layout, exchanges[at], layout.research.done)[0];
  const element = {
    stop: last && stopOf(layout),
    continue: continueButton(site, layout, exchanges[at], last),
    confirm: last && plan && usable(plan) && plan,
    // A click on what is innermost reaches the handler wherever in the card it sits.
    open: card && (card.firstElementChild ?? card),
  }[button];
  if (element) press(element);
  return Boolean(element);
}

/**
 * Opens a file's card, and returns the HTML of the panel that shows it, or ''.
 * @param {{site: Site, anchor: Anchor, card: number}} request
 */
async function openCard({ site, anchor, card }) {
  const { layout, exchanges, at } = glance(site, anchor);
  const cards = layout && exchanges ? inAnswer(layout, exchanges[at], layout.file) : [];
  if (!layout || !cards[card - 1]) return '';
  const panel = () => shown(layout, layout.file_panel).find((element) => textIn(element).trim());
  const [old, oldHtml] = [panel(), panel()?.outerHTML];
  cards[card - 1].dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true }));
  const opened = await until(() => panel() && (panel() !== old || panel()?.outerHTML !== oldHtml), 5000);
  // A panel that stayed as it was is this card's only if there is no other card.
  if (!opened && shown(layout, layout.file).length > 1) return '';
  for (let html = panel()?.outerHTML, round = 0; round < 20; round++) {
    if (!await until(() => panel()?.outerHTML !== html, 700)) return html ?? '';
    await pause(300);
    html = panel()?.outerHTML;
  }
  return '';
}

/**
 * Counts the rendered matches of each selector; -1 for one that Chrome cannot parse.
 * @param {{layout: Layout, selectors: string[]}} request
 */
function count({ layout, selectors }) {
  return selectors.map((selector) => {
    try {
      return (selector === layout.upload.input ? all(document, selector) : shown(layout, selector)).length;
    } catch {
      return -1;
    }
  });
}
