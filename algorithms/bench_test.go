package algorithms_test

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkPublic times reading, running and auditing. The targets: easy on KTH in
// 0.3 s and on HPC2N in 1 s; local-search on a Braun matrix in 2 s.
func BenchmarkPublic(b *testing.B) {
	for _, c := range []struct{ file, algorithms string }{
		{"swf/KTH-SP2-1996-2.1-cln.swf.gz", "fcfs easy conservative"},
		{"swf/HPC2N-2002-2.2-cln.swf.gz", "fcfs easy conservative"},
		{"etc/u_c_hihi.0", "min-min local-search ga pso"},
	} {
		for alg := range strings.FieldsSeq(c.algorithms) {
			b.Run(c.file+"/"+alg, func(b *testing.B) {
				for b.Loop() {
					simulate(b, loadPublic(b, c.file), alg)
				}
			})
		}
	}
}

// BenchmarkGrowth times running and auditing at two sizes, a factor of ten apart.
// The targets: min-min on matrix/100000 in 1 s; heft on workflow/10000 in 1 s.
func BenchmarkGrowth(b *testing.B) {
	const (
		lengths  = "length: {uniform: [1000, 100000]}, "
		speeds   = "speed: {uniform: [500, 2000]}"
		widths   = "cores: {choice: [1, 1, 2, 3, 8, 20, 64, 100]}, "
		mappers  = "olb met mct min-min max-min sufferage"
		planners = "heft cpop peft"
	)
	for _, c := range []struct {
		name, generate, algorithms string
	}{
		{"matrix", "etc: {machines: 16}", mappers},
		{"bag", lengths + "testbed: {resources: 16, cores: 4, " + speeds + "}", mappers + " local-search " + planners},
		{"overload", lengths + "arrivals: {load: 2}, testbed: {resources: 16, cores: 4, " + speeds + "}",
			mappers + " local-search ga pso fcfs easy conservative " + planners},
		{"backlog", lengths + widths + "testbed: {resources: 1, cores: 128, network: none}", "fcfs easy conservative min-min heft"},
		{"overestimates", lengths + widths + "estimate_factor: {uniform: [1, 5]}, arrivals: {load: 0.9}, " +
			"testbed: {resources: 4, cores: 128, network: none}", "fcfs easy conservative"},
		{"big-cluster", lengths + "cores: {pareto: {shape: 1.5, scale: 1}, max: 2000}, testbed: {resources: 1, cores: 10000, network: none}",
			"fcfs easy conservative mct min-min"},
		{"many-resources", lengths + "testbed: {resources: 10000, network: none, " + speeds + "}", "fcfs easy"},
		{"workflow", lengths + "workflow: {ccr: 1}, testbed: {resources: 100, bandwidth: 1e8, network: dedicated, " + speeds + "}",
			planners + " min-min"},
	} {
		for _, tasks := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(c.name, "/", tasks), func(b *testing.B) {
				s := load(b, fmt.Sprintf("generate: {tasks: %d, %s}", tasks, c.generate))
				for alg := range strings.FieldsSeq(c.algorithms) {
					b.Run(alg, func(b *testing.B) {
						if tasks > 10_000 && c.name == "matrix" && alg == "max-min" {
							b.Skip("skipped: it grows about with the square of such a batch")
						}
						for b.Loop() {
							simulate(b, s, alg)
						}
					})
				}
			})
		}
	}
}
