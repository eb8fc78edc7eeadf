// Package rodflag is imported to keep rod from reading the program's arguments.
// rod does so as it is initialised, and panics on one like "-rod=x", even if that is a prompt.
package rodflag

import "os"

// This runs before rod's init as long as it imports only os: rod also waits for packages that Go initialises later.
func init() { _ = os.Setenv("DISABLE_ROD_FLAG", "1") }
