package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"schedlab"
)

// version names the release, the commit if Go recorded it, and what can change the
// last bit of a result.
func version() string {
	commit := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				commit = fmt.Sprintf("commit %.12s, ", setting.Value)
			}
		}
	}
	return fmt.Sprintf("%s (%s%s, %s/%s)", schedlab.Version, commit, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
