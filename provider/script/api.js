// Asking the site from inside its own tab. The token never leaves the page, nor goes to another origin.

/** @typedef {{cookie: string, route: string, field: string, header: string}} Workspace */

const vault = /** @type {{webaiToken?: Promise<{status: number, token: string}>, webaiAccounts?: Map<string, string>}} */ (/** @type {unknown} */ (globalThis));

/**
 * The value of a cookie that names an account, or ''.
 * @param {{name: string}} request
 */
function cookie({ name }) {
  return (name && document.cookie.split('; ').find((pair) => pair.startsWith(`${name}=`))?.slice(name.length + 1)) || '';
}

/**
 * @param {Site} site
 * @param {string} route with {cookie:NAME} for the value of a cookie
 */
function ownUrl(site, route) {
  const required = (/** @type {string} */ _, /** @type {string} */ name) => {
    const value = cookie({ name });
    if (!value) throw new Error(`the cookie ${name} is not set`);
    return value;
  };
  const url = new URL(route.replace(/\{cookie:([^}]+)\}/g, required), site.origin);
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
 * The header that names the user's workspace. A personal account has none, and a route that fails gives none.
 * @param {Site} site
 * @param {Workspace} workspace
 * @param {Record<string, string>} headers
 * @returns {Promise<Record<string, string>>}
 */
async function workspaceHeader(site, workspace, headers) {
  const chosen = cookie({ name: workspace.cookie });
  if (!chosen || !workspace.route || !workspace.header) return {};
  const accounts = (vault.webaiAccounts ??= new Map());
  if (!accounts.has(chosen)) {
    const listed = await fetch(ownUrl(site, workspace.route), { headers, signal: AbortSignal.timeout(8000) })
      .then((reply) => (reply.ok ? reply.json() : null))
      .catch(() => null);
    const id = workspace.field.split('.').reduce((value, step) => value?.[step === '{cookie}' ? chosen : step], listed);
    if (listed) accounts.set(chosen, typeof id === 'string' ? id : '');
  }
  const id = accounts.get(chosen);
  return id ? { [workspace.header]: id } : {};
}

/**
 * The tool that a message of a tree calls or answers for, without the name of its function.
 * @param {{message?: {recipient?: string, author?: {name?: string}}}} node
 */
function toolOf({ message }) {
  const name = message?.recipient === 'all' ? message.author?.name : message?.recipient ?? message?.author?.name;
  return String(name ?? '').split('.')[0];
}

/**
 * Keeps a message and its descendants of a record that is a tree, so that the cost of reading it is the answer's.
 * Earlier uses of the same tools stay too, since an edit holds only what changed.
 * @param {string} text
 * @param {string} root
 */
function prune(text, root) {
  const record = JSON.parse(text);
  if (!record?.mapping?.[root]) return text;
  /** @type {Record<string, object>} */
  const mapping = {};
  for (const ids = [root]; ids.length;) {
    const id = String(ids.pop());
    if (mapping[id] || !record.mapping[id]) continue;
    mapping[id] = record.mapping[id];
    ids.push(...record.mapping[id].children ?? []);
  }
  const tools = new Set(Object.values(mapping).map(toolOf).filter(Boolean));
  for (let id = record.mapping[root].parent; tools.size && record.mapping[id] && !mapping[id]; id = record.mapping[id].parent) {
    const node = record.mapping[id];
    mapping[id] = tools.has(toolOf(node)) ? node : { parent: node.parent };
  }
  return JSON.stringify({ ...record, mapping });
}

/**
 * Status 0 means that the request could not be made, and then the text says why.
 * @param {{site: Site, method: string, route: string, body: string, root: string, waitMs: number, workspace: Workspace}} request
 */
async function ask({ site, method, route, body, root, waitMs, workspace }) {
  const once = async () => {
    const { token } = site.token.route ? await session({ site }) : { token: '' };
    const bearer = { ...(token && { authorization: `Bearer ${token}` }) };
    const headers = { ...bearer, ...await workspaceHeader(site, workspace, bearer), ...(body && { 'content-type': 'application/json' }) };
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
