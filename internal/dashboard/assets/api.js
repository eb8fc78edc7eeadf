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
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {string} id @param {string} [rest] */
export const sessionPath = (id, rest = '') => `sessions/${encodeURIComponent(id)}${rest}`;

/** @param {string} path under /v1 @param {RequestInit} [init] */
export async function request(path, init = {}) {
  const used = token.get() ?? '';
  // fetch throws on a header that is not Latin-1, which would read as the service being down.
  const headers = { ...init.headers, Authorization: `Bearer ${/^[ -~]*$/.test(used) ? used : ''}` };
  const response = await fetch(`v1/${path}`, { ...init, headers, cache: 'no-store' }).catch((error) => {
    throw error.name === 'AbortError' ? error : new Problem('The service cannot be reached.', 0);
  });
  if (response.ok) return response;
  if (response.status === 401 && used === token.get()) service.dispatchEvent(new Event('refused'));
  /** @type {Api.Failure | undefined} */
  const failure = (await response.json().catch(() => ({}))).error;
  throw new Problem(failure ? explain(failure) : `The service answered ${response.status}.`, response.status);
}

/** @param {Api.Failure} failure */
export const explain = (failure) => `${sentence(failure.message)} ${failure.retryHint}`;

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? '' : '.');

/** @param {string} path @param {AbortSignal} signal @returns {Promise<any>} */
export const get = async (path, signal) => (await request(path, { signal })).json();

/** @param {string} path @param {object} body @returns {Promise<Api.Session>} */
export async function post(path, body) {
  return (await request(path, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) })).json();
}

/**
 * Yields a session's events as they arrive, from its first. EventSource cannot send the token.
 * @param {string} id @param {AbortSignal} signal @returns {AsyncGenerator<Api.Event[]>}
 */
export async function* events(id, signal) {
  const { body } = await request(sessionPath(id, '/events'), { signal });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = '', chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop() ?? '';
    yield lines.filter((line) => line.startsWith('data:')).map((line) => JSON.parse(line.slice(5))).filter((event) => event.seq);
  }
}
