package ledger

// Code names an observation or an error.
type Code string

// Observations, which come out as warnings.
const (
	IdentityUnverified   Code = "target-identity-unverified"
	ClickUnverified      Code = "send-click-unverified"
	SentFromPage         Code = "prompt-sent-from-page"
	PartUnread           Code = "answer-part-unread"
	CompletionUnverified Code = "completion-unverified"
	LayoutDrifted        Code = "layout-drifted"
	FoundInHistory       Code = "conversation-found-in-history"
	StdinIgnored         Code = "stdin-ignored"
	LivenessUnverified   Code = "tab-liveness-unverified"
	SiteUnreachable      Code = "site-unreachable"
	ActivityUnverified   Code = "activity-read-unverified"
	ReadUnverified       Code = "assistant-read-unverified"
	OrderUnverified      Code = "assistant-ordering-unverified"
	RecordUnavailable    Code = "record-unavailable"
	PromptAltered        Code = "prompt-altered-by-site"
	BaselineInferred     Code = "baseline-inferred-from-host"
	RecoveredLate        Code = "response-recovered-after-timeout"
	FileCDPUnavailable   Code = "file-artifact-cdp-unavailable"
	FileCaptureFailed    Code = "file-artifact-capture-failed"
	FileFetchFailed      Code = "file-artifact-fetch-failed"
	FileSaveFailed       Code = "file-artifact-save-failed"
	FileTimeout          Code = "file-artifact-timeout"
	FileTooLarge         Code = "file-artifact-too-large"
	FileCopied           Code = "file-artifact-copied"
	FileGuessed          Code = "file-artifact-guessed"
	StalledIdle          Code = "stalled:idle"
	StalledBlocked       Code = "stalled:blocked"
	ModelDiffers         Code = "model-differs"
	Candidates           Code = "multiple-candidates"
	StopNotPressed       Code = "stop-not-pressed"
	ArchiveFailed        Code = "archive-failed"
	CopyFailed           Code = "copy-failed"
	ContextSkipped       Code = "context-file-skipped"
	GitUnasked           Code = "context-git-unasked"
	ContextTooLarge      Code = "context-too-large"
	ProfileOutdated      Code = "profile-override-outdated"
	SettingIgnored       Code = "setting-ignored"
	NotifyFailed         Code = "notification-failed"
	WatcherUnverified    Code = "watcher-process-unverified"
	WatcherReplaced      Code = "watcher-replaced"
	Escalated            Code = "watchdog-escalated"
)

// Errors, which end a call.
const (
	PromptMissing       Code = "input.prompt-missing"
	TooLarge            Code = "input.too-large"
	Invalid             Code = "input.invalid"
	IdempotencyConflict Code = "input.idempotency-conflict"
	SessionNotFound     Code = "input.session-not-found"
	Ambiguous           Code = "session.target-ambiguous"
	Cancelled           Code = "session.cancelled"
	ExtensionRefused    Code = "session.extension-refused"
	NeverSent           Code = "session.never-sent"
	ConversationLost    Code = "session.conversation-lost"
	StoreUnreadable     Code = "store.unreadable"
	StoreWriteFailed    Code = "store.write-failed"
	ArtifactDamaged     Code = "store.artifact-damaged"
	Unreachable         Code = "cdp.unreachable"
	LivenessUnknown     Code = "cdp.liveness-unverified"
	TargetMismatch      Code = "cdp.target-mismatch"
	CloseFailed         Code = "cdp.close-failed"
	LoginRequired       Code = "provider.login-required"
	Interstitial        Code = "provider.interstitial"
	RateLimited         Code = "provider.rate-limited"
	SiteError           Code = "provider.site-error"
	Refused             Code = "provider.refused"
	DestinationMismatch Code = "provider.destination-mismatch"
	NotLearned          Code = "profile.not-learned"
	LayoutUnknown       Code = "provider.composer-not-visible"
	PromptNotEntered    Code = "provider.prompt-not-entered"
	ModelMismatch       Code = "provider.model-mismatch"
	AttachmentFailed    Code = "provider.attachment-failed"
	Capacity            Code = "provider.active-capacity"
	CommitUnverified    Code = "provider.commit-not-verified"
	PageUnverified      Code = "provider.page-unverified"
	PollTimeout         Code = "provider.poll-timeout"
	ImageOutput         Code = "provider.image-output"
	FileArtifact        Code = "provider.file-artifact"
	NotExtractable      Code = "answer.not-extractable"
	Silence             Code = "deadline_timeout"
	Budget              Code = "wall_clock_timeout"
	Interrupted         Code = "call.interrupted"
	Unauthorized        Code = "service.unauthorized"
	QueueFull           Code = "service.queue-full"
	ServerUnreachable   Code = "service.unreachable"
	Internal            Code = "internal"
)

// Definition says what a code means. In a remedy, ID and VENDOR stand for the session's.
type Definition struct {
	Code    Code
	Stage   string // where an error arises; empty for an observation
	Meaning string
	Remedy  string
}

// Definitions returns the one table of all codes.
func Definitions() []Definition {
	return []Definition{
		{IdentityUnverified, "", "A look could not tell which conversation the tab shows.", "None if the answer came; otherwise look at the tab."},
		{ClickUnverified, "", "Chrome did not confirm the press of Send, so the prompt was looked for in the conversation.", "None if the answer came; otherwise look at the tab."},
		{SentFromPage, "", "Someone pressed Send in the tab before webai did, perhaps before an upload had ended.", "Check in the conversation that the prompt has its attachments."},
		{PartUnread, "", "The answer has a part that could not be read, which the detail names. The rest is whole.", "Look at the conversation, or at the site's own form of the answer that is saved beside it."},
		{CompletionUnverified, "", "The answer looks finished, but the site could not confirm that this is all of it.", "Compare it with the conversation before you rely on its end."},
		{LayoutDrifted, "", "The page contradicts the named field of the site's profile.", "Mend it: webai profile learn --vendor VENDOR"},
		{FoundInHistory, "", "The tab went before the conversation had a URL, and exactly one in the site's history fits.", "None."},
		{StdinIgnored, "", "Data was waiting on stdin beside a prompt, and was not sent.", "Add --context - to send it."},
		{LivenessUnverified, "", "Chrome could not be asked whether the tab is open.", "Check that Chrome is running and reachable."},
		{SiteUnreachable, "", "The site did not load, so the service kept the prompt queued.", "Check the browser's network."},
		{ActivityUnverified, "", "The stall watcher could not see the page.", "Look at the tab; stalls go unreported until it can be read."},
		{ReadUnverified, "", "The answer could not be read from the page.", "Run webai doctor --session ID."},
		{OrderUnverified, "", "The page did not show which turn answers the prompt.", "None if the answer came; otherwise scroll the tab to the prompt."},
		{RecordUnavailable, "", "The site's record could not be read, so the text is the page's.", "None; spacing may differ from the model's Markdown."},
		{PromptAltered, "", "The site's own request held another text than was typed.", "Attach the text with --file if it must be exact."},
		{BaselineInferred, "", "No session was named, so the vendor's one open session was taken.", "Pass --session."},
		{RecoveredLate, "", "The answer was found by the last look after a clock ran out.", "None."},
		{FileCDPUnavailable, "", "A file is missing because Chrome could not be reached.", "Run webai sessions resume ID once Chrome is back."},
		{FileCaptureFailed, "", "The answer offers a file, but no way to fetch it was found.", "Run webai sessions resume ID, or download it on the site."},
		{FileFetchFailed, "", "The site refused a file, cut it short or sent a page in its place.", "Run webai sessions resume ID."},
		{FileSaveFailed, "", "A file could not be written.", "Check the home folder, then run webai sessions resume ID."},
		{FileTimeout, "", "A download stalled.", "Run webai sessions resume ID."},
		{FileCopied, "", "The page had let go of an image's bytes, so what it shows was saved as a PNG.", "For the original, use the site's download button."},
		{FileGuessed, "", "A file was fetched by a path made from its name. Another file of that name may have been meant.", "Check the file, or run webai adopt URL once the site's record can be read."},
		{FileTooLarge, "", "A file is over the size limit.", "Run webai sessions resume ID with a larger --max-artifact-size."},
		{StalledIdle, "", "The page has shown nothing new for the time of --stall-after.", "Look at the tab, or keep waiting."},
		{StalledBlocked, "", "A challenge, sign-in wall or question is waiting for a person.", "Answer it in the tab."},
		{ModelDiffers, "", "Another model answered than was selected.", "Check the account's allowance for that model."},
		{Candidates, "", "The site wrote several answers. The first is returned and all are saved.", "None."},
		{StopNotPressed, "", "The session was cancelled, but the site's Stop was not reached.", "Stop the answer on the site."},
		{ArchiveFailed, "", "The conversation could not be archived.", "Archive it on the site."},
		{CopyFailed, "", "The answer is saved in the home folder, but its copy to --output-image or to shared storage failed.", "Mend the cause, then copy it: webai poll --session ID"},
		{ContextSkipped, "", "Files were left out of the context bundle.", "Name a secret file by itself to include it."},
		{GitUnasked, "", "git could not say what it ignores, so only the repository's own rule files were applied.", "Mend what git complains of, and check the files with --dry-run."},
		{ContextTooLarge, "", "The prompt and its context are larger than any of the sites reads at once, so the model will not see all of it.", "Narrow the context; --dry-run lists what takes the room."},
		{ProfileOutdated, "", "A profile override hides a newer built-in layout.", "Review or remove the override; see webai profile show."},
		{SettingIgnored, "", "A setting in the environment is not valid, so its default is used.", "Correct or unset it."},
		{NotifyFailed, "", "A notification was given up.", "Check the notify table in config.toml."},
		{WatcherUnverified, "", "A watcher's heartbeat is stale, and its process cannot be checked from here.", "Check the watcher on its machine, or poll the session."},
		{WatcherReplaced, "", "The watchdog took the session from a watcher that had died or frozen.", "None."},
		{Escalated, "", "Watchers froze again after two hand-overs, so the watchdog has stopped acting.", "Look at the machine, then run webai poll --session ID."},

		{PromptMissing, "input", "The prompt is empty.", "Pass it as an argument, with --prompt or --prompt-file, or on stdin."},
		{TooLarge, "input", "The prompt or a request is over its limit.", "Attach large text with --file or --context."},
		{Invalid, "input", "A flag, setting, profile or file is not valid.", "Correct it and run the command again."},
		{IdempotencyConflict, "input", "The idempotency key was used for another request.", "Use a new key for a new request."},
		{SessionNotFound, "input", "No session has that id.", "List them with webai sessions list."},
		{Ambiguous, "input", "Several sessions fit.", "Name one by its whole id."},
		{Cancelled, "wait", "The answer was stopped, by webai stop or on the site.", "Send the prompt again if it is still wanted."},
		{ExtensionRefused, "extend", "The session has ended, was extended three times, or has made no progress.", "Let it end, then fetch a late answer with webai sessions resume ID."},
		{NeverSent, "submit", "The sending process ended before the prompt went out.", "Send it again."},
		{ConversationLost, "wait", "A conversation without a URL lives only in its tab, which was closed, reloaded or put to other use.", "Start a new conversation, and leave its tab as it is."},
		{StoreUnreadable, "store", "The store is damaged, locked or from a newer webai. It was left untouched.", "Upgrade webai, restore the store from a backup, or move it aside."},
		{StoreWriteFailed, "store", "The store or a file could not be written. An open session stays open.", "Free disk space or mend the permissions, then run the command again."},
		{ArtifactDamaged, "verify", "A saved file is missing or no longer has its hash.", "Restore it from a backup, or fetch it again with webai adopt URL."},
		{Unreachable, "connect", "Chrome could not be found, started or reached.", "Check --cdp, or leave it unset to use the Chrome that webai manages; see webai doctor."},
		{LivenessUnknown, "connect", "It cannot be told whether the session's tab is open.", "Nothing was closed or resent. Once Chrome is back: webai poll --session ID"},
		{TargetMismatch, "wait", "The session's tab now shows something else.", "Leave that tab be and reopen the conversation: webai poll --session ID --navigate"},
		{CloseFailed, "cleanup", "A tab could not be closed. Its lease was kept.", "Run webai lease cleanup again."},
		{LoginRequired, "prepare", "The browser is not signed in to the site.", "Sign in: webai login --vendor VENDOR"},
		{Interstitial, "prepare", "A challenge or a dialog covers the site.", "Answer it yourself: webai login --vendor VENDOR"},
		{RateLimited, "submit", "The site's usage limit is reached.", "Send it again later."},
		{SiteError, "wait", "The site failed to load, or reported an error in place of the answer.", "Send the prompt again."},
		{Refused, "wait", "The site refused the prompt, by a filter or because the conversation is too long.", "The same prompt will be refused again. Reword it, or start a new conversation."},
		{DestinationMismatch, "send", "The tab is not where --url said. Nothing was sent.", "Check that the project or conversation exists, and belongs to this account."},
		{NotLearned, "learn", "profile learn could not work out a field, or its result failed the proof. Nothing was written.", "Run it again, or write the profile yourself, starting from: webai profile show"},
		{LayoutUnknown, "prepare", "The page matches no known layout.", "See which selectors fail: webai doctor --vendor VENDOR"},
		{PromptNotEntered, "prepare", "The site's editor changed the prompt or would not send it. Nothing was sent.", "Attach the text with --file, or see webai doctor --vendor VENDOR"},
		{ModelMismatch, "prepare", "The model, effort or tool is not offered or did not take. Nothing was sent.", "See what is offered: webai models --vendor VENDOR"},
		{AttachmentFailed, "prepare", "An upload was rejected or stalled. Nothing was sent.", "Check the file's type and size against the site's limits."},
		{Capacity, "prepare", "No tab became free in time. Nothing was sent.", "Poll or stop the open sessions (webai status), or raise the limits under tabs in config.toml."},
		{CommitUnverified, "submit", "The prompt may have gone out, but it was not seen in the conversation.", "Do not send it again. Look for it with: webai poll --session ID"},
		{PageUnverified, "wait", "The tab is open, but it cannot be told what it shows.", "Look at the tab, then: webai poll --session ID"},
		{PollTimeout, "wait", "The call's wait ran out. The session is still open.", "Keep waiting: webai poll --session ID"},
		{ImageOutput, "save", "An image was required and is missing. The answer is saved.", "If the answer has one: webai sessions resume ID"},
		{FileArtifact, "save", "A file was required and is missing. The answer is saved.", "If the answer has one: webai sessions resume ID"},
		{NotExtractable, "save", "The answer has no code or JSON, or its JSON fails the schema. The answer is saved.", "Read the answer, or ask for the format in a follow-up."},
		{Silence, "wait", "The site showed nothing new for the time of --idle-timeout.", "Do not send it again. Fetch a late answer: webai sessions resume ID"},
		{Budget, "wait", "The session's budget ran out.", "Do not send it again. Fetch a late answer: webai sessions resume ID"},
		{Interrupted, "wait", "The call was interrupted. The session is still open.", "Pick it up: webai poll --session ID"},
		{Unauthorized, "service", "The service refused the token, the Host or the Origin.", "Pass the token of WEBAI_TOKEN or of the file token in the service's home folder."},
		{QueueFull, "service", "The service's queue is at its limit. Nothing was stored.", "Send it again later."},
		{ServerUnreachable, "service", "The service could not be reached or started.", "Check the address, and that webai serve is running there."},
		{Internal, "internal", "webai failed in a way that has no code of its own.", "Run webai doctor, and report the message."},
	}
}

func (c Code) definition() Definition {
	for _, definition := range Definitions() {
		if definition.Code == c {
			return definition
		}
	}
	return Definition{Code: c}
}
