package plugins

import (
	"testing"
	"time"
)

// LowerCheckTime changes the limit on checking a source, for one test.
func LowerCheckTime(t *testing.T, to time.Duration) {
	before := checkTime
	checkTime = to
	t.Cleanup(func() { checkTime = before })
}
