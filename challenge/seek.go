package challenge

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"
)

const (
	sweepShare = 10 // a search looks for failures with this fraction of its trials
	climbs     = 8  // in each kind of scenario, the last two from the best of the others
	startShare = 10 // a climb starts from the best of this fraction of its trials

	// The temperatures of a climb, as changes in the gap.
	hot, cold = 0.03, 0.001
)

// seek looks for a failure, and then for a loss in one kind of scenario after another.
func (s *search) seek(ctx context.Context) error {
	alone, trials := s.B.Name == "", s.Trials
	if !alone {
		trials = max(1, trials/sweepShare)
	}
	err := s.provoke(ctx, s.sweep, trials)
	for _, kind := range s.kinds {
		switch {
		case err != nil || s.best != nil:
		case !alone:
			err = s.explore(ctx, kind)
		case s.ran == 0: // nothing so far has suited it
			err = s.provoke(ctx, kind, trials)
		}
	}
	return err
}

// provoke tries random scenarios until an algorithm fails: the smallest first, in
// case a failure is slow to show.
func (s *search) provoke(ctx context.Context, kind *space, trials int) error {
	s.begin(kind, "looking for failures", trials)
	for n := 0; n < trials && s.best == nil; n++ {
		t, err := s.try(ctx, kind.random(s.rand, min(s.Tasks, 1+4*n*s.Tasks/trials)))
		if err != nil {
			return err
		}
		if t.failed() {
			s.adopt(t)
		}
	}
	return nil
}

func (s *search) begin(kind *space, stage string, planned int) {
	s.space = kind
	s.meter.begin(stage, planned)
}

// adopt makes a trial the best.
func (s *search) adopt(t *trial) {
	s.best = t
	s.meter.offer(s.headline(t), t.gap)
}

// consider adopts a trial if it is the best so far.
func (s *search) consider(t *trial) {
	if t.failed() || t.gap > crumb && (s.best == nil || t.gap > s.best.gap) {
		s.adopt(t)
	}
}

// isOver reports whether nothing worse can be found.
func (s *search) isOver() bool { return s.best != nil && math.IsInf(s.best.gap, 1) }

// explore climbs several times in one kind of scenario.
func (s *search) explore(ctx context.Context, kind *space) error {
	s.begin(kind, "varying "+kind.String(), s.Trials)
	each := s.Trials / climbs
	err := s.branch(ctx, slices.Repeat([]int{each}, climbs-2))
	if err != nil || s.isOver() {
		return err
	}
	return s.branch(ctx, []int{each, each + s.Trials%climbs})
}

// branch makes climbs of so many trials side by side, each in a copy of the search.
// Their findings are taken in order, so the outcome is as if they had taken turns.
func (s *search) branch(ctx context.Context, trials []int) error {
	copies, errs := make([]search, len(trials)), make([]error, len(trials))
	var group errgroup.Group
	group.SetLimit(max(s.Cores, 1))
	for i := range copies {
		copies[i] = *s
		copies[i].tally, copies[i].rand = tally{}, rand.New(rand.NewPCG(s.rand.Uint64(), 0))
	}
	for i := range copies {
		own := ctx
		later, cancelLater := context.WithCancel(ctx)
		defer cancelLater()
		ctx = later
		group.Go(func() error {
			if errs[i] = copies[i].ascend(own, trials[i]); copies[i].isOver() {
				cancelLater()
			}
			return nil
		})
	}
	_ = group.Wait() // errs has the errors
	var err error
	for i := 0; i < len(copies) && !s.isOver(); i++ {
		s.add(copies[i].tally)
		if err = cmp.Or(err, errs[i]); copies[i].best != nil {
			s.consider(copies[i].best)
		}
	}
	return err
}

// ascend climbs from the best trial or, if there is none, from a good random one.
func (s *search) ascend(ctx context.Context, trials int) (err error) {
	if trials == 0 {
		return nil
	}
	start := s.best
	if start == nil {
		draws := max(1, trials/startShare)
		if start, err = s.draw(ctx, draws); err != nil {
			return err
		}
		trials -= draws
	}
	if math.IsInf(start.gap, -1) { // nothing here can be compared
		return nil
	}
	return s.climb(ctx, start, trials, true, func(t *trial) bool {
		s.consider(t)
		return s.isOver()
	})
}

// draw returns the best of some random scenarios.
func (s *search) draw(ctx context.Context, draws int) (best *trial, err error) {
	for n := 0; n < draws && !s.isOver(); n++ {
		t, err := s.try(ctx, s.space.random(s.rand, s.Tasks))
		if err != nil {
			return nil, err
		}
		if s.consider(t); best == nil || t.gap > best.gap {
			best = t
		}
	}
	return best, nil
}

// climb anneals from a trial, and shows each new one to isGoal until that is content.
func (s *search) climb(ctx context.Context, at *trial, trials int, mayGrow bool, isGoal func(*trial) bool) error {
	if isGoal(at) {
		return nil
	}
	for n := range trials {
		t, err := s.try(ctx, s.space.change(s.rand, at.draft, mayGrow))
		if err != nil || isGoal(t) {
			return err
		}
		temperature := hot * math.Pow(cold/hot, float64(n)/float64(trials))
		if !t.failed() && t.gap >= at.gap-temperature*s.rand.ExpFloat64() {
			at = t
		}
	}
	return nil
}
