package chrome

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/internal/store"
	"github.com/webai-cli/webai/ledger"
)

// recentSessions is how far back the history is asked whose a profile is.
const recentSessions = 200

var notInFolderName = regexp.MustCompile(`[^a-z0-9_-]+`)

// firstProfile is that of a home's unnamed account, or of the named one that had it before accounts had their own.
func firstProfile(home string) string { return filepath.Join(home, "chrome") }

// accountProfile gives names that differ only in case or punctuation different folders on any file system.
func accountProfile(home, account string) string {
	folder := fmt.Sprintf("%.40s", notInFolderName.ReplaceAllString(strings.ToLower(account), "-"))
	if folder != account {
		folder += "." + names.Digest(account)[:8]
	}
	return filepath.Join(home, "accounts", folder, "chrome")
}

func isManagedProfile(home, endpoint string) bool {
	within := filepath.Base(endpoint) == "chrome" && filepath.Dir(filepath.Dir(endpoint)) == filepath.Join(home, "accounts")
	return within || endpoint == firstProfile(home)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// ownerNote says which account has the first profile. It is missing in a home that an earlier release made.
type ownerNote struct {
	Account string `json:"account"`
}

func ownerPath(home string) string { return firstProfile(home) + ".account.json" }

// profileOf returns the folder of the managed Chrome for the configured account.
func profileOf(config contract.Config, history *store.Store) (string, error) {
	first, own := firstProfile(config.Home), accountProfile(config.Home, config.Account)
	switch {
	case config.Account == "" || config.CDP != "":
		return first, nil
	case exists(own) || (!exists(first) && config.Database == ""):
		return own, nil
	}
	var owner ownerNote
	noted := readNote(ownerPath(config.Home), &owner)
	switch {
	case owner.Account == config.Account:
		return first, nil
	case owner.Account != "":
		return own, nil
	case config.Database != "":
		// A node of a fleet names the account that its one Chrome is signed in to.
	case noted:
		return own, nil
	default:
		if last, used, err := lastAccountOf(history, first); err != nil || (used && last != config.Account) {
			return own, err
		}
	}
	if !exists(first) {
		return first, nil
	}
	if err := writeNote(ownerPath(config.Home), ownerNote{config.Account}); err != nil {
		return "", ledger.ErrorOf(err, ledger.StoreWriteFailed)
	}
	return first, nil
}

// lastAccountOf returns the account of the newest session in a profile.
func lastAccountOf(history *store.Store, profile string) (account string, used bool, err error) {
	records, err := history.List(context.Background(), store.Filter{Limit: recentSessions})
	for _, r := range records {
		if r.Browser.Endpoint == profile {
			return r.Browser.Account, true, nil
		}
	}
	return "", false, err
}
