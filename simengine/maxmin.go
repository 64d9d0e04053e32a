package simengine

// reshare sets the levels of the links that changes can have affected, and the
// times of their next ends. Slack links keep a change from spreading: one
// user who floods many resources is a group of one.
func (f *flows) reshare(now float64) {
	s := &f.solver
	for len(f.dirty) > 0 {
		if f.reshareAlone(f.dirty[len(f.dirty)-1], now) {
			f.dirty = f.dirty[:len(f.dirty)-1]
			continue
		}
		f.fill(now)
		for _, l := range s.group {
			if len(l.owned.heap) > 0 && l.level > l.ceiling {
				f.raiseCeiling(l, now)
			}
		}
		settled := len(f.dirty) == 0
		for _, l := range s.group {
			if len(l.owned.heap) > 0 {
				f.ends.set(l.index, l.nextEnd(now))
				continue
			}
			if f.ends.set(l.index, never); settled {
				f.slacken(l)
			}
		}
	}
}

func (l *link) nextEnd(now float64) float64 { return now + later(0, l.owned.next()-l.clock)/l.level }

// reshareAlone deals with a dirty link whose level affects no other, which is
// the usual case, and reports whether it was one.
func (f *flows) reshareAlone(l *link, now float64) bool {
	end := never
	if l.tight {
		level := l.capacity / float64(l.flows)
		if len(l.coupled) > 0 || level > l.ceiling {
			return false
		}
		l.advance(now)
		l.level = level
		end = l.nextEnd(now)
	}
	l.dirty = false
	f.ends.set(l.index, end)
	return true
}

// raiseCeiling makes tight those slack neighbours that a link's level may fill.
func (f *flows) raiseCeiling(l *link, now float64) {
	l.ceiling = never
	for _, r := range l.routes {
		other := r.other(l)
		if other.tight {
			continue
		}
		other.allowance = max(other.allowance, other.fairShare())
		if l.level > other.allowance {
			f.tighten(other, now)
		} else {
			l.ceiling = earlier(l.ceiling, other.allowance)
		}
	}
}

// tighten brings a slack link into the sharing. Its neighbours are all tight.
func (f *flows) tighten(l *link, now float64) {
	l.tight, l.ceiling, l.level = true, never, never
	l.advance(now)
	for _, r := range l.routes {
		r.couple()
	}
	f.touch(l)
}

// slacken leaves out a link that owns no route, if it is far from full.
func (f *flows) slacken(l *link) {
	for _, r := range l.routes {
		if 2*r.owner.level > l.fairShare() {
			return
		}
	}
	for _, r := range l.routes {
		f.uncouple(r)
	}
	l.tight = false
	f.allow(l)
}
