package sim

import (
	"math"
	"slices"

	"github.com/planfront/planfront/core/internal/catalog/routing"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

type stage struct {
	*grid.Pipeline
	index int
	tasks []*task
	// opens holds when the rows of each phase may start to flow: never, until its producers have finished.
	opens []float64
}

// steps is the number that each task of the stage takes.
func (st *stage) steps() int { return len(st.Phases) * grid.Rounds }

// finished reports whether each of the stage's tasks has at some time taken all its steps.
func (st *stage) finished() bool {
	return !slices.ContainsFunc(st.tasks, func(t *task) bool { return !t.finished })
}

type task struct {
	// Worker is the layout's, and follows each takeover.
	*grid.Worker
	stage *stage
	index int
	// in holds the channels of each phase.
	in       [][]*channel
	out      []*channel
	current  *attempt
	finished bool
	// wanted is set while the query cannot finish without more of the task's output.
	wanted bool
	// saved is the checkpoint that the standby holds, and saving the one on its way there.
	saved, saving *checkpoint
	checkpointDue float64
}

type channel struct {
	from, to *task
	edge     *grid.Edge
	phase    int
	// inbox and outbox index those of the two tasks' attempts.
	inbox, outbox int
	// bytes is the size of a batch.
	bytes float64
	// acknowledged counts the batches that the consumer's checkpoint covers.
	acknowledged int
	// path leads between ends, which change with a takeover.
	path routing.Path
	ends [2]grid.Node
}

// received counts the batches that the consumer has.
func (c *channel) received() int { return c.to.current.inboxes[c.phase][c.inbox].next }

type attempt struct {
	task  *task
	node  grid.Node
	epoch int
	progress
	inboxes [][]inbox
	// arrived counts the batches that are there for each step.
	arrived []int
	// busy is set while the attempt waits for its processor, or to be started.
	busy bool
	// round holds the batches that are being made ready to send.
	round []batch
	// cleared holds when the links will have carried the last two rounds that were sent.
	cleared [2]float64
	created float64
	// ended is set when the client has called the attempt off. A suspected one never hears of that.
	ended bool
	spans []Span
}

// progress is all that a checkpoint must hold.
type progress struct {
	// step gives the phase, the offset in each channel and the number of the next output batch.
	step     int
	table    table
	outboxes []outbox
}

type inbox struct {
	// next is the number of the batch that is due.
	next    int
	batches [][]Row
}

type outbox struct {
	// dropped counts the batches that were let go, and sent those that need no sending.
	dropped, sent int
	batches       [][]Row
}

func (s *simulation) createTasks() {
	for index, workers := range s.layout.Allocation {
		st := &stage{Pipeline: &s.layout.Job[index], index: index}
		for i := range workers {
			t := &task{Worker: &workers[i], stage: st, index: i, in: make([][]*channel, len(st.Phases))}
			if s.Recovery != TakeOver {
				t.Standby = grid.NoNode
			}
			s.connect(t)
			st.tasks = append(st.tasks, t)
		}
		s.stages = append(s.stages, st)
	}
	for t := range s.tasks {
		s.begin(t, t.Node, nil)
		if t.Standby != grid.NoNode {
			s.watch(t.Standby)
		}
	}
}

func (s *simulation) connect(t *task) {
	for phase, edge := range t.stage.Edges() {
		for _, from := range s.stages[edge.From].tasks {
			c := &channel{
				from: from, to: t, edge: edge, phase: phase, inbox: len(t.in[phase]), outbox: len(from.out),
				bytes: edge.Bytes * from.Share * t.stage.Phases[phase].Part(t.Share) / grid.Rounds, ends: [2]grid.Node{grid.NoNode},
			}
			t.in[phase], from.out = append(t.in[phase], c), append(from.out, c)
		}
	}
}

// tasks yields consumers before their producers.
func (s *simulation) tasks(yield func(*task) bool) {
	for _, st := range slices.Backward(s.stages) {
		for _, t := range st.tasks {
			if !yield(t) {
				return
			}
		}
	}
}

func (s *simulation) client() *task { return s.stages[len(s.stages)-1].tasks[0] }

// begin gives a task a new attempt, from a checkpoint or from nothing, and
// turns the channels on both sides back to where that attempt needs them.
func (s *simulation) begin(t *task, at grid.Node, from *checkpoint) *attempt {
	a := &attempt{task: t, node: at, epoch: 1, created: s.now, arrived: make([]int, t.stage.steps())}
	if t.current != nil {
		a.epoch = t.current.epoch + 1
	}
	if from != nil {
		a.progress = from.clone()
	} else {
		a.outboxes = make([]outbox, len(t.out))
	}
	t.Node, t.current, t.saved, t.saving, t.checkpointDue = at, a, nil, nil, 0
	for phase, channels := range t.in {
		offset := offsetIn(phase, a.step)
		a.inboxes = append(a.inboxes, slices.Repeat([]inbox{{next: offset}}, len(channels)))
		for _, c := range channels {
			if c.acknowledged = offset; c.from.current != nil {
				c.from.current.outboxes[c.outbox].sent = offset
			}
		}
	}
	for i, c := range t.out {
		if a.outboxes[i].sent = c.acknowledged; c.received() == grid.Rounds {
			a.outboxes[i].sent = grid.Rounds
		}
	}
	s.watch(at)
	s.trace.attempts = append(s.trace.attempts, a)
	return a
}

// offsetIn returns the batches of a phase's channels that so many steps consume.
func offsetIn(phase, step int) int { return min(max(step-phase*grid.Rounds, 0), grid.Rounds) }

// startQuery opens the phases that read only scans, and closes all others.
func (s *simulation) startQuery() {
	for _, st := range s.stages {
		for _, t := range st.tasks {
			t.finished = st.steps() == 0
		}
		st.opens = slices.Repeat([]float64{math.Inf(1)}, len(st.Phases))
		for phase := range st.Phases {
			s.openIfReady(st, phase)
		}
	}
}

func (s *simulation) openIfReady(st *stage, phase int) {
	waiting := slices.ContainsFunc(st.Phases[phase].Edges, func(e grid.Edge) bool { return !s.stages[e.From].finished() })
	if !waiting && math.IsInf(st.opens[phase], 1) {
		st.opens[phase] = s.now + s.layout.Startup(st.index, len(st.tasks))
		s.at(st.opens[phase], func() { s.wakeProducers(st.tasks[0]) })
	}
}

func (s *simulation) wakeProducers(t *task) {
	for _, channels := range t.in {
		for _, c := range channels {
			s.wake(c.from.current)
		}
	}
}
