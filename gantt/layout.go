package gantt

import (
	"schedlab/result"
	"schedlab/scenario"
	"schedlab/units"
)

// Band is the lanes of one resource or user. Lanes count down from 0, and a
// task's lane, like a core, is 1 high.
type Band struct {
	Name   string  `json:"name"`
	Note   string  `json:"note"`
	Top    float64 `json:"top"`
	Height float64 `json:"height"`
	Cores  int     `json:"cores" doc:"How many of its first lanes are cores."`
}

const (
	queryLane = 0.4 // the height of a query's lane
	hidden    = -1  // the lane of what is not shown
)

// layout gives each task, attempt and query its lane.
type layout struct {
	rows Rows
	user int // the only one shown, or -1

	bands  []Band
	height float64

	// The top of each one's lane, or hidden. For a task or an attempt that is
	// drawn on its cores, it is the top of the band.
	tasks, attempts, queries []float64
}

// content is what a band has to hold.
type content struct {
	queries, tasks   []stay
	onCores          []*float64
	leased, wentDown bool
}

func (c *content) isUsed() bool { return c.leased || len(c.queries) > 0 || len(c.tasks) > 0 }

func newLayout(c *Chart, rows Rows, user int) *layout {
	l := &layout{
		rows: rows, user: user,
		tasks: allHidden(len(c.r.Tasks)), attempts: allHidden(len(c.r.Attempts)), queries: allHidden(len(c.r.Queries)),
	}
	if rows == ByUser {
		l.placeByUser(c)
	} else {
		l.placeByResource(c)
		l.placeGivenUp(c)
	}
	l.height = max(l.height, 1)
	return l
}

func allHidden(n int) []float64 {
	lanes := make([]float64, n)
	for i := range lanes {
		lanes[i] = hidden
	}
	return lanes
}

func (l *layout) shows(c *Chart, task int) bool { return l.user < 0 || c.s.Owner(task) == l.user }

// showsQuery reports whether a query was sent for the users shown.
func (l *layout) showsQuery(c *Chart, q result.Query) bool {
	return l.user < 0 || c.s.Brokers != scenario.PerUser || int(q.Broker) == l.user
}

// add puts a band below the others: its cores, then its queries, then its tasks.
func (l *layout) add(b Band, in content) {
	b.Top = l.height
	for _, lane := range in.onCores {
		*lane = b.Top
	}
	b.Height = float64(b.Cores)
	b.Height += pack(in.queries, b.Top+b.Height, queryLane)
	b.Height += pack(in.tasks, b.Top+b.Height, 1)
	b.Height = max(b.Height, 1)
	l.bands = append(l.bands, b)
	l.height += b.Height
}

func (l *layout) placeByUser(c *Chart) {
	users := make([]content, len(c.s.Application.Users))
	var brokers content
	for i, q := range c.r.Queries {
		if !l.showsQuery(c, q) {
			continue
		}
		in := &brokers
		if c.s.Brokers == scenario.PerUser {
			in = &users[q.Broker]
		}
		in.queries = append(in.queries, stay{q.Sent, q.Back, &l.queries[i]})
	}
	for i := range c.r.Tasks {
		if in := &users[c.s.Owner(i)]; l.shows(c, i) {
			in.tasks = append(in.tasks, stay{c.r.Tasks[i].Submit, c.r.Tasks[i].Back, &l.tasks[i]})
		}
	}
	if len(brokers.queries) > 0 {
		l.add(Band{Name: "Queries"}, brokers)
	}
	for u, in := range users {
		if l.user < 0 || u == l.user {
			l.add(Band{Name: c.userName(u), Note: units.Plural(len(in.tasks), "task")}, in)
		}
	}
	for i, a := range c.r.Attempts {
		l.attempts[i] = l.tasks[a.Task]
	}
}

func (l *layout) placeByResource(c *Chart) {
	resources := make([]content, len(c.s.Testbed.Resources))
	place := func(task int, t *result.Task, lane *float64) {
		in := &resources[t.Resource]
		switch {
		case !l.shows(c, task):
		case l.onCores(t):
			in.onCores = append(in.onCores, lane)
		case l.executionOnly(c, task):
			in.tasks = append(in.tasks, stay{t.Start, t.End, lane})
		default:
			in.tasks = append(in.tasks, stay{sent(t), t.Back, lane})
		}
	}
	for i := range c.r.Tasks {
		if c.r.Status[i] == result.Done && c.r.Tasks[i].Place != result.Pieces {
			place(i, &c.r.Tasks[i], &l.tasks[i])
		}
	}
	for i, a := range c.r.Attempts {
		place(int(a.Task), c.attemptStint(&a).Task, &l.attempts[i])
	}
	for i, q := range c.r.Queries {
		if in := &resources[q.Resource]; l.rows == ByResource && l.showsQuery(c, q) {
			in.queries = append(in.queries, stay{q.Sent, q.Back, &l.queries[i]})
		}
	}
	for _, lease := range c.r.Leases {
		resources[lease.Resource].leased = true
	}
	for _, outage := range c.r.Outages {
		resources[outage.Resource].wentDown = true
	}
	for i, in := range resources {
		if r := &c.s.Testbed.Resources[i]; in.isUsed() || !r.Rented() && (r.Cores() > 0 || in.wentDown) {
			l.add(l.resourceBand(r), in)
		} else { // An instance that was never rented, or a storage node that was never asked, takes no room.
			l.bands = append(l.bands, Band{Top: l.height})
		}
	}
}

// onCores reports whether a task or an attempt is drawn on the cores that it held.
func (l *layout) onCores(t *result.Task) bool { return l.rows == ByCore && t.Place != result.NoCores }

// executionOnly reports whether a task's other phases are left out. One that
// stores has no execution, so its transfer is always drawn.
func (l *layout) executionOnly(c *Chart, task int) bool {
	return l.rows == ByCore && c.s.Application.Tasks.Width(task) > 0
}

func (l *layout) resourceBand(r *scenario.Resource) Band {
	b := Band{Name: r.Name, Note: units.Plural(r.Cores(), "core")}
	switch {
	case r.Cores() == 0:
		b.Note = "storage"
	case r.TimeShared():
		b.Note += ", time-shared"
	case l.rows == ByCore:
		b.Cores = r.Cores()
	}
	return b
}

// placeGivenUp adds a band for rejected tasks and one for failed tasks, since
// they have no resource. Each is one lane, high enough to be seen among many.
func (l *layout) placeGivenUp(c *Chart) {
	height := max(1, l.height/25)
	for _, status := range []result.Status{result.Rejected, result.Failed} {
		n := 0
		for i, s := range c.r.Status {
			if s == status && l.shows(c, i) {
				l.tasks[i] = l.height
				n++
			}
		}
		if n > 0 {
			l.bands = append(l.bands, Band{Name: phases[endOf(status)].Name, Note: units.Plural(n, "task"), Top: l.height, Height: height})
			l.height += height
		}
	}
}
