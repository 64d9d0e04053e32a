package accounts

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"schedlab/handlers/route"
	"schedlab/units"
)

// The limits on wrong passwords, within one window of time.
const (
	attemptWindow      = 10 * time.Minute
	attemptsPerAccount = 10
	attemptsPerAddress = 100
)

// attempts counts the sign-ins that have failed or are under way. The zero value is ready.
type attempts struct {
	mu     sync.Mutex
	ends   time.Time // of the window
	counts map[string]int
}

// begin counts an attempt, or refuses it. Call succeeded to take it back.
func (a *attempts) begin(account, address string) (succeeded func(), err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if now := time.Now(); now.After(a.ends) {
		a.ends, a.counts = now.Add(attemptWindow), map[string]int{}
	}
	counts := a.counts
	account, address = "account "+strings.ToLower(account), "address "+address
	if counts[account] >= attemptsPerAccount || counts[address] >= attemptsPerAddress {
		wait := units.Plural(int(time.Until(a.ends)/time.Minute)+1, "minute")
		return nil, route.NewFailure(http.StatusTooManyRequests, fmt.Sprintf("There have been too many wrong passwords. Try again in %s.", wait))
	}
	counts[account]++
	counts[address]++
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		counts[account]--
		counts[address]--
	}, nil
}
