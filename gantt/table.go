package gantt

import (
	"cmp"
	"math"
	"strings"

	"schedlab/fault"
	"schedlab/result"
)

// Selection picks a page of the task table.
type Selection struct {
	Search   string `query:"search" doc:"Text that the id must contain, in any letter case."`
	Status   string `query:"status" enum:"done,late,rejected,failed" doc:"A late task is also done."`
	User     string `query:"user"`
	Resource string `query:"resource"`
	Sort     string `query:"sort" doc:"A key of a row, after a minus sign for descending order. Ties keep the order of the task list."`
	Offset   int    `query:"offset" minimum:"0"`
	Limit    int    `query:"limit" minimum:"0" maximum:"1000" doc:"25 by default."`
}

// PageSize is the number of rows on a page unless a Selection says otherwise.
const PageSize = 25

// Page is some rows of the task table.
type Page struct {
	Total int   `json:"total" doc:"How many tasks match."`
	Rows  []Row `json:"rows"`
}

// Row is a task's outcome. One that is not done has no resource, and its times
// from Arrive on are when it was given up.
type Row struct {
	ID       string  `json:"id"`
	User     string  `json:"user"`
	Resource string  `json:"resource"`
	Status   string  `json:"status"`
	Reason   string  `json:"reason,omitempty"`
	Cores    int     `json:"cores"`
	Submit   float64 `json:"submit"`
	Arrive   float64 `json:"arrive"`
	Start    float64 `json:"start"`
	End      float64 `json:"end"`
	Back     float64 `json:"back"`
	Wait     float64 `json:"wait"`
	Cost     float64 `json:"cost"`

	Deadline *float64 `json:"deadline,omitempty" doc:"The instant by which it should be back, if there is one."`
	Late     bool     `json:"late,omitempty"`
}

// Tasks returns a page of the task table, in time linear in the number of tasks.
func (c *Chart) Tasks(sel Selection) (*Page, error) {
	matches, err := c.filter(sel)
	if err != nil {
		return nil, err
	}
	key, err := c.sortKey(sel.Sort)
	if err != nil {
		return nil, err
	}
	entries := make([]entry, 0, len(c.r.Tasks))
	for i := range c.r.Tasks {
		if matches(i) {
			entries = append(entries, entry{key(i), int32(i)})
		}
	}
	from := min(max(sel.Offset, 0), len(entries))
	to := min(from+cmp.Or(max(sel.Limit, 0), PageSize), len(entries))
	sortRange(entries, from, to)
	return &Page{Total: len(entries), Rows: c.rows(entries[from:to])}, nil
}

func (c *Chart) filter(sel Selection) (func(task int) bool, error) {
	user, err := position("user", sel.User, len(c.s.Application.Users), c.userName)
	if err != nil {
		return nil, err
	}
	resource, err := position("resource", sel.Resource, len(c.s.Testbed.Resources), c.resourceName)
	if err != nil {
		return nil, err
	}
	search := strings.ToLower(strings.TrimSpace(sel.Search))
	return func(i int) bool {
		return (sel.Status == "" || c.r.Status[i].String() == sel.Status || sel.Status == "late" && c.isLate(i)) &&
			(user < 0 || c.s.Owner(i) == user) &&
			(resource < 0 || int(c.r.Tasks[i].Resource) == resource) &&
			(search == "" || strings.Contains(strings.ToLower(c.s.Application.Tasks.Name(i)), search))
	}, nil
}

// sortKey returns the number by which each task is ordered. Tasks that lack the
// value come last in either direction.
func (c *Chart) sortKey(sort string) (func(task int) float64, error) {
	name, descending := strings.CutPrefix(sort, "-")
	tasks := c.r.Tasks
	ofAll := map[string]func(int) float64{
		"":         func(i int) float64 { return float64(i) },
		"id":       func(i int) float64 { return float64(c.taskRanks()[i]) },
		"user":     func(i int) float64 { return float64(c.userRanks()[c.s.Owner(i)]) },
		"status":   func(i int) float64 { return float64(c.r.Status[i]) },
		"cores":    func(i int) float64 { return float64(c.s.Application.Tasks.Width(i)) },
		"submit":   func(i int) float64 { return tasks[i].Submit },
		"deadline": c.due,
		"cost":     func(i int) float64 { return tasks[i].Cost },
	}
	ofDone := map[string]func(int) float64{
		"resource": func(i int) float64 { return float64(c.resourceRanks()[tasks[i].Resource]) },
		"arrive":   func(i int) float64 { return tasks[i].Arrive },
		"start":    func(i int) float64 { return tasks[i].Start },
		"end":      func(i int) float64 { return tasks[i].End },
		"back":     func(i int) float64 { return tasks[i].Back },
		"wait":     func(i int) float64 { return tasks[i].Wait() },
	}
	value, doneOnly := ofDone[name]
	if !doneOnly {
		value = ofAll[name]
	}
	if value == nil {
		return nil, fault.At(fault.Place{Key: "sort"}, "the task table has no column %q", name)
	}
	return func(i int) float64 {
		if doneOnly && c.r.Status[i] != result.Done {
			return math.Inf(1)
		}
		key := value(i)
		if descending && !math.IsInf(key, 1) {
			return -key
		}
		return key
	}, nil
}

func (c *Chart) rows(entries []entry) []Row {
	rows := make([]Row, len(entries))
	givenUp := map[int32]*Row{}
	for n, e := range entries {
		i, t := int(e.task), &c.r.Tasks[e.task]
		rows[n] = Row{
			ID: c.s.Application.Tasks.Name(i), User: c.userName(c.s.Owner(i)), Status: c.r.Status[i].String(),
			Cores: c.s.Application.Tasks.Width(i), Wait: t.Wait(), Cost: t.Cost,
			Submit: t.Submit, Arrive: t.Arrive, Start: t.Start, End: t.End, Back: t.Back, Late: c.isLate(i),
		}
		if due := c.due(i); !math.IsInf(due, 1) {
			rows[n].Deadline = &due
		}
		if c.r.Status[i] == result.Done {
			rows[n].Resource = c.resourceName(int(t.Resource))
		} else {
			givenUp[e.task] = &rows[n]
		}
	}
	for _, reason := range c.r.Reasons {
		if row := givenUp[reason.Task]; row != nil {
			row.Reason = reason.Text
		}
	}
	return rows
}
