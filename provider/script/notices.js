// Finding a page's alerts, dialogs, toasts and error bubbles, and telling what kind each is. No site's profile is needed.

const NOTICE_ALERT = '[role=alert], [role=alertdialog]';
const NOTICE_DIALOG = '[role=dialog], dialog[open], [aria-modal=true]';
const NOTICE_TOAST = '[class*=toast i], [class*=snack i], [class*=notification i], [class*=alert i], [data-sonner-toast], [data-testid*=toast i]';
const NOTICE_BUBBLE = '[class*=error i], [class*=danger i], [class*=fail i], [data-testid*=error i], [data-type=error], [data-state=error], [data-status=error]';
const NOTICE_ANY = [NOTICE_ALERT, NOTICE_DIALOG, NOTICE_TOAST, NOTICE_BUBBLE, '[role=status]'].join(', ');
// Controls are not notices, and what lists conversations shows their titles, which may say anything.
const NOTICE_NEVER = 'button, a, label, pre, code, nav, [role=button], [role=menu], [role=listbox], [role=tooltip], [contenteditable=true]';

const ERROR_WORDS = new RegExp([
  String.raw`\b(errors?|fail(s|ed|ure)?|went wrong|gone wrong|unable to|could ?n[o'’]t|try again|timed out|interrupted|disconnected|overloaded|unavailable)\b`,
  String.raw`\b(connection (was )?(lost|closed|reset)|lost connection|too many|exceeded|rate.limit|(reached|hit) (\S+ ){0,3}limit|limit reached)`,
  'fehler|fehlgeschlagen|schiefgelaufen|erreur|échec|échoué|errore|\\berro\\b|falha|falló|mislukt|błąd|\\bhata\\b|ошибк|сбой|помилк|خطأ|lỗi',
  '오류|실패|문제가 발생|エラー|失敗|問題が発生|错误|錯誤|失败|出错|出錯',
].join('|'), 'i');
// A usage limit that has been reached: not one that is near, nor the length of a conversation or a file.
const LIMIT_WORDS = new RegExp([
  String.raw`\b(reached|hit|exceeded) (your (\S+ ){0,2}|the )((usage|message|rate|daily|weekly|free) limit|quota)|\b(reached|hit) your (\S+ ){0,2}(?<!(length|size|file|upload|context) )limit`,
  String.raw`\b(usage|message|rate|daily|weekly|hour|session) limit (reached|exceeded)|\bout of (free )?(messages|usage)|\btoo many requests`,
].join('|'), 'i');
const HARMLESS_WORDS = new RegExp([
  String.raw`\b(copied|clipboard|saved|updated|uploaded|downloaded|renamed|success(ful(ly)?)?|cookies?|feedback|welcome|what.s new|new (version|feature)|tip)\b`,
  'kopiert|gespeichert|copié|enregistré|copiad[oa]|guardado|copiato|скопирован|сохранен|복사|저장|コピー|保存|复制|複製',
].join('|'), 'i');

/**
 * @typedef {object} Notice
 * @property {string} text
 * @property {'error' | 'alert' | 'aside'} kind an error for sure; or what is not understood, and urgent or not
 * @property {boolean} limit whether it is the site's usage limit
 */

/**
 * The words by which the page styles an element. A class with a colon or a bracket applies only in some state.
 * @param {Element} element
 */
function styleWords(element) {
  const classes = [...element.classList].filter((name) => !/[:[]/.test(name));
  const data = ['testid', 'type', 'state', 'status', 'variant', 'severity'].map((name) => element.getAttribute(`data-${name}`) ?? '');
  return [...classes, ...data].join(' ').replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[-_]/g, ' ').toLowerCase();
}

/** @param {Element} element */
const namedError = (element) => /(?<!\bno )\b(error|danger|destructive|failed|failure)\b(?! boundary)/.test(styleWords(element));

/**
 * Red says "error" in every language.
 * @param {Element} element
 */
function drawnRed(element) {
  const { color, backgroundColor } = getComputedStyle(element);
  return [color, backgroundColor].some((paint) => {
    const [red, green, blue, alpha = 1] = paint.startsWith('rgb') ? (paint.match(/[\d.]+/g) ?? []).map(Number) : [];
    return alpha > 0 && red > 140 && Math.max(green, blue) < red / 2 && Math.abs(green - blue) < 40;
  });
}

/**
 * Whether a person can see it. Sites read titles and whole answers to screen readers through clipped alerts.
 * @param {Element} element
 */
function inSight(element) {
  if (!rendered(element)) return false;
  const { visibility, clip, overflow } = getComputedStyle(element);
  const { width, height, right } = element.getBoundingClientRect();
  const clipped = clip.startsWith('rect(') || (overflow !== 'visible' && width <= 1 && height <= 1);
  return visibility === 'visible' && !clipped && right > -1000;
}

/**
 * Whether a match of NOTICE_ANY is the site speaking, rather than a part of the conversation or a frame around it.
 * @param {Layout} layout
 * @param {Element} element
 */
function isNotice(layout, element) {
  const byRole = element.matches(`${NOTICE_ALERT}, ${NOTICE_DIALOG}, [role=status]`);
  const words = styleWords(element);
  const toast = element.matches('[data-sonner-toast]') || /\b(toast|snack ?bar|notification|alert)\b/.test(words);
  if (!byRole && !toast && !namedError(element)) return false;
  if (!element.textContent?.trim() && !element.shadowRoot) return false;
  if (inside(element, NOTICE_NEVER) || inside(element, layout.prompt) || inside(element, layout.hidden)) return false;
  // An answer may show whatever it likes, but it cannot both raise an alert and style it as the site's error.
  const parent = parentOf(element);
  if (parent && inside(parent, layout.body) && !(element.matches(NOTICE_ALERT) && namedError(element))) return false;
  if (all(element, `${layout.composer}, ${layout.prompt}`).length) return false;
  // A turn that is marked as a whole is for the profile's `failed` to judge.
  if (!namedError(element) && all(element, layout.body).length) return false;
  return inSight(element);
}

/**
 * The notices that the page shows, each with its words.
 * @param {Layout} layout
 */
function noticesShown(layout) {
  const matches = all(document, NOTICE_ANY).filter((element) => isNotice(layout, element));
  const isTray = (/** @type {Element} */ element) => /\b(container|wrap|wrapper|viewport|region|list|stack)\b/.test(styleWords(element))
    && matches.some((other) => other !== element && holds(element, other));
  return outermost(matches.filter((element) => !isTray(element))).map((element) => ({ element, text: line(element) })).filter(({ text }) => text);
}

/**
 * Says what a new notice is, or null if it is harmless.
 * @param {Site} site
 * @param {Layout} layout
 * @param {{element: Element, text: string}} notice
 * @param {boolean} invited whether the user has just clicked or typed
 * @returns {Notice | null}
 */
function judgeNotice(site, layout, { element, text }, invited) {
  const limit = within(element, site.walls.limit).length > 0;
  const alert = within(element, NOTICE_ALERT).length > 0;
  const dialog = element.matches(NOTICE_DIALOG);
  const parts = [element, ...all(element, '*').slice(0, 30).filter((part) => !inside(part, NOTICE_NEVER) && rendered(part))];
  const styled = parts.some(namedError) || drawnRed(element);
  const worded = ERROR_WORDS.test(text);
  if (limit) return { text, limit, kind: 'error' };
  if (invited && (dialog || !(styled || worded))) return null;
  // Within a turn, this is also how a site shows a tool's error, after which the answer goes on.
  if (!alert && inside(element, layout.answer)) return styled || worded ? { text, limit, kind: 'alert' } : null;
  if (LIMIT_WORDS.test(text)) return { text, limit: true, kind: 'error' };
  if (worded || (styled && (alert || element.matches(NOTICE_TOAST)))) return { text, limit, kind: 'error' };
  if (styled) return { text, limit, kind: 'alert' };
  if (HARMLESS_WORDS.test(text) || parts.some((part) => /\b(success|info)\b/.test(styleWords(part)))) return null;
  if (alert) return { text, limit, kind: 'alert' };
  return dialog || element.matches(NOTICE_TOAST) ? { text, limit, kind: 'aside' } : null;
}
