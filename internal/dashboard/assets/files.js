// A session's files. A blob has this page's origin, so none is ever given a type that a browser would run.
import { getBlob, sessionPath } from './api.js';
import { h, messageOf, onPress } from './dom.js';
import { Complaint, conditions } from './live.js';
import { size } from './words.js';

const rasters = ['image/png', 'image/jpeg', 'image/gif', 'image/webp', 'image/avif'];
const maxPreview = 25_000_000;
const timeToSave = 60_000;

/** @param {string} id @param {string} label */
export const filePath = (id, label) => sessionPath(id, `/artifacts/${encodeURIComponent(label)}`);

/** @param {string} path @param {string} type @param {AbortSignal} [signal] */
const blobURL = async (path, type, signal) => URL.createObjectURL(new Blob([await getBlob(path, signal)], { type }));

/** @param {string} path @param {string} name @param {import('./live.js').Complaint} complaint */
export async function download(path, name, complaint) {
  complaint.clear();
  try {
    const url = await blobURL(path, 'application/octet-stream');
    h('a', { href: url, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(url), timeToSave);
  } catch (error) {
    complaint.show(error);
  }
}

/** @param {string} id @param {Api.Artifact} artifact @param {AbortSignal} signal */
function preview(id, artifact, signal) {
  const image = h('img', { alt: artifact.label });
  const figure = h('figure', { class: 'card' });
  const fail = (/** @type {string} */ why) => figure.replaceChildren(h('p', { class: 'muted small' }, `No preview of ${artifact.label}. ${why}`));
  image.onerror = () => fail('It is not a readable image.');
  blobURL(filePath(id, artifact.label), artifact.mimeType, signal).then((url) => {
    image.src = url;
    figure.append(image);
    signal.addEventListener('abort', () => URL.revokeObjectURL(url));
  }, (error) => {
    fail(messageOf(error));
    conditions.addEventListener('change', () => figure.replaceWith(preview(id, artifact, signal)), { once: true, signal });
  });
  return figure;
}

/** @param {string} id @param {Api.Artifact} artifact */
function file(id, artifact) {
  const complaint = new Complaint();
  const button = onPress(h('button', { 'aria-label': `Download ${artifact.label}` }, 'Download'), () => download(filePath(id, artifact.label), artifact.label, complaint));
  const ending = artifact.label.match(/\.(\w{1,4})$/)?.[1] ?? 'file';
  return h('li', {},
    h('span', { class: 'ending', 'aria-hidden': 'true' }, ending),
    h('div', {}, h('bdi', {}, artifact.label), h('span', { class: 'muted small' }, `${artifact.kind} · ${size(artifact.sizeBytes)}`), complaint.element),
    button);
}

/** @param {Api.Session} session @param {AbortSignal} signal */
export function filesOf({ sessionId, artifacts }, signal) {
  if (artifacts.length === 0) return [];
  const images = artifacts.filter(({ mimeType, sizeBytes }) => rasters.includes(mimeType) && sizeBytes <= maxPreview);
  return [
    images.length > 0 && h('div', { class: 'previews' }, ...images.map((image) => preview(sessionId, image, signal))),
    h('ul', { class: 'files card', 'aria-label': 'Files' }, ...artifacts.map((artifact) => file(sessionId, artifact))),
  ];
}
