// Holding the page against its profile: what does it show that the selectors do not find?

const DRIFT_LONG_BODY = 5000;
const DRIFT_CONTROLS = 'button, [role=button]';
const DRIFT_ASIDES = `${DRIFT_CONTROLS}, a, nav, aside, header, footer, title, form, [role=navigation], [role=alert], [role=status], [contenteditable=true], textarea`;

/**
 * The letters and digits that a person sees under an element.
 * @param {Element} element
 * @param {(inner: Element) => boolean} skip
 * @returns {string}
 */
function lettersSeen(element, skip) {
  return childrenOf(element).map((node) => {
    if (node instanceof Text) return node.data.replace(/[^\p{L}\p{N}]+/gu, '');
    const seen = node instanceof Element && !node.matches('svg, style, script, .sr-only, .cdk-visually-hidden') && !skip(node) && rendered(node);
    return seen ? lettersSeen(node, skip) : '';
  }).join('');
}

/**
 * How much text follows a prompt within its thread, which ends below whatever holds the composer.
 * @param {Layout} layout
 * @param {Element} prompt
 */
function sizeAfter(layout, prompt) {
  const composer = composerOf(layout);
  const thread = /** @type {Element[]} */ (pathTo(prompt)).find((element) => !composer || !holds(element, composer)) ?? prompt;
  const skip = (/** @type {Element} */ element) => element.matches(DRIFT_ASIDES) || element === prompt || (!holds(element, prompt) && precedes(element, prompt));
  return thread === prompt ? 0 : lettersSeen(thread, skip).length;
}

/**
 * Whether a button beside the composer is named for stopping.
 * @param {Layout} layout
 */
const hasNamedStop = (layout) => shown(layout, DRIFT_CONTROLS, formOf(layout))
  .some((button) => usable(button) && /\bstop\b/i.test(`${styleWords(button)} ${button.ariaLabel} ${line(button)}`));

/**
 * @param {Layout} layout
 * @param {Exchange[]} exchanges
 * @param {number} at
 */
function turnFacts(layout, exchanges, at) {
  const exchange = exchanges[at];
  const { prompt, answers } = exchange;
  const marked = (/** @type {Exchange} */ each, /** @type {string} */ selector) => each.answers.some((answer) => within(answer, selector).some((mark) => !holds(each.prompt, mark)));
  const skip = (/** @type {Element} */ element) => element === prompt || element.matches(`${DRIFT_CONTROLS}, [role=alert]`) || inside(element, layout.not_body);
  const offers = offersOf(layout, exchange);
  const bodies = bodiesOf(layout, exchange);
  const bodyText = bodies.map(textIn).join('').trim();
  // A long body would cost a look at each of its elements, which only a short one needs.
  const long = bodyText.length > DRIFT_LONG_BODY;
  const letters = answers.map((answer) => lettersSeen(answer, (element) => skip(element) || (long && bodies.includes(element))));
  return {
    answered: answers.length > 0,
    answerSize: letters.join('').length + (long ? bodyText.length : 0),
    bodySize: bodyText.length,
    sizeAfter: prompt && !answers.length ? sizeAfter(layout, prompt) : 0,
    offers: offers.files.length + offers.images.length,
    saysWriting: marked(exchange, layout.unfinished) || marked(exchange, '[aria-busy=true]'),
    othersFinished: exchanges.some((other) => other !== exchange && marked(other, layout.finished)),
  };
}

/**
 * The facts from which the caller tells which fields no longer match.
 * @param {{site: Site, anchor: Anchor, opening: string}} request opening has the first letters and digits of the prompt, if that is known
 */
function driftFacts({ site, anchor, opening }) {
  const { state, layout, exchanges, at } = glance(site, anchor);
  const prompts = layout ? shown(layout, layout.prompt).length : 0;
  const text = !prompts && opening && document.body ? lettersSeen(document.body, (element) => element.matches(DRIFT_ASIDES)) : '';
  const page = { ...state, prompts, showsPrompt: Boolean(opening) && text.includes(opening) };
  if (!layout) return page;
  return {
    ...page,
    ...(exchanges ? turnFacts(layout, exchanges, at) : {}),
    draft: hasDraft(layout),
    answers: shown(layout, layout.answer).length,
    bodies: shown(layout, layout.body).length,
    sends: shown(layout, layout.send, formOf(layout)).length,
    namedStop: hasNamedStop(layout),
  };
}
