// The texts of the page's Monaco editors. This runs in the page's own world, since no other sees its objects, and only reads.
/** @type {{monaco?: {editor?: {getModels?(): {getValue(): string}[]}}}} */ (/** @type {unknown} */ (globalThis)).monaco?.editor?.getModels?.().map((model) => model.getValue()) ?? [];
