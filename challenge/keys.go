package challenge

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"schedlab/fault"
	"schedlab/units"
)

// key is a number of a task or of a resource that a search can vary.
type key int

const (
	length key = iota
	submit
	cores
	after
	edge
	input
	output
	estimate
	priority
	deadline
	store
	user
	home

	speed // the first of a resource
	size
	price
	power
	bandwidth
	latency
	capacity
	outage
	keyCount
)

// Key describes something that a search can vary.
type Key struct {
	Name string
	Doc  string

	quantity  units.Quantity
	low, high float64
	plain     float64 // what it is if it does not vary, and shrinks to
	whole     bool
	timed     bool // it grows with the lengths if a scenario is stretched in time
}

var defaultKeys = [keyCount]Key{
	length:   {Name: "length", Doc: "a task's length", quantity: units.Length, low: 1e3, high: 1e5, plain: 1e3, timed: true},
	submit:   {Name: "submit", Doc: "when it is submitted", quantity: units.Time, high: 100, timed: true},
	cores:    {Name: "cores", Doc: "the cores that it holds", low: 1, high: 4, plain: 1, whole: true},
	after:    {Name: "after", Doc: "its parents, of which only the most is bounded", high: 3, whole: true},
	edge:     {Name: "edge", Doc: "the bytes from each parent", quantity: units.Bytes, high: 1e8},
	input:    {Name: "input", Doc: "its input", quantity: units.Bytes, high: 1e8},
	output:   {Name: "output", Doc: "its output", quantity: units.Bytes, high: 1e8},
	estimate: {Name: "estimate", Doc: "the length that brokers see", quantity: units.Length, high: 1e5, timed: true},
	priority: {Name: "priority", Doc: "its priority", high: 3, whole: true},
	deadline: {Name: "deadline", Doc: "its deadline", quantity: units.Time, high: 200, timed: true},
	store:    {Name: "store", Doc: "the bytes that it stores, in place of computing; at 0 it computes", quantity: units.Bytes, low: 1e6, high: 1e8},
	user:     {Name: "user", Doc: "its user, by number", high: 2, whole: true},
	home:     {Name: "resource", Doc: "the resource that it names, by number", low: 1, high: MaxResources, plain: 1, whole: true},

	speed:     {Name: "speed", Doc: "a resource's speed", quantity: units.Speed, low: 1e3, high: 1e4, plain: 1e3},
	size:      {Name: "size", Doc: "its cores", low: 1, high: 4, plain: 1, whole: true},
	price:     {Name: "price", Doc: "its price", low: 1, high: 10, plain: 1},
	power:     {Name: "power", Doc: "what a busy core draws; an idle one draws a fifth", quantity: units.Power, low: 10, high: 200, plain: 100},
	bandwidth: {Name: "bandwidth", Doc: "its bandwidth", quantity: units.Bandwidth, low: 1e6, high: 1e8, plain: 8e6},
	latency:   {Name: "latency", Doc: "its latency", quantity: units.Time, high: 10},
	capacity:  {Name: "capacity", Doc: "the bytes that it can store", quantity: units.Bytes, low: 1e6, high: 3e8, plain: 1e8},
	outage:    {Name: "outage", Doc: "when it goes down, for as long again", quantity: units.Time, high: 100, timed: true},
}

// Keys lists what a search can vary.
func Keys() []Key { return defaultKeys[:] }

// Range words the values that a key takes by default.
func (k *Key) Range() string {
	return units.Exact(k.low, k.quantity) + ".." + units.Exact(k.high, k.quantity)
}

// step is the grid on which its values lie: about a hundredth of their range.
func (k *Key) step() float64 {
	step := math.Pow10(int(math.Round(math.Log10(max(k.high-k.low, 1e-20) / 100))))
	if k.whole {
		return max(step, 1)
	}
	return step
}

// snap returns the nearest value that it may take, on a grid.
func (k *Key) snap(v, step float64) float64 {
	if step < 1 { // dividing gives 0.3, where multiplying gives 0.30000000000000004
		return k.confine(math.Round(v/step) / math.Round(1/step))
	}
	return k.confine(math.Round(v/step) * step)
}

func (k *Key) confine(v float64) float64 { return max(k.low, min(v, k.high)) }

// roughness is 0 for its plain value, and grows with a value's digits and size.
func (k *Key) roughness(v float64) float64 {
	if v == k.plain {
		return 0
	}
	digits, _, _ := strings.Cut(strconv.FormatFloat(v, 'e', -1, 64), "e")
	return float64(len(digits)) + v/k.high
}

// parseKey reads KEY or KEY=LOW..HIGH, and sets the range if there is one.
func parseKey(text string, keys *[keyCount]Key) (key, error) {
	place := fault.Place{Key: "vary"}
	name, limits, hasRange := strings.Cut(text, "=")
	name = strings.ToLower(strings.TrimSpace(name))
	var names []string
	for i := range keys {
		names = append(names, keys[i].Name)
	}
	which := slices.Index(names, name)
	if which < 0 {
		return 0, fault.At(place, "%s", fault.Unknown("key", name, names))
	}
	if !hasRange {
		return key(which), nil
	}
	k := &keys[which]
	low, high, isRange := strings.Cut(limits, "..")
	if !isRange {
		high = low
	}
	var err error
	if k.low, err = units.Parse(low, k.quantity); err == nil {
		k.high, err = units.Parse(high, k.quantity)
	}
	least := min(defaultKeys[which].low, 1e-9)
	if slices.Contains([]key{length, price, store}, key(which)) { // they may be 0, though by default they are not
		least = 0
	}
	switch {
	case err != nil:
		return 0, fault.At(place, "%s: %v", name, err)
	case k.low > k.high:
		return 0, fault.At(place, "%s: in %s the low end is above the high one", name, limits)
	case k.whole && (k.low != math.Trunc(k.low) || k.high != math.Trunc(k.high) || k.high > 1e6):
		return 0, fault.At(place, "%s: it takes whole numbers up to a million, not %s", name, limits)
	case k.low < least || k.high > 1e20:
		return 0, fault.At(place, "%s: %s is out of its range; try %s", name, limits, defaultKeys[which].Range())
	}
	k.plain = k.confine(k.plain)
	return key(which), nil
}
