// Signs of a broken answer.

/** @type {(site: Site, anchor: Anchor | null) => object} */
const signsOf = () => ({});
const watchSigns = () => {};
const noteRequests = () => {};
