package main

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/internal/thread"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func (a *app) exportCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use: "export ID", Short: "Print the whole thread up to a session, as Markdown", Args: cobra.ExactArgs(1),
		Example: "  webai sessions export last > thread.md\n  webai sessions export review --out review",
		Run: a.doSessions(func(ctx context.Context, client sessions, args []string) error {
			if err := (contract.Options{Out: out}).Check(); err != nil {
				return err
			}
			found, err := client.Thread(ctx, args[0])
			if err != nil {
				return err
			}
			report := struct {
				contract.Thread
				Path string `json:"path,omitempty"`
			}{Thread: found}
			place := func(_ int, file session.Artifact) string { return filepath.ToSlash(file.Path) }
			if out != "" {
				place = func(turn int, file session.Artifact) string { return path.Join(turnFolder(found, turn), file.Label) }
			}
			document := thread.Markdown(found, place)
			if out != "" {
				report.Path, err = saveThread(ctx, client, found, document, out)
			}
			a.reportValue(report, err, func() { a.print(document) })
			if report.Path != "" && !a.json {
				a.notef("saved %s", report.Path)
			}
			return nil
		}),
	}
	command.Flags().StringVar(&out, "out", "", "also write thread.md, and each answer's files, to this `folder`; overwrites nothing")
	return command
}

// turnFolder has the id in it, so that two threads that are exported to one place never mix their files.
func turnFolder(found contract.Thread, turn int) string {
	return safefile.CleanName(fmt.Sprintf("%03d-%s", turn+1, found.Turns[turn].SessionID))
}

// saveThread writes the document, and then copies the files. It goes on past a file that is damaged, and reports the first.
func saveThread(ctx context.Context, client sessions, found contract.Thread, document, out string) (saved string, err error) {
	if saved, err = saveNew(out, "thread.md", document); err != nil {
		return "", ledger.Fail(ledger.StoreWriteFailed, "writing the thread to %s: %w", out, err)
	}
	for at, turn := range found.Turns {
		if len(thread.Files(turn)) == 0 || !turn.State.Final() {
			continue
		}
		// A poll of an ended session only copies, from wherever its files are. It repeats the session's own failure.
		copied := client.Poll(ctx, turn.SessionID, contract.Options{Out: filepath.Join(out, turnFolder(found, at))})
		if err == nil && copied.Error != nil && (turn.Error == nil || turn.Error.Code != copied.Error.Code) {
			err = copied.Error
		}
	}
	return saved, err
}

// saveNew writes a file under the name, or under a numbered one if another file has it.
func saveNew(folder, name, content string) (string, error) {
	scratch, err := os.MkdirTemp("", "webai-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	source := filepath.Join(scratch, name)
	if err := os.WriteFile(source, []byte(content), 0o600); err != nil {
		return "", err
	}
	return safefile.CopyNew(source, folder, name)
}
