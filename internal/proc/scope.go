package proc

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"strings"
	"sync"
)

// scope is where a pid and a start time have their meaning. A part that could
// not be read is empty.
type scope struct {
	machine string
	boot    string
	pids    string // pid namespace
	clock   string // time namespace, which offsets start times
}

var here = sync.OnceValue(readScope)

func (s scope) String() string {
	return strings.Join([]string{s.machine, s.boot, s.pids, s.clock}, "/")
}

func parseScope(text string) scope {
	parts := strings.Split(text, "/")
	if len(parts) != 4 {
		return scope{}
	}
	return scope{parts[0], parts[1], parts[2], parts[3]}
}

// sharesPIDsWith ignores the machine, whose host name may change within a boot.
func (s scope) sharesPIDsWith(local scope) bool {
	return s.boot != "" && s.boot == local.boot && s.pids == local.pids && s.clock == local.clock
}

func (s scope) isEarlierBootOf(local scope) bool {
	return s.machine != "" && s.machine == local.machine && s.boot != "" && local.boot != "" && s.boot != local.boot
}

// machineName adds the host name, since clones of an image share their machine
// id, and hashes both, since that id is meant to stay private.
func machineName(machineID string) string {
	host, err := os.Hostname()
	if machineID == "" || err != nil {
		return ""
	}
	sum := sha256.Sum256([]byte("webai\x00" + machineID + "\x00" + host))
	return hex.EncodeToString(sum[:8])
}
