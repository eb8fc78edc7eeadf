// The scripts of this folder are joined, and share one function scope in the page's isolated world.

/**
 * A layout's selectors, as in layout.go. One that the profile leaves out is ''.
 * @typedef {object} Layout
 * @property {string} name
 * @property {string} hidden
 * @property {string} composer
 * @property {string} composer_extras
 * @property {string} form
 * @property {string} send
 * @property {string} stop
 * @property {string} busy
 * @property {string} prompt
 * @property {string} prompt_text
 * @property {string} prompt_id
 * @property {string} answer
 * @property {string} answer_id
 * @property {boolean} strict_ids
 * @property {string} index
 * @property {number} first_index
 * @property {string} body
 * @property {string} not_body
 * @property {string} furniture
 * @property {string} message_id
 * @property {string} model_name
 * @property {string} finished
 * @property {boolean} finished_when_idle
 * @property {string} unfinished
 * @property {string} cancelled
 * @property {string} failed
 * @property {string} candidates
 * @property {string} file
 * @property {string} file_name
 * @property {string} file_panel
 * @property {string} image
 * @property {{input: string, open: string, open_first: boolean, chip: string, busy: string, remove: string}} upload
 * @property {Menu} model
 * @property {Record<string, Tool> | null} tools
 * @property {Research} research
 * @property {Record<'card' | 'title' | 'text' | 'panel' | 'selected' | 'tab' | 'editor' | 'line' | 'language', string>} document
 */

/**
 * @typedef {object} Menu
 * @property {string} trigger
 * @property {string} more
 * @property {string} item
 * @property {string} label
 * @property {string} slug
 * @property {string} slug_prefix
 * @property {string} checked
 * @property {string} locked
 * @property {string} slider
 */

/** @typedef {{item: string, on: string, named: boolean}} Tool */

/**
 * @typedef {Record<'asked' | 'confirm' | 'frame' | 'card' | 'own' | 'done' | 'selected' | 'panel'
 *   | 'running' | 'report' | 'source' | 'source_title' | 'citation' | 'citation_number', string>} Research
 */

/**
 * @typedef {object} Site
 * @property {string} origin
 * @property {Layout[]} layouts
 * @property {{challenge: string, challenge_titles: string[] | null, login: string, limit: string, dialog: string}} walls
 * @property {string[] | null} continue_labels
 * @property {string[] | null} question_labels
 * @property {{route: string, field: string}} token
 */

/**
 * As session.Anchor.
 * @typedef {object} Anchor
 * @property {string} [promptId]
 * @property {string} [answerId]
 * @property {string} [shown]
 * @property {string[]} [before]
 * @property {string} [entry]
 * @property {boolean} [latest]
 */

/**
 * A prompt and the elements that answer it. The page may show one without the other.
 * @typedef {{prompt: Element | null, answers: Element[]}} Exchange
 */
