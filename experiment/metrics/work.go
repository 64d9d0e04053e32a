package metrics

import (
	"schedlab/generate"
	"schedlab/result"
)

// Work names the column that says how each run ended and which tasks it
// finished. Every finished run has a value in it. It is not a metric.
const Work = "(work)"

// A value of the work column is FailedWork, or the number of tasks done
// followed by workHashBits of a hash of which they were.
const (
	FailedWork   = -1
	workHashBits = 28
)

// WorkOf returns the value in the work column of a run that did not fail.
func WorkOf(r *result.Result) float64 {
	var done, hash uint64
	for i, status := range r.Status {
		if status == result.Done {
			done++
		} else {
			hash = generate.Mix(hash, uint64(i))
		}
	}
	return float64(done<<workHashBits | hash>>(64-workHashBits))
}

// TasksDone returns how many tasks a value of the work column stands for.
func TasksDone(work float64) int { return int(work) >> workHashBits }
