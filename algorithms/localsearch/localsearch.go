// Package localsearch anneals a plan for a batch, by moving a task or swapping two.
//
// The makespan is a poor guide, as most moves leave it alone. So the search lowers
// a weighted sum of the resources' loads, which puts tasks where they run best. A
// resource's weight grows while its load is above the mean, and a rising penalty on
// that excess levels the loads.
package localsearch

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"schedlab/broker"
)

// The course of a search. Loads are measured in mean tasks, so these suit any scale.
const (
	firstHeat, lastHeat       = 0.07, 0.003 // the rise in the sum that is often accepted
	firstPenalty, lastPenalty = 0.001, 30.0
	learning                  = 0.003  // how fast weights follow loads
	mostLearning              = 0.05   // in one round
	stepsPerPass              = 20_000 // for each task; then it is heated again, lest big tasks froze badly
	firstPassDivisor          = 7      // the first pass is kept short, since it often leaves nothing to win
	closeEnough               = 1.0005 // times a lower bound
	movesPerResource          = 4      // each is drawn this often for one swap with a task
)

type localSearch struct {
	steps    int
	interval float64
}

// New returns the broker.
func New(p *broker.Params) broker.Broker {
	steps := p.Int("steps", 0, "moves and swaps to try for each batch; 0 for 300 times the possible ones, up to 80 million")
	p.Require(steps >= 0, "steps", "at least 0")
	return &localSearch{steps, p.Interval()}
}

func (b *localSearch) Schedule(g *broker.Grid) {
	if !g.Tick(b.interval) {
		return
	}
	tasks := g.Triage()
	if len(tasks) == 0 {
		return
	}
	// A resource of several cores ends most evenly if its long tasks go first.
	slices.SortStableFunc(tasks, func(x, y *broker.Task) int { return cmp.Compare(g.Work(y), g.Work(x)) })
	e := broker.NewEvaluator(g, tasks)
	plan, steps := e.MinMin(), b.steps
	e.Evaluate(plan)
	if steps == 0 {
		steps = min(300*len(tasks)*(len(tasks)+len(e.Resources)), 80_000_000)
	}
	if len(tasks) > 1 && len(e.Resources) > 1 {
		s := newSearch(e, plan)
		whole := stepsPerPass * len(tasks)
		for pass := min(whole, steps/firstPassDivisor+1); steps > 0 && !s.solved(); pass = whole {
			s.anneal(g.Rand, min(pass, steps))
			steps -= pass
		}
	}
	best, _ := e.Best()
	e.Assign(best)
}

type search struct {
	e                   *broker.Evaluator
	plan                []int
	share               [][]float64 // the load that each task would add to each resource
	load, weight, part  []float64   // by resource; part is its term of the sum
	mean, penalty, heat float64
	record              float64 // the least that the greatest load has been
	leastLoad, longest  float64 // bounds on that, and on the makespan
	rest                int     // steps until another evaluation is worth its time
}

func newSearch(e *broker.Evaluator, plan []int) *search {
	m := len(e.Resources)
	s := &search{e: e, plan: plan, load: make([]float64, m), weight: make([]float64, m), part: make([]float64, m)}
	unit := 0.0
	for i, t := range e.Tasks {
		row := slices.Clone(e.Times(i))
		for j, r := range e.Resources {
			row[j] *= float64(t.Cores) / float64(r.Cores)
		}
		s.share = append(s.share, row)
		unit += row[plan[i]] / float64(len(plan))
	}
	if unit == 0 {
		unit = 1
	}
	for j := range s.load {
		s.load[j], s.weight[j] = e.Backlog(j)/unit, 1
	}
	for _, row := range s.share {
		for j := range row {
			row[j] /= unit
		}
	}
	s.findBounds()
	for i, row := range s.share {
		s.load[plan[i]] += row[plan[i]]
	}
	s.record = slices.Max(s.load)
	return s
}

// findBounds works out what no plan can beat, while the loads are only the backlogs.
// The greatest load is no less than any weighted mean of the loads, and weights by
// speed make that tight where run times scale with length.
func (s *search) findBounds() {
	weights, total := make([]float64, len(s.load)), 0.0
	for j := range weights {
		work := 1e-9
		for _, row := range s.share {
			work += row[j]
		}
		weights[j] = math.Max(1/work, 1e-300) // never 0, which a task that does not fit would turn to NaN
		total += weights[j]
		s.leastLoad += weights[j] * s.load[j]
	}
	for i, row := range s.share {
		least := math.Inf(1)
		for j, share := range row {
			least = math.Min(least, weights[j]*share)
		}
		s.leastLoad += least
		s.longest = math.Max(s.longest, slices.Min(s.e.Times(i)))
	}
	s.leastLoad /= total
}

// solved reports whether next to nothing is left to win.
func (s *search) solved() bool {
	_, best := s.e.Best()
	return s.record <= s.leastLoad*closeEnough || best.Makespan <= s.longest*closeEnough
}

// anneal takes its steps in rounds, and evaluates each plan whose greatest load is a record.
func (s *search) anneal(random *rand.Rand, steps int) {
	round := min(8*(len(s.plan)+len(s.load)), 4000)
	for done := 0; done < steps; done += round {
		progress := float64(done) / float64(steps)
		s.heat = firstHeat * math.Pow(lastHeat/firstHeat, progress)
		s.penalty = firstPenalty * math.Pow(lastPenalty/firstPenalty, progress)
		s.reweigh()
		for range min(round, steps-done) {
			if s.rest--; s.step(random) && s.rest <= 0 && slices.Max(s.load) < s.record {
				s.record, s.rest = slices.Max(s.load), len(s.plan)
				s.e.Evaluate(s.plan)
			}
		}
	}
}

// reweigh moves the weights with the loads, and keeps their mean at 1. A high
// penalty leaves loads little room to differ, so it makes the weights move faster.
func (s *search) reweigh() {
	m, total := float64(len(s.load)), 0.0
	s.mean = 0
	for _, load := range s.load {
		s.mean += load / m
	}
	for j, load := range s.load {
		growth := learning * (1 + 2*s.penalty) * (load - s.mean)
		s.weight[j] *= math.Exp(max(-mostLearning, min(mostLearning, growth)))
		total += s.weight[j]
	}
	for j, load := range s.load {
		s.weight[j] *= m / total
		s.setLoad(j, load)
	}
}

// step tries one move or swap, and reports whether it was made.
func (s *search) step(random *rand.Rand) bool {
	n, bits := len(s.plan), random.Uint64() // each half of the bits makes one draw
	a := int(bits>>32) * n >> 32
	b := int(bits&math.MaxUint32) * (n + movesPerResource*len(s.load)) >> 32
	from, to, swap := s.plan[a], (b-n)/movesPerResource, b < n
	if swap {
		to = s.plan[b]
	}
	if from == to {
		return false
	}
	atFrom, atTo := s.load[from]-s.share[a][from], s.load[to]+s.share[a][to]
	if swap {
		atFrom, atTo = atFrom+s.share[b][from], atTo-s.share[b][to]
	}
	rise := s.term(from, atFrom) + s.term(to, atTo) - s.part[from] - s.part[to]
	// The first test spares most draws, and fails if a task does not fit.
	if accepted := rise < 10*s.heat && rise < s.heat*random.ExpFloat64(); !accepted {
		return false
	}
	s.setLoad(from, atFrom)
	s.setLoad(to, atTo)
	s.plan[a] = to
	if swap {
		s.plan[b] = from
	}
	return true
}

// term returns a resource's part of the sum, at a load.
func (s *search) term(j int, load float64) float64 {
	excess := (load - s.mean + math.Abs(load-s.mean)) / 2 // 0 below the mean, without a branch
	return s.weight[j]*load + s.penalty*excess*excess
}

func (s *search) setLoad(j int, load float64) { s.load[j], s.part[j] = load, s.term(j, load) }
