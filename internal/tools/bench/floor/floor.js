/**
 * @param {'chatgpt' | 'gemini'} vendor
 * @param {'focus' | 'send' | 'read'} step
 */
async function floor(vendor, step) {
  /**
   * @param {string} selector
   * @returns {Promise<HTMLElement>}
   */
  function waitFor(selector) {
    return new Promise((resolve) => {
      const observer = new MutationObserver(check);
      function check() {
        const element = document.querySelector(selector);
        if (!(element instanceof HTMLElement)) return;
        observer.disconnect();
        resolve(element);
      }
      observer.observe(document, { attributes: true, childList: true, subtree: true });
      check();
    });
  }

  const conversationId = () => location.pathname.split('/').at(-1) ?? '';

  // A short answer can be finished before the page has its lasting URL.
  async function waitForName() {
    while (!/^[0-9a-f-]{16,}$/.test(conversationId())) {
      await new Promise((resolve) => Reflect.get(window, 'navigation').addEventListener('currententrychange', resolve, { once: true }));
    }
  }

  async function readChatGPT() {
    const session = await (await fetch('/api/auth/session')).json();
    await waitFor('[data-talvt-turn-state=complete]');
    await waitForName();
    const response = await fetch(`/backend-api/conversation/${conversationId()}`, { headers: { Authorization: `Bearer ${session.accessToken}` } });
    const { mapping, current_node: last } = await response.json();
    return mapping[last].message.content.parts.join('');
  }

  async function readGemini() {
    await waitFor('.response-footer.complete');
    await waitForName();
    const call = ['hNvQHb', JSON.stringify([`c_${conversationId()}`, 1, null])];
    const body = new URLSearchParams({ 'f.req': JSON.stringify([[call]]), at: Reflect.get(window, 'WIZ_global_data').SNlM0e });
    const response = await fetch('/_/BardChatUi/data/batchexecute', { method: 'POST', headers: { 'X-Same-Domain': '1' }, body });
    const [[, , encoded]] = JSON.parse((await response.text()).split('\n')[3]);
    const [[turn]] = JSON.parse(encoded);
    const [[candidate]] = turn[3];
    return candidate[1][0];
  }

  const site = {
    chatgpt: { send: 'form button[type=submit]:enabled', read: readChatGPT },
    gemini: { send: '.send-button.submit:enabled', read: readGemini },
  }[vendor];

  if (step === 'read') return site.read();
  if (step === 'focus') (await waitFor('form [contenteditable] p')).parentElement?.focus();
  if (step === 'send') (await waitFor(site.send)).click();
  return '';
}
