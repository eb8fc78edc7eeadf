//go:build !unix

package notify

import "os/exec"

// cancelWithChildren ends only the program itself where there are no process groups.
func cancelWithChildren(*exec.Cmd) {}
