// Asking the site from inside its own tab. The token never leaves the page, nor goes to another origin.

const vault = /** @type {{webaiToken?: Promise<{status: number, token: string}>}} */ (/** @type {unknown} */ (globalThis));

/**
 * @param {Site} site
 * @param {string} route with {cookie:NAME} for the value of a cookie
 */
function ownUrl(site, route) {
  const cookie = (/** @type {string} */ _, /** @type {string} */ name) => {
    const value = document.cookie.split('; ').find((pair) => pair.startsWith(`${name}=`))?.slice(name.length + 1);
    if (!value) throw new Error(`the cookie ${name} is not set`);
    return value;
  };
  const url = new URL(route.replace(/\{cookie:([^}]+)\}/g, cookie), site.origin);
  if (url.origin !== site.origin || location.origin !== site.origin) throw new Error('the tab or the route is not on the site');
  return url;
}

/** @param {{site: Site}} request */
function session({ site }) {
  vault.webaiToken ??= (async () => {
    const reply = await fetch(ownUrl(site, site.token.route), { signal: AbortSignal.timeout(8000) });
    const token = reply.ok ? (await reply.json())?.[site.token.field] : '';
    if (!token) delete vault.webaiToken;
    return { status: reply.status, token: String(token ?? '') };
  })().catch(() => {
    delete vault.webaiToken;
    return { status: 0, token: '' };
  });
  return vault.webaiToken;
}

/**
 * Whether the site says that nobody is signed in. A route that fails says nothing.
 * @param {{site: Site}} request
 */
async function signedOut(request) {
  const { status, token } = await session(request);
  return !token && (status === 200 || status === 401);
}

/**
 * Keeps a message and its descendants of a record that is a tree, so that the cost of reading it is the answer's.
 * @param {string} text
 * @param {string} root
 */
function prune(text, root) {
  const record = JSON.parse(text);
  if (!record?.mapping?.[root]) return text;
  /** @type {Record<string, unknown>} */
  const mapping = {};
  for (const ids = [root]; ids.length;) {
    const id = String(ids.pop());
    if (mapping[id] || !record.mapping[id]) continue;
    mapping[id] = record.mapping[id];
    ids.push(...record.mapping[id].children ?? []);
  }
  return JSON.stringify({ ...record, mapping });
}

/**
 * Status 0 means that the request could not be made, and then the text says why.
 * @param {{site: Site, method: string, route: string, body: string, root: string, waitMs: number}} request
 */
async function ask({ site, method, route, body, root, waitMs }) {
  const once = async () => {
    const { token } = site.token.route ? await session({ site }) : { token: '' };
    const headers = { ...(token && { authorization: `Bearer ${token}` }), ...(body && { 'content-type': 'application/json' }) };
    return fetch(ownUrl(site, route), { method, headers, body: body || null, cache: 'no-store', signal: AbortSignal.timeout(waitMs) });
  };
  try {
    let reply = await once();
    if (reply.status === 401 && vault.webaiToken) {
      delete vault.webaiToken;
      reply = await once();
    }
    const text = reply.ok ? await reply.text() : '';
    return { status: reply.status, retryAfter: reply.headers.get('retry-after') ?? '', text: text && root ? prune(text, root) : text };
  } catch (error) {
    return { status: 0, text: String(error) };
  }
}
