// Entering a prompt, reading it back, and the one click.

/** What the composer held when it was read back; the click goes ahead only on the same. */
let armed = /** @type {ReturnType<typeof composerState> | null} */ (null);

/**
 * @param {Site} site
 */
function composing(site) {
  const layout = layoutOf(site);
  const editor = layout && composerOf(layout);
  if (!layout || !(editor instanceof HTMLElement)) throw new Error('the composer has gone');
  return { layout, editor };
}

/**
 * @param {Element} editor
 * @returns {editor is HTMLTextAreaElement | HTMLInputElement}
 */
const isField = (editor) => editor instanceof HTMLTextAreaElement || editor instanceof HTMLInputElement;

/**
 * The editor's text, with a line for each block.
 * @param {Layout} layout
 * @param {Element} editor
 */
function textOf(layout, editor) {
  if (isField(editor)) return editor.value;
  const isBlock = (/** @type {Node | null} */ node) => node instanceof Element && node.matches('p, div, pre, li, ul, ol, blockquote, h1, h2, h3');
  /** @type {(node: Node) => string} */
  const read = (node) => {
    if (!(node instanceof Element)) return node.nodeValue ?? '';
    if (layout.composer_extras && node.matches(layout.composer_extras)) return '';
    // An editor ends an empty line with a br only to give it height.
    if (node.matches('br')) return node.nextSibling || !isBlock(node.parentNode) ? '\n' : '';
    return [...node.childNodes].map((child, at) => (at && (isBlock(child) || isBlock(child.previousSibling)) ? '\n' : '') + read(child)).join('');
  };
  return read(editor);
}

/**
 * Editors show some spaces as no-break ones, and sites trim what is sent.
 * @param {string} text
 */
const comparable = (text) => text.replaceAll('\u00a0', ' ').trimEnd();

/** @param {HTMLElement} editor */
async function clear(editor) {
  editor.focus();
  const hasText = isField(editor) ? editor.value : editor.textContent || editor.childElementCount > 1;
  if (!hasText) return pause();
  if (isField(editor)) editor.select();
  else getSelection()?.selectAllChildren(editor);
  await pause();
  document.execCommand('delete');
  return pause(30);
}

/**
 * Cuts a text into pieces of about the size, never beside white space or within a character.
 * @param {string} text
 * @param {number} size
 */
function* pieces(text, size) {
  for (let from = 0, to = 0; from < text.length; from = to) {
    to = Math.min(from + size, text.length);
    for (let back = 0; back < 200 && to < text.length && /\s/.test(text[to - 1] + text[to]); back++) to--;
    if (/[\udc00-\udfff]/.test(text[to] ?? '')) to--;
    yield text.slice(from, to);
  }
}

/**
 * Replaces the draft by the text, and returns where the editor's text first differs from it, or -1.
 * A piece size of 0 types the text; any other pastes it, which is far quicker.
 * @param {{site: Site, text: string, pieceSize: number}} request
 */
async function enter({ site, text, pieceSize }) {
  const { layout, editor } = composing(site);
  await clear(editor);
  if (!pieceSize || isField(editor)) document.execCommand('insertText', false, text);
  else {
    for (const piece of pieces(text, pieceSize)) {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', piece);
      editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }));
      await pause();
    }
  }
  const want = comparable(text);
  if (await until(() => comparable(textOf(layout, editor)) === want, 700) && editor.isConnected) return -1;
  if (!editor.isConnected) throw new Error('the composer was replaced');
  // An editor whose style collapses white space turns tabs into spaces. This lets the next attempt keep them.
  if (getComputedStyle(editor).whiteSpace === 'normal') editor.style.whiteSpace = 'pre-wrap';
  const have = comparable(textOf(layout, editor));
  let same = 0;
  while (same < want.length && want[same] === have[same]) same++;
  return want.slice(0, same).split('\n').length;
}

/**
 * The Send button, or the composer of a layout that has none, if pressing it now would send.
 * @param {Layout} layout
 */
function sendOf(layout) {
  if (isBusy(layout) || uploading(layout)) return undefined;
  const controls = layout.send ? shown(layout, layout.send, formOf(layout)) : [composerOf(layout)];
  return controls.find((control) => control && usable(control));
}

/** @param {Layout} layout */
function composerState(layout) {
  const exchanges = exchangesOf(layout);
  const editor = composerOf(layout);
  const tools = Object.entries(layout.tools ?? {}).filter(([, tool]) => proofsOf(layout, tool).length).map(([name]) => name);
  return { tools, text: editor ? comparable(textOf(layout, editor)) : '', chips: chipsOf(layout).length, url: location.href, trail: trailOf(layout, exchanges, exchanges.length).join(' ') };
}

/**
 * Waits for Send, reads the prompt back a last time, and returns the anchor as far as it is known beforehand.
 * @param {{site: Site, text: string, chips: number, tool: string, waitMs: number}} request
 */
async function arm({ site, text, chips, tool, waitMs }) {
  const { layout } = composing(site);
  if (!await until(() => sendOf(layout), waitMs)) return { problem: `the ${layout.send ? 'Send button' : 'composer'} did not become ready` };
  if (sendPressed()) return { problem: 'Send was pressed in the page' };
  armed = composerState(layout);
  if (armed.text !== comparable(text)) return { problem: 'the composer no longer holds the prompt' };
  if (armed.chips !== chips) return { problem: `the composer holds ${armed.chips} attachments instead of ${chips}` };
  if (layout.tools?.[tool]?.on && !armed.tools.includes(tool)) return { problem: `the tool ${tool} is no longer on` };
  return pageBeforeSend(layout);
}

/**
 * The page as it is now, and the anchor of a prompt that is sent from it.
 * @param {Layout} layout
 */
function pageBeforeSend(layout) {
  const exchanges = exchangesOf(layout);
  const entry = `${performance.timeOrigin} ${tabHistory()?.currentEntry?.key}`;
  return { url: location.href, turns: exchanges.length, anchor: { before: trailOf(layout, exchanges, exchanges.length).filter(Boolean), entry } };
}

let pressWatch = new AbortController();
let pressSeen = false;

/** Whether Send has been pressed since the prompt was entered. A site may take a while to show that it was. */
const sendPressed = () => pressSeen;

/**
 * Notes from now on a press of Send by anyone, and returns the page as it is.
 * @param {{site: Site}} request
 */
function entered({ site }) {
  const { layout, editor } = composing(site);
  pressWatch.abort();
  pressWatch = new AbortController();
  pressSeen = false;
  const note = (/** @type {Event} */ event) => {
    // Not sendOf, which waits for uploads: a site may take the press all the same.
    if (event instanceof KeyboardEvent) pressSeen ||= event.key === 'Enter' && !event.shiftKey && !event.isComposing && event.composedPath().includes(editor);
    else pressSeen ||= shown(layout, layout.send).some((button) => event.composedPath().includes(button));
    if (pressSeen) pressWatch.abort();
  };
  for (const type of ['click', 'keydown']) addEventListener(type, note, { capture: true, signal: pressWatch.signal });
  return pageBeforeSend(layout);
}

/**
 * Clicks Send if nothing has changed since arm, and reports whether it did. Stop
 * takes Send's place, so the check and the click are one step.
 * @param {{site: Site}} request
 */
async function submit({ site }) {
  const layout = layoutOf(site);
  const expected = JSON.stringify(armed);
  armed = null;
  if (!layout) return false;
  const pressed = await until(() => {
    const control = sendOf(layout);
    if (!control || sendPressed() || JSON.stringify(composerState(layout)) !== expected) return false;
    if (layout.send) press(control);
    else pressEnter(control);
    return true;
  }, 2000);
  if (pressed && layout.finished_when_idle) await witnessBusy(layout);
  return Boolean(pressed);
}
