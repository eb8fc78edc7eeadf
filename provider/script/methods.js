// What the engine may call. This file is joined last.

const methods = { look, pressFor, openCard, openDocument, copyImage, count, driftFacts, pageHtml, settle, enter, entered, sendPressed, arm, submit, dropChips, stage, upload, useMenu, toolShows, researchFrame, innerFrame, readFrame, signedOut, cookie, ask, batchCall, showsTemporary, watchSigns, noteRequests };
