// Attaching files. Their bytes come over the protocol, so Chrome may be on another machine.

/** @type {Uint8Array<ArrayBuffer>[][]} */
let staged = [];

/** @param {Layout} layout */
const chipsOf = (layout) => outermost(shown(layout, layout.upload.chip, formOf(layout)));

/** @param {Layout} layout */
const uploading = (layout) => chipsOf(layout).some((chip) => within(chip, layout.upload.busy).length);

/**
 * Removes the attachments of an old draft, and returns the number of chips that have no way to be removed.
 * @param {{site: Site}} request
 */
async function dropChips({ site }) {
  const { layout } = composing(site);
  const removers = () => chipsOf(layout).flatMap((chip) => all(chip, layout.upload.remove).slice(-1));
  for (let left = removers().length; left; left = removers().length) {
    press(removers()[0]);
    if (!await until(() => removers().length < left, 2000)) throw new Error('an attachment of an old draft cannot be removed');
  }
  return chipsOf(layout).length;
}

/** @param {{file: number, data: string}} part in base64 */
function stage({ file, data }) {
  const text = atob(data);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  (staged[file] ??= []).push(bytes);
}

/**
 * Presses the button that makes or wakes the file input. The file chooser that it asks for stays shut.
 * @param {Layout} layout
 */
async function openUpload(layout) {
  const button = shown(layout, layout.upload.open)[0];
  if (!button) return;
  const keepShut = (/** @type {Event} */ event) => {
    const [target] = event.composedPath();
    if (target instanceof HTMLInputElement && target.type === 'file') event.preventDefault();
  };
  addEventListener('click', keepShut, true);
  press(button);
  await pause(50);
  removeEventListener('click', keepShut, true);
}

/**
 * Hands the staged files to the site, and waits until each has a chip that is not busy. It returns what went wrong, or ''.
 * @param {{site: Site, files: {name: string, type: string}[], waitMs: number}} request
 */
async function upload({ site, files, waitMs }) {
  const { layout } = composing(site);
  const findInput = () => [...all(formOf(layout), layout.upload.input), ...all(document, layout.upload.input)].find((each) => !inside(each, layout.hidden));
  if (layout.upload.open_first || !findInput()) await openUpload(layout);
  const input = await until(findInput, 3000);
  if (!(input instanceof HTMLInputElement)) return 'the page has no file input';

  const alerts = () => shown(layout, '[role=alert]').filter((alert) => !inside(alert, layout.answer)).map(line).filter(Boolean);
  const [oldAlerts, base] = [alerts(), chipsOf(layout).length];
  const alert = () => alerts().find((text) => !oldAlerts.includes(text));
  const transfer = new DataTransfer();
  files.forEach(({ name, type }, at) => transfer.items.add(new File(staged[at] ?? [], name, { type })));
  staged = [];
  input.files = transfer.files;
  for (const type of ['input', 'change']) input.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));

  const chips = () => chipsOf(layout).length - base;
  const missing = () => chips() < files.length;
  const rejected = () => `the site took ${chips()} of ${files.length} files${alert() ? `: ${alert()}` : ''}`;
  const end = performance.now() + waitMs;
  await until(() => !missing() || alert(), Math.min(15000, waitMs));
  await until(() => !missing(), 500);
  // Done must last a moment: a chip can show before its progress bar does.
  do {
    if (!await until(() => missing() || !uploading(layout), end - performance.now())) return `an upload had not ended after ${Math.round(waitMs / 1000)} s`;
    if (missing()) return pause(100).then(rejected);
  } while (await until(() => missing() || uploading(layout), 500));
  return '';
}
