// A session's files. A blob has this page's origin, so none is ever given a type that a browser would run.
import { request, sessionPath } from './api.js';
import { h, messageOf, onPress } from './dom.js';
import { size } from './words.js';

const rasters = ['image/png', 'image/jpeg', 'image/gif', 'image/webp', 'image/avif'];
const maxPreview = 25_000_000;
const timeToSave = 60_000;

/** @param {string} id @param {Api.Artifact} artifact @param {string} type @param {AbortSignal} [signal] */
async function blobURL(id, { label }, type, signal) {
  const response = await request(sessionPath(id, `/artifacts/${encodeURIComponent(label)}`), { signal });
  return URL.createObjectURL(new Blob([await response.blob()], { type }));
}

/** @param {string} id @param {Api.Artifact} artifact @param {AbortSignal} signal */
function preview(id, artifact, signal) {
  const image = h('img', { alt: artifact.label });
  const figure = h('figure', { class: 'card' });
  const fail = (/** @type {string} */ why) => figure.replaceChildren(h('p', { class: 'muted small' }, `No preview of ${artifact.label}. ${why}`));
  image.onerror = () => fail('It is not a readable image.');
  blobURL(id, artifact, artifact.mimeType, signal).then((url) => {
    image.src = url;
    figure.append(image);
    signal.addEventListener('abort', () => URL.revokeObjectURL(url));
  }, (error) => fail(messageOf(error)));
  return figure;
}

/** @param {string} id @param {Api.Artifact} artifact */
function file(id, artifact) {
  const problem = h('span', { class: 'bad small', role: 'alert' });
  const button = onPress(h('button', { 'aria-label': `Download ${artifact.label}` }, 'Download'), async () => {
    problem.textContent = '';
    try {
      const url = await blobURL(id, artifact, 'application/octet-stream');
      h('a', { href: url, download: artifact.label }).click();
      setTimeout(() => URL.revokeObjectURL(url), timeToSave);
    } catch (error) {
      problem.textContent = messageOf(error);
    }
  });
  const ending = artifact.label.match(/\.(\w{1,4})$/)?.[1] ?? 'file';
  return h('li', {},
    h('span', { class: 'ending', 'aria-hidden': 'true' }, ending),
    h('div', {}, h('bdi', {}, artifact.label), h('span', { class: 'muted small' }, `${artifact.kind} · ${size(artifact.sizeBytes)}`), problem),
    button);
}

/** @param {Api.Session} session @param {AbortSignal} signal */
export function filesOf({ sessionId, artifacts }, signal) {
  if (artifacts.length === 0) return [];
  const images = artifacts.filter(({ mimeType, sizeBytes }) => rasters.includes(mimeType) && sizeBytes <= maxPreview);
  return [
    h('h3', {}, 'Files'),
    images.length > 0 && h('div', { class: 'previews' }, ...images.map((image) => preview(sessionId, image, signal))),
    h('ul', { class: 'files card' }, ...artifacts.map((artifact) => file(sessionId, artifact))),
  ];
}
