package handlers

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

// The benchmarks' files are drawn at random, and are as uneven as real ones.

func newDice(n int) *rand.Rand { return rand.New(rand.NewPCG(uint64(n), 1)) }

// randomTrace returns an SWF trace that loads 1,024 cores to about 70%.
func randomTrace(jobs int) string {
	var text strings.Builder
	text.WriteString("; Version: 2.2\n; MaxProcs: 1024\n")
	dice, now := newDice(jobs), 0.0
	for i := range jobs {
		now += 112 * dice.ExpFloat64()
		seconds, cores := 1+int(math.Exp(6+1.6*dice.NormFloat64())), 1<<dice.IntN(9)
		fmt.Fprintf(&text, "%d %.0f 0 %d %d -1 -1 %[4]d %d -1 1 %d 1 -1 1 -1 -1 -1\n", i+1, now, seconds, cores, seconds*(1+dice.IntN(4)), dice.IntN(300))
	}
	return text.String()
}

func randomTestbed(resources int) string {
	var text strings.Builder
	text.WriteString("name,count,cores,speed,bandwidth,price\n")
	dice := newDice(resources)
	for i := range resources {
		fmt.Fprintf(&text, "site-%d,%d,%d,%d,%d Mbit/s,%.3f\n", i, 1+dice.IntN(4), 1<<dice.IntN(5), 500+dice.IntN(3000), 10+dice.IntN(990), dice.Float64())
	}
	return text.String()
}

func randomStorage(nodes int) string {
	var text strings.Builder
	text.WriteString("id,capacity (GB),bandwidth (Mbit/s),cpu\n")
	dice := newDice(nodes)
	for i := range nodes {
		fmt.Fprintf(&text, "node-%d,%d,%d,%d\n", i, 1+dice.IntN(2000), 1+dice.IntN(1000), 500+dice.IntN(3000))
	}
	return text.String()
}

// randomWorkflow gives each task up to four parents among the 200 before it.
func randomWorkflow(tasks int) string {
	var text strings.Builder
	text.WriteString(`{"tasks": [{"id": "t0", "length": 1000}`)
	dice := newDice(tasks)
	for i := 1; i < tasks; i++ {
		var after []string
		for _, back := range dice.Perm(min(i, 200))[:min(i, 1+dice.IntN(4))] {
			after = append(after, fmt.Sprintf(`{"task": "t%d", "bytes": %d}`, i-1-back, dice.IntN(5e6)))
		}
		fmt.Fprintf(&text, `, {"id": "t%d", "length": %d, "after": [%s]}`, i, 1000+dice.IntN(90_000), strings.Join(after, ", "))
	}
	return text.String() + "]}"
}

func randomMatrix(tasks, machines int) string {
	var text strings.Builder
	dice := newDice(tasks)
	for range tasks {
		for range machines {
			fmt.Fprintf(&text, "%.3f ", 1+3000*dice.Float64())
		}
		text.WriteString("\n")
	}
	return text.String()
}
