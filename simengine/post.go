package simengine

import (
	"slices"

	"schedlab/broker"
	"schedlab/result"
)

// The sizes, in bytes, of what brokers send.
const (
	queryBytes   = 12
	replyBytes   = 44
	headerBytes  = 32 // of a message or a forwarded task
	bytesInValue = 8
)

// post is the brokers' replies and messages that are under way.
type post struct {
	replies pool[reply]
	letters pool[letter]
	lastHop map[int32]int32 // by task: 1 + its latest position in Result.Hops
	prevHop []int32         // by hop: likewise, the task's hop before it
}

type reply struct {
	query   int32
	reading reading
}

type letter struct {
	to      *resource
	message broker.Message
}

// Query implements broker.Actions.
func (a *agent) Query(view *broker.Resource) {
	e, r := a.e, a.resource("Query", view)
	if a.level == localLevel {
		a.illegal("Query: a resource's own algorithm sees that resource, and no other")
	}
	e.spend()
	e.openBooks()
	e.out.Queries = append(e.out.Queries, result.Query{Sent: e.now, Back: e.now, Broker: a.index, Resource: r.index})
	e.send(a.node, e.net.node(r.index), queryBytes, loadQuery.of(int32(len(e.out.Queries)-1)))
}

func (e *engine) answer(query int32) {
	q := &e.out.Queries[query]
	a, r := &e.agents[q.Broker], &e.resources[q.Resource]
	if r.down && r.spec.Silent {
		return
	}
	q.Read = e.now
	slot := e.post.replies.take()
	*e.post.replies.at(slot) = reply{query, a.read(r)}
	e.send(e.net.node(r.index), a.node, replyBytes, loadReply.of(slot))
}

func (e *engine) receiveReply(slot int32) {
	got := *e.post.replies.at(slot)
	e.post.replies.give(slot)
	q := &e.out.Queries[got.query]
	q.Back, q.Answered = e.now, true
	a := &e.agents[q.Broker]
	if l := a.ledger(&e.resources[q.Resource]); got.reading.load.At >= l.reply.load.At {
		if l.reply.foreign.cores > 0 || got.reading.foreign.cores > 0 { // the forecast knows its own tasks already
			l.forecast.changes++
		}
		l.reply = got.reading
	}
	a.replies = append(a.replies, &e.views.resources[q.Resource])
	e.wake(a)
}

// mail sends bytes from one peer to another, and counts them.
func (a *agent) mail(to *resource, bytes float64, p parcel) {
	e := a.e
	if e.out.Traffic == nil {
		e.out.Traffic = make([]result.Traffic, len(e.resources))
	}
	e.spend()
	e.out.Traffic[a.index].Messages++
	e.out.Traffic[a.index].Bytes += bytes
	e.send(a.node, e.net.node(to.index), bytes, p)
}

func (a *agent) peer(verb string, view *broker.Resource) *resource {
	if !a.isPeer() {
		a.illegal("%s: only per-resource brokers have peers; set brokers to per-resource", verb)
	}
	return a.resource(verb, view)
}

// Send implements broker.Actions.
func (a *agent) Send(view *broker.Resource, m broker.Message) {
	e, to := a.e, a.peer("Send", view)
	m.From, m.Values = &e.views.resources[a.index], slices.Clone(m.Values)
	slot := e.post.letters.take()
	*e.post.letters.at(slot) = letter{to, m}
	a.mail(to, float64(headerBytes+len(m.Kind)+len(m.Text)+bytesInValue*len(m.Values)), peerMessage.of(slot))
}

func (e *engine) receiveLetter(slot int32) {
	l := e.post.letters.at(slot)
	e.post.letters.give(slot)
	e.records.spent--
	if a := &e.agents[l.to.index]; !l.to.down {
		a.messages = append(a.messages, l.message)
		e.wake(a)
	}
}

// Forward implements broker.Actions.
func (a *agent) Forward(t *broker.Task, view *broker.Resource) {
	e, to := a.e, a.peer("Forward", view)
	i, hop := a.claim("Forward", t, false), int32(len(e.out.Hops))
	a.decide(result.Forward, i, to.index, hop, 0)
	e.tasks[i].phase = away
	e.out.Hops = append(e.out.Hops, result.Hop{Sent: e.now, Task: i, From: a.index, To: to.index})
	if e.post.lastHop == nil {
		e.post.lastHop = map[int32]int32{}
	}
	e.post.prevHop = append(e.post.prevHop, e.post.lastHop[i])
	e.post.lastHop[i] = hop + 1
	a.mail(to, headerBytes, forwardedTask.of(hop))
}

func (e *engine) receiveTask(position int32) {
	hop := &e.out.Hops[position]
	hop.Arrived = e.now
	if t := &e.tasks[hop.Task]; e.resources[hop.To].down {
		t.flags |= isReturned
		hop.Bounced = true
	} else {
		t.agent = hop.To
	}
	e.offer(hop.Task)
}

// Path implements broker.Facts.
func (a *agent) Path(t *broker.Task) []*broker.Resource {
	e := a.e
	var path []*broker.Resource
	for hop := e.post.lastHop[a.task("Path", t)]; hop > 0; hop = e.post.prevHop[hop-1] {
		path = append(path, &e.views.resources[e.out.Hops[hop-1].From])
	}
	slices.Reverse(path)
	return path
}
