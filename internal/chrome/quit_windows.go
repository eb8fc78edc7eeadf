package chrome

import (
	"context"
	"os/exec"
	"strconv"
)

// quitRequests ask a Chrome with no debugging port to quit. Without /F, taskkill closes its windows.
var quitRequests = []func(ctx context.Context, pid int){
	func(ctx context.Context, pid int) {
		_ = exec.CommandContext(ctx, "taskkill", "/PID", strconv.Itoa(pid)).Run()
	},
}
