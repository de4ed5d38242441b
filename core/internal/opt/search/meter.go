package search

import (
	"context"
	"errors"
	"math"
	"runtime"
)

// The limits that stop a search whose method promises a bound.
var (
	ErrBudget = errors.New("the search needs more steps than its budget")
	ErrMemory = errors.New("the search needs more memory than its limit")
)

// tickSteps is the work between two looks at the context and reports of progress: a few milliseconds.
const tickSteps = 200_000

// meter counts work. It never reads a clock, so that results repeat on any host.
type meter struct {
	ctx  context.Context
	tick func()
	// steps is the work so far, nextTick when to tick, and limit when to fail.
	steps, nextTick, limit int64
	maxBytes               int64
}

func (m *meter) spend(steps int64) error {
	if m.steps += steps; m.steps < m.nextTick && m.steps <= m.limit {
		return nil
	}
	return m.check()
}

func (m *meter) check() error {
	if m.steps >= m.nextTick {
		m.nextTick = m.steps + tickSteps
		m.tick()
		// WebAssembly has no preemption. Without a turn, a garbage collection may never end, and memory grows without limit.
		runtime.Gosched()
	}
	if err := m.ctx.Err(); err != nil {
		return err
	}
	if m.steps > m.limit {
		return ErrBudget
	}
	return nil
}

// left returns the steps that remain, which are negative once the limit is passed.
func (m *meter) left() int64 { return m.limit - m.steps }

// hold checks the memory in use.
func (m *meter) hold(bytes int64) error {
	if bytes > m.maxBytes {
		return ErrMemory
	}
	return nil
}

// unlimited lifts both limits, for work whose size is known to be affordable.
// It returns the function that restores them.
func (m *meter) unlimited() (restore func()) {
	limit, maxBytes := m.limit, m.maxBytes
	m.limit, m.maxBytes = math.MaxInt64, math.MaxInt64
	return func() { m.limit, m.maxBytes = limit, maxBytes }
}

// exhausted reports whether err is a limit being reached.
func exhausted(err error) bool { return errors.Is(err, ErrBudget) || errors.Is(err, ErrMemory) }
