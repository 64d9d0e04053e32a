package challenge

import "sync"

// Progress is how far a search has come.
type Progress struct {
	Stage   string `json:"stage" doc:"What it is doing, in words."`
	Done    int    `json:"done" doc:"Trials in this stage."`
	Planned int    `json:"planned" doc:"For this stage; 0 if that is not known."`
	Best    string `json:"best,omitempty" doc:"What it has found so far, in words."`
}

// meter keeps the Progress of a search, whose climbs go on side by side.
type meter struct {
	lock  sync.Mutex
	watch func(Progress)
	shown Progress
	gap   float64 // of what shown.Best words
}

func (m *meter) begin(stage string, planned int) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.shown.Stage, m.shown.Done, m.shown.Planned = stage, 0, planned
}

// count counts one trial.
func (m *meter) count() {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.shown.Done++; m.watch != nil {
		m.watch(m.shown)
	}
}

// offer shows a finding, unless one with a greater gap is shown.
func (m *meter) offer(headline string, gap float64) {
	m.lock.Lock()
	defer m.lock.Unlock()
	if gap >= m.gap {
		m.shown.Best, m.gap = headline, gap
	}
}
