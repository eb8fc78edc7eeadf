// The page's side of a download.
(() => {
  /** @type {Blob} */
  let blob;
  return {
    /**
     * Makes the request whose reply the protocol then takes over.
     * @param {{url: string, credentials: RequestCredentials}} request
     */
    async request({ url, credentials }) {
      // Chrome hides the headers of another host's reply unless that is asked for as CORS.
      await fetch(url, { mode: credentials === 'omit' ? 'cors' : 'no-cors', credentials, cache: 'no-store' });
    },

    /**
     * Opens a blob: or data: URL, which has no network reply.
     * @param {string} url
     */
    async open(url) {
      blob = await (await fetch(url)).blob();
      return { size: blob.size, type: blob.type };
    },

    /**
     * Returns a part of the open blob in base64. IO.read would treat a text blob as UTF-8.
     * @param {{from: number, to: number}} range
     * @returns {Promise<string>}
     */
    read: ({ from, to }) => new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve(String(reader.result).split(',')[1]);
      reader.onerror = () => reject(reader.error);
      reader.readAsDataURL(blob.slice(from, to));
    }),
  };
})();
