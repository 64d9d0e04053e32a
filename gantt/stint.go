package gantt

import "schedlab/result"

// stint is one stay of a task on a resource: its only one, or an attempt.
type stint struct {
	*result.Task
	task   int
	run    Phase   // Execution, or CutShort if its work was not all kept
	loaded float64 // when it had its data sets, or had resumed, and began to compute
	share  float64 // of a core, on average; below 1 only on a time-shared resource
}

// stintOf describes a done task that was not resumed.
func (c *Chart) stintOf(task int) stint {
	t := &c.r.Tasks[task]
	st := stint{t, task, Execution, t.Start, 1}
	loading := c.r.LoadingOf(task)
	if t.Place == result.NoCores && t.End > t.Start {
		alone, listed := c.s.Runtime(task, int(t.Resource))
		if !listed {
			alone = c.s.Application.Tasks.Length.At(task) / c.meanSpeeds[t.Resource]
		}
		st.progress(alone+loading, loading)
	} else if loading > 0 {
		st.loaded = min(t.Start+loading, t.End)
	}
	return st
}

func (c *Chart) attemptStint(a *result.Attempt) stint {
	whole := &c.r.Tasks[a.Task]
	t := &result.Task{
		Submit: whole.Submit, Assigned: a.Assigned, Arrive: a.Arrive, Start: a.Start, End: a.End, Back: a.End,
		Resource: a.Resource, Place: a.Place,
	}
	st := stint{t, int(a.Task), CutShort, a.Start, 1}
	if a.Cause == result.Completed && c.r.Status[a.Task] == result.Done {
		t.Back = whole.Back
	}
	if a.Cause == result.Completed || a.Cause == result.Suspended {
		st.run = Execution
		st.progress(a.Progress, a.Setup)
	}
	return st
}

// progress notes the seconds that a stint's work would take alone, and how many of them were setting up.
func (st *stint) progress(worked, setup float64) {
	if held := st.End - st.Start; held > 0 && worked > 0 {
		st.share, st.loaded = min(1, worked/held), min(st.Start+held*(setup/worked), st.End)
	}
}

// sent is when a task was both released and assigned.
func sent(t *result.Task) float64 { return min(max(t.Submit, t.Assigned), t.Arrive) }

// due is when a task should be back: infinity if it has no deadline.
func (c *Chart) due(task int) float64 { return c.s.Due(task, c.r.Tasks[task].Submit) }

func (c *Chart) isLate(task int) bool { return c.s.HasTerms() && result.Tardiness(c.s, c.r, task) > 0 }
