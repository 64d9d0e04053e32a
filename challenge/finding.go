package challenge

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"schedlab/fault"
	"schedlab/scenario"
	"schedlab/units"
)

// Finding is the end of a search.
type Finding struct {
	Text    string          `json:"text" doc:"What was found, or that nothing was, in words."`
	Trials  int             `json:"trials" doc:"How many scenarios were tried."`
	Values  []float64       `json:"values,omitempty" doc:"The metric under A and under B, if A loses."`
	Failure []fault.Problem `json:"failure,omitempty" doc:"Why an algorithm fails, if one does."`
	Culprit int             `json:"culprit" doc:"Which loses or fails: 0 for A, 1 for B."`
	Hurried bool            `json:"hurried" doc:"Time ran out, so the same seed may find something else."`

	// Scenario is nil if nothing was found. Its algorithm is the one that loses or fails.
	Scenario *scenario.Scenario `json:"-"`
}

func (s *search) finding() *Finding {
	f := &Finding{Trials: s.trials, Hurried: s.hurried}
	if t := s.best; t == nil {
		f.Text = s.nothing()
	} else {
		f.Scenario = t.space.scenario(t.draft)
		f.Scenario.Algorithm, f.Culprit = s.algorithms()[t.culprit], t.culprit
		f.Text = fmt.Sprintf("On %s and %s, %s. Tried %s.",
			units.Plural(len(t.tasks), "task"), units.Plural(len(f.Scenario.Testbed.Resources), "resource"), s.headline(t), units.Plural(s.trials, "scenario"))
		if e, failed := errors.AsType[*fault.Error](t.failure); failed {
			f.Failure = e.Problems
		} else {
			f.Values = t.values[:]
		}
	}
	if s.hurried {
		f.Text += " Time ran out before the search was over."
	}
	return f
}

// headline words what a trial shows.
func (s *search) headline(t *trial) string {
	if t.failed() {
		return s.algorithms()[t.culprit].Name + " fails"
	}
	figures := fmt.Sprintf("%s is %s under %s and %s under %s", s.metric.Label, s.amount(t.values[0]), s.A.Name, s.amount(t.values[1]), s.B.Name)
	if math.IsInf(t.gap, 1) {
		return figures
	}
	return fmt.Sprintf("%s: %.4g times as bad", figures, math.Exp(t.gap))
}

func (s *search) amount(v float64) string {
	return strings.TrimSpace(units.Round(v) + " " + s.metric.Unit)
}

func (s *search) nothing() string {
	tried := fmt.Sprintf("Found nothing in %s of at most %s: ", units.Plural(s.trials, "scenario"), units.Plural(s.Tasks, "task"))
	if s.B.Name == "" {
		return tried + s.A.Name + " never failed. That is no proof that it cannot."
	}
	text := fmt.Sprintf("%s%s never lost to %s by %s, and neither failed. That is no proof that it cannot.", tried, s.A.Name, s.B.Name, s.metric.Label)
	if s.unequal > 0 {
		text += fmt.Sprintf(" In %d they did different tasks, which is no fair comparison; try the metric done.", s.unequal)
	}
	return text
}
