package gantt

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"schedlab/fault"
	"schedlab/result"
	"schedlab/scenario"
	"schedlab/units"
)

// Detail describes a task, a query, a lease or an outage.
type Detail struct {
	Title  string  `json:"title"`
	Task   string  `json:"task,omitempty" doc:"Its id, if it is a task."`
	Facts  []Fact  `json:"facts"`
	Stages []Stage `json:"stages" doc:"What its time went on."`
	Notes  []Note  `json:"notes" doc:"The algorithm's notes, refusals and why it was given up."`
	Bars   []Bar   `json:"bars" doc:"Where it is in the view, inside the window or not."`
}

// Fact is a named piece of text.
type Fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Stage is a stretch of time in one phase.
type Stage struct {
	Name  string  `json:"name"`
	Phase Phase   `json:"phase"`
	From  float64 `json:"from"`
	To    float64 `json:"to"`
}

// Note is something that was said at an instant.
type Note struct {
	Time float64 `json:"time"`
	Text string  `json:"text"`
}

const (
	reach    = 4  // pixels by which the pointer may miss
	maxLines = 20 // of attempts, and of notes, in a detail
)

// At describes what is drawn at or next to a point of a view. It returns nil if nothing is.
func (c *Chart) At(v View, time, lane float64) (*Detail, error) {
	s, err := c.scene(v)
	if err != nil {
		return nil, err
	}
	seconds, lanes := s.secondsPerPixel(), s.lanesPerPixel()
	s.From, s.To, s.Top, s.Bottom = time-reach*seconds, time+reach*seconds, lane-reach*lanes, lane+reach*lanes
	var nearest Bar
	least := math.Inf(1)
	s.walk(func(b *Bar) bool {
		miss := max(0, b.From-time, time-b.To)/seconds + max(0, b.Top-lane, lane-b.Top-b.Height)/lanes
		if miss <= least {
			nearest, least = *b, miss
		}
		return true
	})
	switch {
	case math.IsInf(least, 1):
		return nil, nil
	case nearest.Phase == Query:
		return c.queryDetail(nearest), nil
	case nearest.Phase == Outage:
		return c.outageDetail(nearest), nil
	case nearest.Phase == Booting || nearest.Phase == Leased:
		return c.leaseDetail(nearest), nil
	}
	return s.taskDetail(int(nearest.of)), nil
}

// Find describes the task of a view that has an id, or else the first whose id contains that text.
func (c *Chart) Find(v View, id string) (*Detail, error) {
	s, err := c.scene(v)
	if err != nil {
		return nil, err
	}
	partial, lower := -1, strings.ToLower(id)
	for i := range c.r.Tasks {
		if !s.layout.shows(c, i) {
			continue
		}
		name := c.s.Application.Tasks.Name(i)
		if name == id {
			return s.taskDetail(i), nil
		}
		if partial < 0 && strings.Contains(strings.ToLower(name), lower) {
			partial = i
		}
	}
	if partial < 0 {
		return nil, fault.New(fault.NotFound, "no task in this view has %q in its id", id)
	}
	return s.taskDetail(partial), nil
}

func (d *Detail) fact(name, value string) { d.Facts = append(d.Facts, Fact{name, value}) }

// stage adds a stage, unless it took no time.
func (d *Detail) stage(phase Phase, name string, from, to float64) {
	if to > from || phase == Execution {
		d.Stages = append(d.Stages, Stage{cmp.Or(name, phases[phase].Name), phase, from, to})
	}
}

func (c *Chart) queryDetail(b Bar) *Detail {
	q := c.r.Queries[b.of]
	d := &Detail{Title: "Load query to " + c.resourceName(int(q.Resource)), Bars: []Bar{b}}
	switch c.s.Brokers {
	case scenario.PerUser:
		d.fact("Broker of", c.userName(int(q.Broker)))
	case scenario.PerResource:
		d.fact("Broker of", c.resourceName(int(q.Broker)))
	default:
		d.fact("Broker", "central")
	}
	d.stage(Query, "Request", q.Sent, q.Read)
	d.stage(Query, "Reply", q.Read, q.Back)
	if !q.Answered {
		d.Notes = []Note{{q.Sent, "Never answered."}}
	}
	return d
}

func (c *Chart) outageDetail(b Bar) *Detail {
	o := c.r.Outages[b.of]
	d := &Detail{Title: c.resourceName(int(o.Resource)) + " is down", Bars: []Bar{b}}
	d.stage(Outage, "", o.From, o.To)
	if o.Open {
		d.Notes = []Note{{o.To, "Still down when the run ended."}}
	}
	return d
}

func (c *Chart) leaseDetail(b Bar) *Detail {
	l := c.r.Leases[b.of]
	d := &Detail{Title: "Lease of " + c.resourceName(int(l.Resource)), Bars: []Bar{b}}
	d.fact("Bill", fmt.Sprintf("%.7g", l.Cost))
	d.stage(Booting, "", l.From, min(l.Ready, l.To))
	d.stage(Leased, "", l.Ready, l.To)
	return d
}

func (s *scene) taskDetail(i int) *Detail {
	id := s.s.Application.Tasks.Name(i)
	d := &Detail{Title: "Task " + id, Task: id}
	s.taskFacts(d, i)
	s.taskStages(d, i)
	s.taskNotes(d, i)
	s.From, s.To, s.Top, s.Bottom = math.Inf(-1), math.Inf(1), math.Inf(-1), math.Inf(1)
	s.walkTask(i, func(b *Bar) bool {
		d.Bars = append(d.Bars, *b)
		return len(d.Bars) < maxBars
	})
	return d
}

func (c *Chart) taskFacts(d *Detail, i int) {
	t, tasks := &c.r.Tasks[i], &c.s.Application.Tasks
	d.fact("User", c.userName(c.s.Owner(i)))
	if c.r.Status[i] == result.Done {
		d.fact("Resource", c.resourceName(int(t.Resource)))
		if share := c.stintOf(i).share; share < 0.9995 {
			d.fact("Mean share of a core", fmt.Sprintf("%.3g%%", 100*share))
		}
	} else {
		d.fact("Status", c.r.Status[i].String())
	}
	if width := tasks.Width(i); width > 1 {
		d.fact("Cores", strconv.Itoa(width))
	}
	if length := tasks.Length.At(i); length > 0 {
		d.fact("Length", fmt.Sprintf("%.10g MI", length))
	}
	if priority := c.s.Priority(i); priority != 0 {
		d.fact("Priority", strconv.Itoa(priority))
	}
	if kind := tasks.Kind.At(i); kind != "" {
		d.fact("Kind", kind)
	}
	if t.Cost > 0 {
		d.fact("Cost", fmt.Sprintf("%.7g", t.Cost))
	}
}

// endings words how an attempt ended.
var endings = map[result.Cause]string{
	result.ResourceDown: ", which went down", result.Cancelled: ", cancelled", result.Suspended: ", suspended", result.Capped: ", at its cap on cost",
}

func (c *Chart) taskStages(d *Detail, i int) {
	t := &c.r.Tasks[i]
	since := t.Submit
	for _, a := range c.r.Attempts {
		if int(a.Task) == i {
			st := c.attemptStint(&a)
			d.stint(st, since, fmt.Sprintf("On %s%s", c.resourceName(int(a.Resource)), endings[a.Cause]))
			since = st.Back
		}
	}
	if n := len(d.Stages); n > maxLines {
		d.Stages = append(d.Stages[:maxLines], Stage{"Further attempts", CutShort, d.Stages[maxLines].From, d.Stages[n-1].To})
	}
	switch {
	case c.r.Status[i] != result.Done:
		d.stage(Waiting, "", since, t.Back)
	case t.Place != result.Pieces:
		d.stint(c.stintOf(i), since, "")
	}
}

// stint adds the stages from when a task was with its broker to the end of a stint.
func (d *Detail) stint(st stint, since float64, name string) {
	d.stage(Waiting, "", since, sent(st.Task))
	d.stage(Input, "", max(since, sent(st.Task)), st.Arrive)
	d.stage(Queueing, "", max(since, st.Arrive), st.Start)
	d.stage(Loading, "", st.Start, st.loaded)
	d.stage(st.run, name, st.loaded, st.End)
	d.stage(Output, "", st.End, st.Back)
}

func (c *Chart) taskNotes(d *Detail, i int) {
	for _, n := range c.r.Notes {
		if int(n.Task) == i {
			d.Notes = append(d.Notes, Note{n.Time, n.Text})
		}
	}
	if n := len(d.Notes); n > maxLines {
		d.Notes = append([]Note{{d.Notes[0].Time, fmt.Sprintf("(%s left out)", units.Plural(n-maxLines, "earlier note"))}}, d.Notes[n-maxLines:]...)
	}
	if due := c.due(i); c.isLate(i) {
		d.Notes = append(d.Notes, Note{due, fmt.Sprintf("Its deadline, missed by %.4g s.", c.r.Tasks[i].Back-due)})
	} else if !math.IsInf(due, 1) {
		d.Notes = append(d.Notes, Note{due, "Its deadline."})
	}
	refusals, last := 0, 0.0
	for _, r := range c.r.Refusals {
		if int(r.Task) == i {
			refusals, last = refusals+1, r.Time
		}
	}
	if refusals > 0 {
		d.Notes = append(d.Notes, Note{last, fmt.Sprintf("Turned away %s, to be sent again.", units.Plural(refusals, "time"))})
	}
	for _, n := range c.r.Reasons {
		if int(n.Task) == i {
			d.Notes = append(d.Notes, Note{n.Time, phases[endOf(c.r.Status[i])].Name + ": " + n.Text})
		}
	}
}
