package broker

// promise is when and where a Calendar will start a task.
type promise struct {
	rank     // its key is the start
	task     *Task
	resource *Resource // nil while all that the task fits are down
	seconds  float64
	end      float64
	position int // in its resource's agenda, or -1
}

// agenda is a container/heap of the promises on one resource, the next to start first.
type agenda []*promise

func (a agenda) Len() int           { return len(a) }
func (a agenda) Less(i, j int) bool { return a[i].before(a[j].rank) }

func (a agenda) Swap(i, j int) {
	a[i], a[j] = a[j], a[i]
	a[i].position, a[j].position = i, j
}

func (a *agenda) Push(x any) {
	p := x.(*promise)
	p.position, *a = len(*a), append(*a, p)
}

func (a *agenda) Pop() any {
	p := (*a)[len(*a)-1]
	p.position, *a = -1, (*a)[:len(*a)-1]
	return p
}
