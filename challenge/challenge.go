// Package challenge searches for a small scenario on which one algorithm loses to
// another, or on which an algorithm fails.
//
// It tries random scenarios, improves the worst by simulated annealing, and then
// shrinks it. The seed decides every step, so a search can be repeated.
package challenge

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"schedlab/experiment/metrics"
	"schedlab/fault"
	"schedlab/plugins"
	"schedlab/scenario"
)

// The defaults and the limits of Bounds.
const (
	DefaultTasks     = 8
	DefaultResources = 4
	DefaultTrials    = 12_000
	MaxTasks         = 64
	MaxResources     = 32
	MaxTrials        = 100_000_000
)

// Challenge is a search to be made.
type Challenge struct {
	// A is the algorithm that should lose to B. Without B, only failures are sought.
	A, B scenario.Algorithm
	// Testbed, if it is not nil, is that of every scenario, and is not shrunk.
	Testbed *scenario.Testbed
	Bounds
	Seed uint64

	// Patience, if it is not 0, is the real time after which searching gives way to
	// shrinking. Shrinking may take half as long again.
	Patience time.Duration
	// Cores is how many it may use at once, if more than one. That changes no finding.
	Cores int
	// Watch, if it is not nil, is called before each trial, one call at a time.
	Watch func(Progress)
}

// Bounds says what is sought, and among which scenarios. Zero values are defaults.
type Bounds struct {
	Metric    string           `json:"metric,omitempty" doc:"By which A should lose; makespan if left out."`
	Tasks     int              `json:"tasks,omitempty" doc:"The most tasks; 8 if left out."`
	Resources int              `json:"resources,omitempty" doc:"The most resources, unless a testbed is given; 4 if left out."`
	Vary      []string         `json:"vary,omitempty" doc:"What differs between scenarios besides length, each as KEY or KEY=LOW..HIGH. If left out, more and more does until A loses."`
	Brokers   scenario.Brokers `json:"brokers,omitempty" enum:"central,per-user,per-resource"`
	Trials    int              `json:"trials,omitempty" doc:"How many scenarios of each kind are tried; 12000 if left out."`
}

// Search makes the search. It is no error if it finds nothing.
func (c *Challenge) Search(ctx context.Context, runner *plugins.Runner) (*Finding, error) {
	s, err := c.prepare(ctx, runner)
	if err != nil {
		return nil, err
	}
	err = s.within(ctx, c.Patience, s.seek)
	if err == nil && s.best != nil {
		err = s.within(ctx, c.Patience/2, s.shrink)
	}
	switch {
	case err != nil:
		return nil, err
	case s.best == nil && s.ran == 0 && s.refusal != nil:
		return nil, s.refusal
	}
	return s.finding(), nil
}

// search is the state of one call of Search.
type search struct {
	*Challenge
	runner *plugins.Runner
	rand   *rand.Rand
	metric metrics.Metric
	kinds  []*space // of scenario, the plainest first
	sweep  *space   // where failures are looked for before all else

	space    *space // the one being searched
	best     *trial // in which A loses most, or an algorithm fails
	meter    *meter
	deadline time.Time // of searching or of shrinking; zero for none

	tally
	hurried bool // time ran out
}

// tally counts trials.
type tally struct {
	trials  int
	ran     int   // those that no algorithm refused
	unequal int   // those in which the algorithms did different work
	refusal error // the first
}

func (t *tally) add(more tally) {
	t.trials += more.trials
	t.ran += more.ran
	t.unequal += more.unequal
	t.refusal = cmp.Or(t.refusal, more.refusal)
}

func (c *Challenge) prepare(ctx context.Context, runner *plugins.Runner) (*search, error) {
	filled := *c
	filled.Metric, filled.Trials = cmp.Or(c.Metric, "makespan"), cmp.Or(c.Trials, DefaultTrials)
	filled.Tasks, filled.Resources = cmp.Or(c.Tasks, DefaultTasks), cmp.Or(c.Resources, DefaultResources)
	if err := filled.check(); err != nil {
		return nil, err
	}
	for _, algorithm := range filled.algorithms() {
		if _, err := runner.Check(ctx, algorithm); err != nil {
			return nil, err
		}
	}
	s := &search{Challenge: &filled, runner: runner, metric: metrics.Of(filled.Metric), rand: rand.New(rand.NewPCG(c.Seed, 0))}
	s.meter = &meter{watch: c.Watch}
	var err error
	s.kinds, s.sweep, err = filled.spaces()
	return s, err
}

func (c *Challenge) algorithms() []scenario.Algorithm {
	if c.B.Name == "" {
		return []scenario.Algorithm{c.A}
	}
	return []scenario.Algorithm{c.A, c.B}
}

// Metrics lists those by which an algorithm can be made to lose.
func Metrics() []metrics.Metric {
	return slices.DeleteFunc(slices.Clone(metrics.All()), func(m metrics.Metric) bool {
		return m.Name == metrics.ComputingTime || m.Name == "lower_bound"
	})
}

func (c *Challenge) check() error {
	var names []string
	for _, m := range Metrics() {
		names = append(names, m.Name)
	}
	if !slices.Contains(names, c.Metric) {
		return fault.At(fault.Place{Key: "metric"}, "%s", fault.Unknown("metric", c.Metric, names))
	}
	for _, bound := range []struct {
		key         string
		value, most int
	}{{"tasks", c.Tasks, MaxTasks}, {"resources", c.Resources, MaxResources}, {"trials", c.Trials, MaxTrials}} {
		if bound.value < 1 || bound.value > bound.most {
			return fault.At(fault.Place{Key: bound.key}, "must be from 1 to %d, not %d", bound.most, bound.value)
		}
	}
	if c.Testbed != nil {
		return c.Testbed.Check()
	}
	return nil
}

var errHurried = errors.New("time is up")

// within does some work for at most a time, unless that is 0. It lets the run that
// is under way finish, since one that never ends is a finding.
func (s *search) within(ctx context.Context, limit time.Duration, work func(context.Context) error) error {
	s.deadline = time.Time{}
	if limit > 0 {
		s.deadline = time.Now().Add(limit)
	}
	err := work(ctx)
	if errors.Is(err, errHurried) {
		s.hurried, err = true, nil
	}
	return err
}
