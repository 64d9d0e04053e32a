package formats

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"schedlab/fault"
	"schedlab/formats/tree"
	"schedlab/scenario"
)

type batsimProfile struct {
	Type      string                `json:"type" rule:"required"`
	Delay     scenario.Opt[float64] `json:"delay"`
	CPU       []float64             `json:"cpu"`
	Com       batsimTraffic         `json:"com"`
	Strategy  string                `json:"generation_strategy"`
	Sequence  []string              `json:"seq"`
	Repeat    scenario.Opt[float64] `json:"repeat"`
	OldRepeat scenario.Opt[float64] `json:"nb"` // as early releases call it
	Status    int                   `json:"ret" rule:"signed"`
}

type profileKind int

const (
	delayProfile profileKind = iota + 1
	parallelProfile
	homogeneousProfile
	totalProfile
	sequenceProfile
)

// profileKinds has the types that can be simulated, in lower case, by their names in each release of Batsim.
var profileKinds = sync.OnceValue(func() map[string]profileKind {
	kinds := map[string]profileKind{}
	for kind, names := range map[profileKind]string{
		delayProfile:       "delay DelayProfile",
		parallelProfile:    "parallel msg_par ptask ParallelTaskProfile",
		homogeneousProfile: "parallel_homogeneous msg_par_hg ptask_homogeneous ParallelTaskHomogeneousProfile",
		totalProfile:       "parallel_homogeneous_total msg_par_hg_tot",
		sequenceProfile:    "composed sequential_composition SequentialCompositionProfile",
	} {
		for name := range strings.FieldsSeq(strings.ToLower(names)) {
			kinds[name] = kind
		}
	}
	return kinds
})

// batsimTraffic is all that is kept of a number or a matrix of bytes.
type batsimTraffic struct{ given, flows bool }

// DecodeNode looks at the numbers one at a time, since a matrix has one for each pair of machines.
func (t *batsimTraffic) DecodeNode(d *tree.Decoder, n tree.Node) {
	var bytes float64
	t.given = true
	d.Items(n, func(item tree.Node) {
		d.Decode(item, &bytes)
		t.flows = t.flows || bytes > 0
	})
}

// batsimWork is what a profile asks of a job's machines.
type batsimWork struct {
	seconds      float64 // whatever their speed
	each, shared float64 // flops on each, and to be divided among them
	machines     int     // that it is written for, or 0 for any number
	communicates bool
	fails        bool
	unknown      bool // some of it has no counterpart here
}

// workOf returns what a profile asks, working it out once.
func (w *batsimWorkload) workOf(name string, depth int) (*batsimWork, error) {
	const deepest = 100
	profile, known := w.Profiles[name]
	work, seen := w.work[name]
	switch {
	case !known:
		return nil, errors.New(fault.Unknown("profile", name, slices.Sorted(maps.Keys(w.Profiles))))
	case work != nil:
		return work, nil
	case seen || depth > deepest:
		return nil, fmt.Errorf("the profile %q is a part of itself, or lies more than %d sequences deep", name, deepest)
	}
	w.work[name] = nil
	work = &batsimWork{communicates: profile.Com.flows, fails: profile.Status != 0}
	var err error
	switch profileKinds()[strings.ToLower(strings.TrimSpace(profile.Type))] {
	case delayProfile:
		if work.seconds = profile.Delay.Value; !profile.Delay.Given {
			err = errors.New("has no delay")
		}
	case totalProfile:
		profile.Strategy = "DefinedAmountsSpreadUniformly"
		err = work.compute(&profile)
	case parallelProfile:
		work.machines, err = len(profile.CPU), work.compute(&profile)
	case homogeneousProfile:
		err = work.compute(&profile)
	case sequenceProfile:
		if len(profile.Sequence) == 0 {
			err = errors.New("has no seq")
		}
		for _, part := range profile.Sequence {
			inner, err := w.workOf(part, depth+1)
			if err != nil {
				return nil, err
			}
			work.add(inner, cmp.Or(profile.Repeat, profile.OldRepeat).Or(1))
		}
	default:
		work.unknown = true
		if nearest, edits := fault.Nearest(profile.Type, slices.Sorted(maps.Keys(profileKinds()))); edits == 1 {
			err = fmt.Errorf("has the unknown type %.40q; the nearest is %q", profile.Type, nearest)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the profile %q %w", name, err)
	}
	w.work[name] = work
	return work, nil
}

// compute takes the flops of a parallel task, which lasts as long as its busiest machine.
func (w *batsimWork) compute(p *batsimProfile) error {
	flops, strategy := slices.Max(append([]float64{0}, p.CPU...)), strings.ToLower(p.Strategy)
	switch {
	case len(p.CPU) == 0 && !p.Com.given:
		return errors.New("has neither cpu nor com")
	case strings.Contains(strategy, "spread"):
		w.shared = flops
	case strategy == "" || strings.Contains(strategy, "each"):
		w.each = flops
	default:
		return fmt.Errorf("has the unknown generation_strategy %.40q", p.Strategy)
	}
	return nil
}

func (w *batsimWork) add(part *batsimWork, times float64) {
	w.seconds += times * part.seconds
	w.machines = max(w.machines, part.machines)
	w.each += times * part.each
	w.shared += times * part.shared
	w.communicates, w.fails, w.unknown = w.communicates || part.communicates, w.fails || part.fails, w.unknown || part.unknown
}
