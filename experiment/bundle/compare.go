package bundle

import (
	"fmt"
	"math"
	"strings"

	"schedlab/experiment"
	"schedlab/experiment/metrics"
	"schedlab/units"
)

// Reproduction is how fresh results compare with a bundle's.
type Reproduction struct {
	Runs      int    // that the bundle has results of
	Different int    // how many of them differ in any bit
	First     string // the first difference, in words
}

// Compare holds fresh results to the bundle's, bit for bit. A metric that the
// bundle lacks altogether is not compared, since a newer release may add some.
// Two failures count as the same whatever their wording.
func (b *Bundle) Compare(fresh *experiment.Results) Reproduction {
	var outcome Reproduction
	oldWork, newWork := b.Results.Values(metrics.Work), fresh.Values(metrics.Work)
	oldColumns := append(b.Results.Reproducible(), experiment.Column{Name: metrics.Work, Values: oldWork})
	newColumns := make([][]float64, len(oldColumns))
	for i, c := range oldColumns {
		newColumns[i] = fresh.Values(c.Name)
	}
	for run, work := range oldWork {
		if math.IsNaN(work) {
			continue
		}
		outcome.Runs++
		for i, c := range oldColumns {
			was, is := c.Values[run], newColumns[i][run]
			if math.Float64bits(was) == math.Float64bits(is) || math.IsNaN(was) && math.IsNaN(is) {
				continue
			}
			if outcome.Different++; outcome.Different > 1 {
				break
			}
			outcome.First = b.Plan.RunLabel(run) + ": "
			switch {
			case work == metrics.FailedWork:
				outcome.First += "it finishes here, but in the bundle it failed: " + b.Results.Failure(run)
			case newWork[run] == metrics.FailedWork:
				outcome.First += "it finished in the bundle, but here it fails: " + fresh.Failure(run)
			case c.Name == metrics.Work:
				outcome.First += "other tasks are done here than in the bundle"
			default:
				outcome.First += fmt.Sprintf("%s is %s in the bundle and %s here", c.Name, valueOrNone(was), valueOrNone(is))
			}
			break
		}
	}
	return outcome
}

func valueOrNone(v float64) string { return strings.Replace(units.Bare(v), "NaN", "missing", 1) }
