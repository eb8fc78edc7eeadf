// Deep Research. Its turns look finished while they hold only a plan or a note.

/**
 * The button of the plan that an exchange shows, if it shows one.
 * @param {Layout} layout
 * @param {Exchange | undefined} exchange
 */
function planButton(layout, exchange) {
  const control = exchange && inAnswer(layout, exchange, layout.research.confirm)[0];
  return control && (within(control, 'button')[0] ?? control);
}

/**
 * Whether the exchange at the index is the one that confirming the plan before it has made.
 * @param {Layout} layout
 * @param {Exchange[]} exchanges
 * @param {number} at
 */
function carriesOutPlan(layout, exchanges, at) {
  const button = exchanges[at] && planButton(layout, exchanges[at - 1]);
  if (!button) return false;
  const label = (button.textContent?.trim() || button.ariaLabel || '').replace(/[^\p{L}\p{N}]+/gu, '');
  return Boolean(label) && promptSkeleton(layout, exchanges[at], 200) === label
    || (!usable(button) && inAnswer(layout, exchanges[at], layout.research.card).length > 0);
}

/**
 * The side panel, if it is open for the exchange's card.
 * @param {Layout} layout
 * @param {Exchange} exchange
 */
const panelOf = (layout, exchange) => (inAnswer(layout, exchange, layout.research.selected).length ? shown(layout, layout.research.panel)[0] : undefined);

/**
 * @param {ParentNode} root
 * @param {Research} research
 */
const pagesOf = (root, research) => (all(root, research.running).length ? [] : outermost(all(root, research.report)).filter((page) => textIn(page).trim()));

/**
 * The stage of an exchange's research, as in research.go, and what that makes of its marker.
 * @param {Layout} layout
 * @param {Exchange[]} exchanges
 * @param {number} at
 * @param {string} marker
 * @param {boolean} writing whether Stop shows for it
 * @returns {{research: string, marker?: string, question?: string}}
 */
function stageOf(layout, exchanges, at, marker, writing) {
  const [{ research }, exchange] = [layout, exchanges[at]];
  const has = (/** @type {string} */ selector) => inAnswer(layout, exchange, selector).length > 0;
  const waiting = marker === 'finished' ? '' : marker;
  // A turn that is only a frame may never get the marker.
  if (has(research.frame)) return { research: 'opaque', marker: marker || (writing ? '' : 'finished') };
  const button = planButton(layout, exchange);
  if (button) {
    const ready = marker === 'finished' && usable(button);
    return ready ? { research: 'planned', marker: '', question: line(button) || button.ariaLabel || 'of the plan' } : { research: 'running', marker: waiting };
  }
  if (!has(research.own) && !carriesOutPlan(layout, exchanges, at)) return { research: exchange.prompt && all(exchange.prompt, research.asked).length ? 'asked' : '' };
  if (!has(research.done)) return { research: 'running', marker: waiting };
  const panel = panelOf(layout, exchange);
  if (!panel) return { research: 'closed', marker: waiting };
  return pagesOf(panel, research).length ? { research: 'reported' } : { research: 'running', marker: waiting };
}

/**
 * @param {ParentNode} root
 * @param {Research} research
 */
function reportOf(root, research) {
  const pages = pagesOf(root, research).map((page) => {
    const copy = /** @type {Element} */ (isComposed(page) ? flatCopy(page) : page.cloneNode(true));
    // A citation is an empty element, whose number the site's style shows.
    for (const citation of all(copy, research.citation)) {
      const number = within(citation, '*').map((each) => attribute(each, research.citation_number)).find(Boolean);
      citation.replaceWith(number ? `[${number}]` : '');
    }
    return copy.outerHTML;
  });
  const links = all(root, research.source).filter((link) => link instanceof HTMLAnchorElement).filter((link) => /^https?:$/.test(link.protocol));
  const sources = links.map((link) => ({ url: link.href, title: (all(link, research.source_title)[0] ?? link).textContent?.trim() }));
  // Where citations go by number, a repeat must keep its place.
  return { pages, sources: research.citation ? sources : sources.filter(({ url }, at) => sources.findIndex((each) => each.url === url) === at) };
}

/**
 * The frame of the anchor's turn.
 * @param {{site: Site, anchor: Anchor, url: string}} request
 */
function researchFrame({ site, anchor, url }) {
  const { layout, exchanges, at } = glance(site, anchor);
  return location.href === url && layout && exchanges ? inAnswer(layout, exchanges[at], layout.research.frame).at(-1) : null;
}

const innerFrame = () => all(document, 'iframe').find(rendered);

/**
 * Reads the document of a frame.
 * @param {{research: Research, withText: boolean}} request
 */
function readFrame({ research, withText }) {
  const reported = document.readyState !== 'loading' && pagesOf(document, research).length > 0;
  return {
    stage: reported ? 'reported' : all(document, research.running).length ? 'running' : 'opaque',
    activity: hash(textIn(document.body)),
    report: reported && withText ? reportOf(document, research) : {},
  };
}
