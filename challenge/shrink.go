package challenge

import (
	"context"
)

// kept is the share of the gap that shrinking keeps.
const kept = 0.95

// retuneShare is the fraction of a search's trials with which it tries to make up
// for one task or resource that it took away.
const retuneShare = 50

// shrinker simplifies the best trial for as long as it shows the same thing.
type shrinker struct {
	*search
	symptom symptom
	least   float64 // gap
}

func (s *search) shrink(ctx context.Context) error {
	s.begin(s.best.space, "shrinking", 0)
	k := shrinker{s, s.best.symptom(), kept * s.best.gap}
	for {
		before := s.best
		for _, m := range s.space.simplifications() {
			if err := k.exhaust(ctx, m, k.simplify); err != nil {
				return err
			}
		}
		if s.best != before {
			continue
		}
		if err := k.exhaust(ctx, draft.smaller, k.retune); err != nil || s.best == before {
			return err
		}
	}
}

// exhaust attempts each scenario that a move makes of the best. When the best
// changes it goes on from the same position, since what failed mostly would again.
func (k *shrinker) exhaust(ctx context.Context, m move, attempt func(context.Context, draft) error) error {
	for failed, before := 0, (*trial)(nil); k.best != before; {
		before = k.best
		position := 0
		for d := range m(before.draft) {
			if position++; position <= failed {
				continue
			}
			if err := attempt(ctx, d); err != nil {
				return err
			}
			if k.best != before {
				break
			}
			failed++
		}
	}
	return nil
}

// take adopts a trial if it still shows what was found.
func (k *shrinker) take(t *trial) bool {
	if t.gap < k.least || t.symptom() != k.symptom {
		return false
	}
	k.least = max(k.least, kept*t.gap)
	k.adopt(t)
	return true
}

// simplify takes a scenario if it is simpler and will do.
func (k *shrinker) simplify(ctx context.Context, d draft) error {
	if k.space.roughness(d) >= k.space.roughness(k.best.draft) {
		return nil
	}
	t, err := k.try(ctx, d)
	if err == nil {
		k.take(t)
	}
	return err
}

// retune looks for other numbers with which a smaller scenario will do.
func (k *shrinker) retune(ctx context.Context, d draft) error {
	t, err := k.try(ctx, d)
	if err != nil {
		return err
	}
	return k.climb(ctx, t, k.Trials/retuneShare, false, k.take)
}
