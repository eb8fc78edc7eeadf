// The service makes meanings.js from its table of codes.
declare const meanings: Record<string, string | undefined>;
export default meanings;
