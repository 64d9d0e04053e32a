package experiment

import (
	"context"
	"fmt"

	"schedlab/fault"
	"schedlab/plugins"
	"schedlab/scenario"
)

// Check finds what would fail every run at some swept value: a source that does
// not compile, an unknown algorithm or parameter, or a scenario that is not valid.
func (p *Plan) Check(ctx context.Context, runner *plugins.Runner) error {
	checked := map[string]bool{}
	for _, point := range p.eachValue() {
		in := p.instance(Run{Point: point})
		err := in.err
		if err == nil {
			err = p.checkAlgorithms(ctx, runner, in, checked)
		}
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return p.place(err, point, in)
		}
	}
	return nil
}

func (p *Plan) checkAlgorithms(ctx context.Context, runner *plugins.Runner, in *instance, checked map[string]bool) error {
	point := in.point
	for i := range p.Algorithms {
		a, err := p.entrants.at(ctx, runner, point, i)
		endless := fmt.Sprint(i) // its New passed a limit once, which is enough
		if key := fmt.Sprint(i, a.Params); err == nil && !checked[key] && !checked[endless] {
			checked[key] = true
			checked[endless], err = rehearse(ctx, runner, in.scenario, a)
		}
		if err != nil {
			return rewrite(err, func(problem *fault.Problem) {
				if problem.File == "" {
					problem.Key = fmt.Sprintf("algorithms[%d]", i)
				}
			})
		}
	}
	if len(p.entrants.sharedAt(point)) == 0 {
		return nil
	}
	return p.entrants.checkShared(ctx, runner, point)
}

// rehearse runs an algorithm on no tasks, which compiles it and has New judge
// its parameters. A failure at run time is left for the runs to report.
func rehearse(ctx context.Context, runner *plugins.Runner, s scenario.Scenario, a scenario.Algorithm) (overran bool, err error) {
	s.Application = scenario.Application{}
	idle, err := s.Resolve()
	if err != nil {
		return false, err
	}
	outcome, err := runner.Run(ctx, idle, a)
	if fault.KindOf(err) == fault.Algorithm {
		return outcome.Overran, nil
	}
	return false, err
}

// place gives an error its lines and, unless it is in a source, its point.
func (p *Plan) place(err error, point int, in *instance) error {
	if len(p.Axes) > 0 {
		err = rewrite(err, func(problem *fault.Problem) {
			if problem.File == "" && (in.err != nil || point > 0) {
				problem.Message += " (at " + p.PointLabel(point) + ")"
			}
		})
	}
	if in.world == nil {
		return err
	}
	return in.world.Locate(err)
}
