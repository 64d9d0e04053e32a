package challenge

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"schedlab/fault"
	"schedlab/scenario"
)

// space is a kind of scenario: what varies in it, and within which bounds.
type space struct {
	*Challenge
	keys   [keyCount]Key
	varied []key // in ascending order, so those of tasks come first
}

// ladder is the kinds of scenario that are searched unless told otherwise, until
// A loses on one. Each also varies length and speed.
var ladder = [][]key{
	{},
	{submit, cores, size},
	{after, edge, bandwidth, size},
	{submit, input, output, estimate, priority, deadline, price, size, bandwidth, latency},
	{submit, store, capacity, bandwidth},
}

// everyday is what varies while looking for failures: what any algorithm should cope with.
var everyday = []key{submit, cores, size, after, edge, input, output, estimate, priority, price, bandwidth}

// needs lists what must vary for a metric to differ.
var needs = map[string][]key{
	"cost": {price}, "energy": {power}, "lost_work": {outage}, "user_fairness": {user},
	"late": {deadline}, "tardiness": {deadline}, "success_share": {deadline},
}

// spaces returns the kinds of scenario to search, and the one to look for failures in.
func (c *Challenge) spaces() (kinds []*space, sweep *space, err error) {
	keys := defaultKeys
	c.suit(&keys)
	if len(c.Vary) > 0 {
		var chosen []key
		for _, text := range c.Vary {
			k, err := parseKey(text, &keys)
			if err != nil {
				return nil, nil, err
			}
			if k >= speed && c.Testbed != nil {
				return nil, nil, fault.At(fault.Place{Key: "vary"}, "%s is a key of resources, and the testbed is given", keys[k].Name)
			}
			chosen = append(chosen, k)
		}
		only := c.space(keys, chosen...)
		return []*space{only}, only, nil
	}
	for _, rung := range ladder {
		kinds = append(kinds, c.space(keys, append(slices.Clip(rung), speed)...))
	}
	wide := append(slices.Clip(everyday), speed)
	if c.B.Name == "" {
		wide = append(wide, deadline, latency, outage, user)
	}
	return kinds, c.space(keys, wide...), nil
}

// suit scales the default ranges to a given testbed, on which a task is to take
// about 1 to 100 s, and to store up to the largest capacity.
func (c *Challenge) suit(keys *[keyCount]Key) {
	if c.Testbed == nil {
		return
	}
	fastest, roomiest := 0.0, 0.0
	for i := range c.Testbed.Resources {
		r := &c.Testbed.Resources[i]
		_, _, speed := r.Speeds()
		fastest, roomiest = max(fastest, speed), max(roomiest, r.Capacity.Value)
	}
	if fastest > 0 {
		second := math.Pow10(int(math.Round(math.Log10(fastest))))
		keys[length].low, keys[length].plain, keys[length].high, keys[estimate].high = second, second, 100*second, 100*second
	}
	if roomiest > 0 {
		keys[store].low, keys[store].high = roomiest/100, roomiest
	}
	if narrowest := c.narrowest(); narrowest > 0 {
		keys[cores].high = float64(narrowest)
	}
	keys[home].high = float64(len(c.Testbed.Resources))
}

// narrowest returns the fewest cores of a resource of the given testbed that has any.
func (c *Challenge) narrowest() int {
	least := 0
	for i := range c.Testbed.Resources {
		if n := c.Testbed.Resources[i].Cores(); n > 0 && (least == 0 || n < least) {
			least = n
		}
	}
	return least
}

func (c *Challenge) space(keys [keyCount]Key, varied ...key) *space {
	varied = slices.Concat(varied, needs[c.Metric], []key{length})
	if c.Brokers == scenario.PerResource || c.A.Name == "pinned" || c.B.Name == "pinned" {
		varied = append(varied, home)
	}
	if c.Brokers == scenario.PerUser {
		varied = append(varied, user)
	}
	if slices.Contains(varied, edge) {
		varied = append(varied, after)
	}
	if slices.Contains(varied, cores) && !slices.Contains(varied, size) { // every resource takes every task
		keys[size].plain = keys[cores].high
	}
	if slices.Contains(varied, store) { // one task that computes would make storage algorithms refuse the scenario
		keys[store].plain = keys[store].low
	}
	if c.Testbed != nil {
		varied = slices.DeleteFunc(varied, func(k key) bool { return k >= speed })
	}
	slices.Sort(varied)
	return &space{Challenge: c, keys: keys, varied: slices.Compact(varied)}
}

func (s *space) varies(k key) bool { return slices.Contains(s.varied, k) }

// String lists what varies.
func (s *space) String() string {
	var names []string
	for _, k := range s.varied {
		names = append(names, s.keys[k].Name)
	}
	return strings.Join(names, ", ")
}

// row is a task or a resource.
type row struct {
	values  [keyCount]float64
	parents uint64 // of a task: a bit for each earlier one that it comes after
}

// draft is a scenario in the form that a search changes.
type draft struct{ tasks, resources []row }

func (d draft) clone() draft { return draft{slices.Clone(d.tasks), slices.Clone(d.resources)} }

// rows returns those that have a key.
func (d draft) rows(k key) []row {
	if k >= speed {
		return d.resources
	}
	return d.tasks
}

// scenario writes a draft out, without its algorithm. What is plain is left out.
func (s *space) scenario(d draft) *scenario.Scenario {
	out := &scenario.Scenario{Brokers: s.Brokers, Seed: s.Seed}
	widest := math.MaxInt
	if s.Testbed != nil {
		out.Testbed = *s.Testbed
	} else {
		out.Testbed = s.testbed(d)
		for i := range out.Testbed.Resources {
			widest = min(widest, out.Testbed.Resources[i].Cores())
		}
	}
	hasUsers := slices.ContainsFunc(d.tasks, func(t row) bool { return t.values[user] > 0 })
	for i := range d.tasks {
		t := s.task(d, i)
		if n := min(int(d.tasks[i].values[cores]), widest); n > 1 && t.Store == 0 {
			t.Cores = n
		}
		if hasUsers {
			t.User = "U" + strconv.Itoa(int(d.tasks[i].values[user]))
		}
		if s.varies(home) {
			t.Resource = nameOf(&out.Testbed, (int(d.tasks[i].values[home])-1)%len(out.Testbed.Resources))
		}
		out.Application.Tasks.Append(t)
	}
	return out
}

// nameOf returns a name under which tasks know a testbed's resource.
func nameOf(t *scenario.Testbed, i int) string {
	name := t.Resources[i].Name
	if name == "" {
		name = "R" + strconv.Itoa(i)
	}
	if t.Resources[i].Rental.Limit > 1 {
		name += "#1"
	}
	return name
}

func (s *space) task(d draft, i int) scenario.Task {
	v := &d.tasks[i].values
	t := scenario.Task{
		Submit: v[submit], Input: v[input], Output: v[output], Store: v[store],
		Deadline: unlessZero(v[deadline]), Priority: unlessZero(int(v[priority])),
	}
	if t.Store == 0 {
		t.Length, t.Estimate = v[length], unlessZero(v[estimate])
	}
	for parent := range i {
		if d.tasks[i].parents&(1<<parent) != 0 {
			t.After = append(t.After, scenario.Dependency{Task: strconv.Itoa(parent + 1), Bytes: v[edge]})
		}
	}
	return t
}

func unlessZero[T int | float64](v T) scenario.Opt[T] {
	return scenario.Opt[T]{Value: v, Given: v != 0}
}

func (s *space) testbed(d draft) scenario.Testbed {
	t := scenario.Testbed{Network: scenario.NoNetwork, Resources: make([]scenario.Resource, len(d.resources))}
	if slices.ContainsFunc(d.resources, func(r row) bool { return r.values[latency] > 0 }) ||
		slices.ContainsFunc(d.tasks, func(t row) bool {
			return t.values[input]+t.values[output]+t.values[store] > 0 || t.parents != 0 && t.values[edge] > 0
		}) {
		t.Network = scenario.Shared
	}
	priced := s.Metric == "cost" || slices.ContainsFunc(d.resources, func(r row) bool { return r.values[price] != defaultKeys[price].plain })
	for i := range d.resources {
		r, v := &t.Resources[i], &d.resources[i].values
		r.Name, r.Latency, r.Machines = "R"+strconv.Itoa(i), v[latency], []scenario.Machine{{Cores: int(v[size]), Speed: v[speed]}}
		if t.Network != scenario.NoNetwork {
			r.Bandwidth = v[bandwidth]
		}
		if priced {
			r.Price = v[price]
		}
		if s.varies(power) {
			r.Machines[0].BusyPower, r.Machines[0].IdlePower = v[power], v[power]/5
		}
		if s.varies(capacity) {
			r.Capacity = scenario.Some(v[capacity])
		}
		if v[outage] > 0 {
			r.Outages = []scenario.Outage{{From: v[outage], To: scenario.Some(2 * v[outage])}}
		}
		for peer := range d.resources {
			if peer != i && s.Brokers == scenario.PerResource {
				r.Neighbours = append(r.Neighbours, "R"+strconv.Itoa(peer))
			}
		}
	}
	return t
}
