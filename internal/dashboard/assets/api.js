// The service's HTTP API. The token goes in a header, never in a URL or a cookie.

const tokenKey = 'webai-token';

export const token = {
  get: () => sessionStorage.getItem(tokenKey),
  /** @param {string} value */
  set: (value) => sessionStorage.setItem(tokenKey, value.trim()),
  clear: () => sessionStorage.removeItem(tokenKey),
};

/** Tells of a token that the service refused, by the event `refused`. */
export const service = new EventTarget();

/** A failure in words for the user. Its status is 0 if the service did not answer. */
export class Problem extends Error {
  /** @param {string} message @param {number} status @param {Api.Failure} [failure] */
  constructor(message, status, failure) {
    super(message);
    this.status = status;
    this.failure = failure;
  }
}

/** @param {string} id @param {string} [rest] */
export const sessionPath = (id, rest = '') => `sessions/${encodeURIComponent(id)}${rest}`;

/** How long a request may take, in seconds. Stop waits for Chrome, and a file may be large. */
export const limits = { read: 10, act: 60, transfer: 600 };

/**
 * Makes a request and reads its reply, within a time limit. None stays open, for all of a browser's tabs share six connections.
 * @template T
 * @param {string} path under /v1 @param {RequestInit} init @param {number} limit @param {(response: Response) => Promise<T>} read
 */
async function request(path, init, limit, read) {
  const used = token.get() ?? '';
  // fetch throws on a header that is not Latin-1, which would read as the service being down.
  const headers = { ...init.headers, Authorization: `Bearer ${/^[ -~]*$/.test(used) ? used : ''}` };
  const late = AbortSignal.timeout(limit * 1000);
  const signal = init.signal ? AbortSignal.any([init.signal, late]) : late;
  let response;
  try {
    response = await fetch(`v1/${path}`, { ...init, headers, signal, cache: 'no-store' });
    if (response.ok) return await read(response);
  } catch (error) {
    if (init.signal?.aborted) throw error;
    throw new Problem(late.aborted ? `The service did not answer within ${limit} seconds.` : 'The service cannot be reached.', 0);
  }
  if (response.status === 401 && used === token.get()) service.dispatchEvent(new Event('refused'));
  /** @type {Api.Failure | undefined} */
  const failure = (await response.json().catch(() => ({}))).error;
  throw new Problem(failure ? explain(failure) : `The service answered ${response.status}.`, response.status, failure);
}

/** @param {Api.Failure} failure */
export const explain = (failure) => `${sentence(failure.message)} ${failure.retryHint}`;

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? '' : '.');

/** @param {string} path @param {AbortSignal} signal @returns {Promise<any>} */
export const get = (path, signal, limit = limits.read) => request(path, { signal }, limit, (response) => response.json());

/** @param {string} path @param {AbortSignal} [signal] */
export const getBlob = (path, signal) => request(path, { signal }, limits.transfer, (response) => response.blob());

/** @param {string} path @param {object} body @returns {Promise<Api.Session>} */
export function post(path, body) {
  const init = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) };
  return request(path, init, limits.act, (response) => response.json());
}

/**
 * Queues a prompt, and returns its session on each site. A repeat with the same key sends nothing.
 * @param {object} fields @param {File[]} files @param {string} key @returns {Promise<Api.Session[]>}
 */
export async function submit(fields, files, key) {
  const body = new FormData();
  body.append('request', JSON.stringify(fields));
  for (const file of files) body.append('file', file);
  const init = { method: 'POST', headers: { 'Idempotency-Key': key }, body };
  const reply = await request('sessions', init, files.length > 0 ? limits.transfer : limits.act, (response) => response.json());
  return reply.results ?? [reply];
}

/**
 * Returns a session's events after the given number.
 * @param {string} id @param {number} after @param {AbortSignal} signal @returns {Promise<Api.Event[]>}
 */
export async function events(id, after, signal) {
  const init = { signal, headers: { 'Last-Event-ID': String(after) } };
  const text = await request(sessionPath(id, '/events?follow=false'), init, limits.read, (response) => response.text());
  return text.split('\n').filter((line) => line.startsWith('data:')).map((line) => JSON.parse(line.slice(5))).filter((event) => event.seq);
}
