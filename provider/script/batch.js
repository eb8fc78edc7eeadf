// Gemini's form of a call. Its token is read from the page's own HTML, and never leaves the page.

/**
 * A value of the settings that the page was served with. The isolated world sees only their source.
 * @param {string} name
 */
function servedValue(name) {
  const pattern = new RegExp(`"${name}"\\s*:\\s*("(?:[^"\\\\]|\\\\.)*")`);
  for (const script of document.scripts) {
    const match = script.text.includes('WIZ_global_data') && pattern.exec(script.text);
    if (match) return String(JSON.parse(match[1]));
  }
  return '';
}

/**
 * Status 0 means that the call could not be made, and then the text says why.
 * @param {{site: Site, route: string, call: string, values: string, waitMs: number}} request
 */
async function batchCall({ site, route, call, values, waitMs }) {
  try {
    const token = servedValue('SNlM0e');
    if (!token) return { status: 404, text: 'the page has no token for its calls' };
    const account = /^\/u\/\d+(?=\/|$)/.exec(location.pathname)?.[0] ?? '';
    const url = new URL(account + route, site.origin);
    if (url.origin !== location.origin) return { status: 0, text: 'the tab or the route is not on the site' };
    url.search = String(new URLSearchParams({ rpcids: call, 'source-path': location.pathname, bl: servedValue('cfb2h'), 'f.sid': servedValue('FdrFJe'), rt: 'c' }));
    const body = new URLSearchParams({ 'f.req': JSON.stringify([[[call, values, null, 'generic']]]), at: token });
    const reply = await fetch(url, { method: 'POST', headers: { 'x-same-domain': '1' }, body, cache: 'no-store', signal: AbortSignal.timeout(waitMs) });
    return { status: reply.status, retryAfter: reply.headers.get('retry-after') ?? '', text: reply.ok ? await reply.text() : '' };
  } catch (error) {
    return { status: 0, text: String(error) };
  }
}
