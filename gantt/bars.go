package gantt

import "schedlab/result"

// Bar is a rectangle of time and lanes.
type Bar struct {
	From   float64 `json:"from"`
	To     float64 `json:"to"`
	Top    float64 `json:"top"`
	Height float64 `json:"height"`
	Share  float64 `json:"share" doc:"Below 1 on a time-shared resource: the mean share of a core that the task got."`
	Label  string  `json:"label,omitempty"`
	Phase  Phase   `json:"phase" doc:"A position in the picture's styles: its shape and thickness."`
	Paint  uint8   `json:"paint" doc:"A position in the picture's styles: its colour."`

	of int32 // the position of its query, lease or outage, or else of its task
}

// walk visits the bars that touch a scene's window, in the order of drawing,
// until visit returns false.
type walk struct {
	*scene
	visit func(*Bar) bool
	done  bool
	bar   Bar // reused, so that a million bars cost no allocation
	spans []result.Span

	unused float64 // the share of a core that the next bar did not get
}

func (s *scene) walk(visit func(*Bar) bool) {
	w := walk{scene: s, visit: visit}
	w.backdrop()
	for i, q := range s.r.Queries {
		if top := s.layout.queries[i]; top != hidden {
			w.bar = Bar{Top: top, Height: queryLane, of: int32(i)}
			w.emit(Query, q.Sent, q.Back)
		}
	}
	for i := 0; i < len(s.r.Tasks) && !w.done; i++ {
		w.task(i)
	}
	for i := range s.r.Attempts {
		w.attempt(i)
	}
}

// walkTask visits the bars of one task and of its attempts.
func (s *scene) walkTask(task int, visit func(*Bar) bool) {
	w := walk{scene: s, visit: visit}
	w.task(task)
	for i, a := range s.r.Attempts {
		if int(a.Task) == task {
			w.attempt(i)
		}
	}
}

// emit visits w.bar, in a phase, if it can be seen.
func (w *walk) emit(phase Phase, from, to float64) {
	b := &w.bar
	if w.done || to < w.From || from > w.To || b.Top >= w.Bottom || b.Top+b.Height <= w.Top {
		return
	}
	b.From, b.To, b.Phase, b.Paint, b.Share = from, to, phase, uint8(phase), 1-w.unused
	if w.scheme.class != nil && phase >= Waiting && phase <= Output {
		b.Paint = uint8(len(phases) + w.scheme.class(int(b.of)))
	}
	w.done = !w.visit(b)
}

// emitLasting is emit for a phase that is left out when it takes no time.
func (w *walk) emitLasting(phase Phase, from, to float64) {
	if to > from {
		w.emit(phase, from, to)
	}
}

// backdrop emits what happened to whole resources.
func (w *walk) backdrop() {
	if w.Rows == ByUser {
		return
	}
	cover := func(resource int32, of int) {
		band := &w.layout.bands[resource]
		w.bar = Bar{Top: band.Top, Height: band.Height, of: int32(of)}
	}
	for i, l := range w.r.Leases {
		cover(l.Resource, i)
		w.emit(Leased, min(l.Ready, l.To), l.To)
		w.emitLasting(Booting, l.From, min(l.Ready, l.To))
	}
	for i, o := range w.r.Outages {
		if cover(o.Resource, i); w.bar.Height > 0 {
			w.emit(Outage, o.From, o.To)
		}
	}
}

func (w *walk) task(i int) {
	t, top := &w.r.Tasks[i], w.layout.tasks[i]
	if top == hidden || t.Back < w.From || t.Submit > w.To {
		return
	}
	w.bar = Bar{Top: top, Height: 1, of: int32(i)}
	if t.Place == result.Pieces { // It shows between its attempts, which are drawn over it.
		w.emitLasting(Waiting, t.Submit, t.End)
		return
	}
	if w.Rows == ByUser {
		w.emitLasting(Waiting, t.Submit, sent(t))
	}
	if w.r.Status[i] == result.Done {
		w.stages(new(w.stintOf(i)))
		return
	}
	if w.Rows != ByUser {
		w.bar.Height = w.layout.bands[len(w.layout.bands)-1].Height
	}
	w.emit(endOf(w.r.Status[i]), t.Back, t.Back)
}

func (w *walk) attempt(i int) {
	if top, a := w.layout.attempts[i], &w.r.Attempts[i]; top != hidden {
		w.bar = Bar{Top: top, Height: 1, of: a.Task}
		w.stages(new(w.attemptStint(a)))
	}
}

// stages emits what happened from an assignment on.
func (w *walk) stages(st *stint) {
	switch {
	case w.layout.onCores(st.Task):
		top := w.bar.Top
		w.spans = w.r.Spans(w.spans[:0], st.Place, w.s.Application.Tasks.Width(st.task))
		for _, span := range w.spans {
			w.bar.Top, w.bar.Height = top+float64(span.First), float64(span.Count)
			w.held(st)
			w.late(st, st.Start, st.End)
		}
	case w.layout.executionOnly(w.Chart, st.task):
		w.held(st)
		w.late(st, st.Start, st.End)
	default:
		w.emitLasting(Input, sent(st.Task), st.Arrive)
		w.emitLasting(Queueing, st.Arrive, st.Start)
		w.emitLasting(Output, st.End, st.Back)
		w.held(st)
		w.late(st, sent(st.Task), st.Back)
	}
}

// held emits the time for which a stint held its cores.
func (w *walk) held(st *stint) {
	w.emitLasting(Loading, st.Start, st.loaded)
	w.unused = 1 - st.share
	w.emit(st.run, st.loaded, st.End)
	w.unused = 0
}

// late underlines the part of a stretch that is past the deadline of a late task.
func (w *walk) late(st *stint, from, to float64) {
	if w.isLate(st.task) {
		w.emitLasting(Late, max(from, w.due(st.task)), to)
	}
}
