// What the service offers, and whether its Chrome answers.
import { get } from './api.js';
import { conditions, keepFresh } from './live.js';

/** As last read. @type {Api.Service} */
export let served = { node: '', sites: [], chromeRunning: true };

/** @param {AbortSignal} signal */
export function watchService(signal) {
  keepFresh(signal, () => 2000, async () => {
    const before = JSON.stringify(served);
    served = await get('service', signal);
    if (JSON.stringify(served) !== before) conditions.dispatchEvent(new Event('change'));
  });
}

/** In a fleet only this node's Chrome is known, and another node may take a queued session. @param {Api.Session} session */
export const waitsForChrome = ({ endedAt, node = '' }) => !served.chromeRunning && !endedAt && node === served.node;
