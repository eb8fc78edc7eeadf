package main

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set by the linker in a packaged build.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return cmp.Or(info.Main.Version, "(devel)")
	}
	return release
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs, Run: func(*cobra.Command, []string) {
		platform := runtime.GOOS + "/" + runtime.GOARCH
		a.reportValue(fields{"version": version(), "go": runtime.Version(), "platform": platform}, nil, func() {
			a.printf("webai %s (%s, %s)", version(), runtime.Version(), platform)
		})
	}}
}
