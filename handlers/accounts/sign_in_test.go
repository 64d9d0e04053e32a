package accounts

import "testing"

func TestSigningInLeadsOnlyToThisServer(t *testing.T) {
	for _, next := range []string{"", "item", "//other.test", "///other.test", `/\other.test`, "https://other.test", "javascript:1", "/\t/other.test"} {
		if got := localPath(next); got != "/" {
			t.Errorf("%q leads to %q", next, got)
		}
	}
	if next := "/runs/new?testbed=a"; localPath(next) != next {
		t.Errorf("%q is refused", next)
	}
}
