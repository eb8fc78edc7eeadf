// Telling which exchange of a conversation is the session's. It never goes by count, nor takes the last.

const TRAIL = 8; // turns remembered before a prompt

/**
 * The layout that shows turns, or else one that shows a composer.
 * @param {Site} site
 */
function layoutOf(site) {
  return site.layouts.find((layout) => shown(layout, layout.answer).length || shown(layout, layout.prompt).length)
    ?? site.layouts.find((layout) => shown(layout, layout.composer).length);
}

/**
 * The position that the page gives an element among all turns, or NaN.
 * @param {Layout} layout
 * @param {Element | null | undefined} element
 */
const indexOf = (layout, element) => Number(/\d+/.exec(attribute(element, layout.index))?.[0]);

/**
 * @param {Layout} layout
 * @returns {Exchange[]}
 */
function exchangesOf(layout) {
  const prompts = outermost(shown(layout, layout.prompt));
  /** @type {Exchange[]} */
  const exchanges = [];
  let next = 0;
  for (const answer of outermost(shown(layout, layout.answer))) {
    // A prompt counts as before an answer also when the answer's element holds it.
    const before = () => prompts[next] && (holds(answer, prompts[next]) || precedes(prompts[next], answer));
    while (before()) exchanges.push({ prompt: prompts[next++], answers: [] });
    const open = exchanges.at(-1);
    const previous = open?.answers.at(-1) ?? open?.prompt;
    const closed = open?.prompt && previous !== open.prompt && holds(previous, open.prompt);
    const gap = indexOf(layout, answer) - indexOf(layout, previous) > 1;
    if (open && !closed && !gap) open.answers.push(answer);
    else exchanges.push({ prompt: null, answers: [answer] });
  }
  return [...exchanges, ...prompts.slice(next).map((prompt) => ({ prompt, answers: [] }))];
}

/**
 * @param {Layout} layout
 * @param {Exchange} exchange
 */
const bodiesOf = (layout, { prompt, answers }) => answers.flatMap((answer) => {
  // not_body is looked for in the answer alone: a class of the whole page must not empty it.
  const working = within(answer, layout.not_body);
  return outermost(within(answer, layout.body)).filter((body) => !working.some((each) => holds(each, body)) && !holds(prompt, body) && rendered(body));
});

/**
 * @param {Layout} layout
 * @param {Exchange} exchange
 * @param {number} limit
 */
function promptSkeleton(layout, { prompt }, limit) {
  const parts = prompt ? outermost(within(prompt, layout.prompt_text)) : [];
  return skeleton(parts.length || !prompt ? parts : [prompt], limit, layout.composer_extras);
}

/**
 * A hash of the prompt's first letters. It places a turn among others, and is all that older anchors have.
 * @param {Layout} layout
 * @param {Exchange} exchange
 */
const lettersHash = (layout, exchange) => hash(promptSkeleton(layout, exchange, 8000));

/**
 * Whether an exchange shows the text that the anchor's prompt had, if that is known.
 * @param {Layout} layout
 * @param {Exchange} exchange
 * @param {Anchor} anchor
 */
const showsPrompt = (layout, exchange, { shown: had }) => !had
  || had === (had.startsWith(WHOLE_TEXT) ? promptOf(layout, exchange).shown : lettersHash(layout, exchange));

/**
 * @param {Layout} layout
 * @param {Exchange} exchange
 */
const turnPrint = (layout, exchange) => hash(`${lettersHash(layout, exchange)} ${skeleton(bodiesOf(layout, exchange), 200)}`);

/**
 * @param {Layout} layout
 * @param {Exchange} exchange
 */
const idsOf = (layout, { prompt, answers }) => ({
  promptId: attribute(prompt, layout.prompt_id).split(' ')[0],
  answerId: attribute(answers[0], layout.answer_id),
});

/**
 * @param {Layout} layout
 * @param {Exchange} exchange
 * @param {Anchor} anchor
 */
function hasIdOf(layout, exchange, anchor) {
  const { promptId, answerId } = idsOf(layout, exchange);
  return anchor.promptId ? promptId === anchor.promptId : Boolean(anchor.answerId) && answerId === anchor.answerId;
}

/**
 * The fingerprints of the whole exchanges before the index.
 * @param {Layout} layout
 * @param {Exchange[]} exchanges
 * @param {number} index
 */
const trailOf = (layout, exchanges, index) => exchanges.slice(Math.max(0, index - TRAIL), index).filter(({ prompt }) => prompt).map((each) => turnPrint(layout, each));

/**
 * The index of the anchor's exchange, or -1. Without anchor.shown, a match by
 * position is only a candidate, whose text the caller must check.
 * @param {Layout} layout
 * @param {Exchange[]} exchanges
 * @param {Anchor} anchor
 */
function locate(layout, exchanges, anchor) {
  if (anchor.latest) return exchanges.length - 1;
  const named = Boolean(anchor.promptId || anchor.answerId);
  if (named) {
    const at = exchanges.findLastIndex((exchange) => hasIdOf(layout, exchange, anchor));
    // An edited turn may keep its id.
    if (at >= 0 && exchanges[at].prompt && !showsPrompt(layout, exchanges[at], anchor)) return -1;
    if (at >= 0 || layout.strict_ids) return at;
  }
  const fits = (/** @type {Exchange} */ exchange) => exchange.prompt && showsPrompt(layout, exchange, anchor);
  const before = anchor.before ?? [];
  if (!before.length) {
    // It began the conversation. A page that numbers its turns says whether that start is in view.
    const index = indexOf(layout, exchanges[0]?.prompt);
    const atStart = Number.isNaN(index) ? !named : index === layout.first_index;
    return exchanges[0] && atStart && fits(exchanges[0]) ? 0 : -1;
  }
  let best = { at: -1, overlap: 0 };
  exchanges.forEach((exchange, at) => {
    if (!fits(exchange)) return;
    const trail = trailOf(layout, exchanges, at).slice(-before.length);
    const agrees = trail.every((print, i) => print === before[before.length - trail.length + i]);
    // A turn that was there before ours can match when the page has let go of older ones, or when all of them are alike.
    const couldBeOlder = before.includes(turnPrint(layout, exchange)) && (trail.length < before.length || before.length === TRAIL);
    if (agrees && !couldBeOlder && trail.length > best.overlap) best = { at, overlap: trail.length };
  });
  return best.at;
}

/**
 * The prompt that stands in the anchor's place with another text than it had. The caller judges whether it is the same.
 * @param {Layout} layout
 * @param {Exchange[]} exchanges
 * @param {Anchor | null} anchor
 */
function inPlaceOf(layout, exchanges, anchor) {
  const exchange = anchor?.shown ? exchanges[locate(layout, exchanges, { ...anchor, shown: '' })] : undefined;
  if (!anchor || !exchange) return {};
  const { shown: now, text } = promptOf(layout, exchange);
  return { shown: now, skeleton: text, named: hasIdOf(layout, exchange, anchor) };
}

/**
 * The start of the page's last prompt, for an error to quote.
 * @param {Layout} layout
 */
function lastPromptOf(layout) {
  const prompt = outermost(shown(layout, layout.prompt)).at(-1);
  return prompt ? textIn(within(prompt, layout.prompt_text)[0] ?? prompt).trim().slice(0, 200) : '';
}

/** @typedef {{key: string, index: number, url: string, sameDocument: boolean}} HistoryEntry */

const tabHistory = () => /** @type {{navigation?: {currentEntry: HistoryEntry | null, entries(): HistoryEntry[]}}} */ (/** @type {unknown} */ (globalThis)).navigation;

/**
 * The URLs that the tab has had since the submit, or null if it has left that document.
 * @param {Anchor} anchor
 */
function urlsSince(anchor) {
  const current = tabHistory()?.currentEntry;
  const entries = tabHistory()?.entries() ?? [];
  const at = entries.findIndex((entry) => `${performance.timeOrigin} ${entry.key}` === anchor.entry);
  return at < 0 || !current ? null : entries.slice(at, current.index + 1).map((entry) => entry.url);
}
