package xpath

import (
	"context"
	"fmt"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/xpath/tree"
)

// Work is counted in steps from node to node.
const (
	// bytesPerStep is how much text is scanned in the time of a step.
	bytesPerStep = 16
	// walkCost is what the library spends on starting a walk.
	walkCost = 8
	// leastEdgeWork is the work of a step to one near node, which an edge cannot shorten.
	leastEdgeWork = 2 * walkCost
	// stepsPerPause is a few milliseconds.
	stepsPerPause = 1 << 17

	idBytes = 4
)

// meter bounds the work and the memory of a request's queries.
type meter struct {
	ctx      context.Context
	progress func(api.Progress)
	limits   api.Limits
	// budget is each query's.
	budget int64

	// work is that of all queries so far. This one must stop after deadline, and pauses after nextPause.
	work, deadline, nextPause int64
	// nextCheck is the earlier of the two.
	nextCheck int64
	visited   int64

	// held is the memory of the node sets that unfinished evaluations refer to.
	// kept stays until the query ends, and answered until the request does.
	held, kept, answered int64
}

// interruption carries an error out of the library, whose navigator cannot return one.
type interruption struct{ err error }

func (m *meter) abort(code api.Code, format string, args ...any) {
	panic(interruption{&api.Error{Code: code, Message: fmt.Sprintf(format, args...)}})
}

func (m *meter) startQuery() {
	m.visited, m.held, m.kept = 0, 0, 0
	m.deadline = m.work + min(m.budget, m.limits.Budget-m.work)
	m.nextCheck = min(m.deadline, m.nextPause)
}

func (m *meter) visit(steps int64) {
	m.visited += steps
	m.spend(steps)
}

func (m *meter) spend(work int64) {
	m.work += work
	if m.work > m.nextCheck {
		m.check()
	}
}

func (m *meter) check() {
	switch {
	case m.work > m.limits.Budget:
		m.abort(api.BudgetExceeded, "the queries together need more than the limit of %d steps", m.limits.Budget)
	case m.work > m.deadline:
		m.abort(api.BudgetExceeded, `the query needs more than its budget of %d steps; narrow it, or raise "budget"`, m.budget)
	}
	if err := m.pause(); err != nil {
		panic(interruption{err})
	}
	m.nextPause = m.work + stepsPerPause
	m.nextCheck = min(m.deadline, m.nextPause)
}

// pause lets the host cancel.
func (m *meter) pause() error {
	if m.progress != nil {
		m.progress(api.Progress{Steps: m.work, Budget: m.limits.Budget})
	}
	return m.ctx.Err()
}

// hold counts a node set until the caller puts m.held back.
func (m *meter) hold(nodes []tree.ID) {
	m.held += idBytes * int64(len(nodes))
	m.needRoom(0)
}

func (m *meter) keep(bytes int64) {
	m.kept += bytes
	m.needRoom(0)
}

// needRoom leaves half of the limit to the edges and the collector.
func (m *meter) needRoom(bytes int64) {
	if room := m.limits.SearchBytes / 2; m.held+m.kept+m.answered+bytes > room {
		m.abort(api.LimitExceeded, "the query and the answers so far need more than the limit of %d bytes of memory", room)
	}
}
