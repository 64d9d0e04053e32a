package simengine_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"schedlab/scenario"
)

// Many transfers among many nodes chain the links together, so that a change in one
// rate reaches some of them and not others. Equal bandwidths make their levels tie.
func TestTangledTransfersAgreeWithSlowModel(t *testing.T) {
	decided := 0
	for seed := range uint64(*floods * 10) {
		random := rand.New(rand.NewPCG(seed, 0))
		bandwidth := func() float64 { return []float64{8, 8 * float64(1+random.IntN(3)), 1 + 20*random.Float64()}[seed%3] }
		s := scenario.Scenario{Seed: seed}
		nodes := 3 + random.IntN(20)
		for k := range nodes {
			s.Application.Users = append(s.Application.Users, scenario.User{Name: "U" + strconv.Itoa(k), Bandwidth: bandwidth()})
			s.Testbed.Resources = append(s.Testbed.Resources, scenario.Resource{
				Bandwidth: bandwidth(), Machines: []scenario.Machine{{Cores: 64, Speed: 1}},
			})
		}
		for range 100 {
			s.Application.Tasks.Append(scenario.Task{
				User: "U" + strconv.Itoa(random.IntN(nodes)), Submit: 10 * random.Float64(), Length: random.Float64(),
				Input: 10 * random.Float64(), Output: 10 * random.Float64(),
			})
		}
		resolved, err := s.Resolve()
		if err != nil {
			t.Fatal(err)
		}
		if judge(t, resolved) {
			decided++
		}
	}
	if t.Logf("%d cases were decided", decided); decided < *floods*8 {
		t.Error("rounding left too many undecided")
	}
}
