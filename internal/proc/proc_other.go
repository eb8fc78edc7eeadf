//go:build !linux && !darwin && !windows

package proc

import (
	"errors"
	"time"
)

// On other systems every process is Unknown.

func readScope() scope { return scope{} }

func startOf(int) (string, error) { return "", errors.ErrUnsupported }

func awake() (time.Duration, bool) { return 0, false }
