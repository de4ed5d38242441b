package search

import (
	"context"
	"errors"
	"math"
	"runtime"
	"unsafe"
)

// The limits that stop a search whose method promises a bound.
var (
	ErrBudget = errors.New("the search needs more steps than its budget")
	ErrMemory = errors.New("the search needs more memory than its limit")
)

// tickSteps is the work between two looks at the context and reports of progress: a few milliseconds.
const tickSteps = 200_000

// budget counts work. It never reads a clock, so that results repeat on any host.
type budget struct {
	ctx  context.Context
	tick func()
	// spent is the work so far, nextTick when to tick, and limit when to fail.
	spent, nextTick, limit int64
	maxBytes               int64
}

func (b *budget) spend(steps int64) error {
	b.spent += steps
	if b.spent < b.nextTick && b.spent <= b.limit {
		return nil
	}
	return b.check()
}

func (b *budget) check() error {
	if b.spent >= b.nextTick {
		b.nextTick = b.spent + tickSteps
		b.tick()
		// WebAssembly has no preemption. Without a turn, a garbage collection may never end, and memory grows without limit.
		runtime.Gosched()
	}
	if err := b.ctx.Err(); err != nil {
		return err
	}
	if b.spent > b.limit {
		return ErrBudget
	}
	return nil
}

// left returns the steps that remain, which are negative once the limit is passed.
func (b *budget) left() int64 { return b.limit - b.spent }

// checkMemory fails if so many bytes may not be in use.
func (b *budget) checkMemory(bytes int64) error {
	if bytes > b.maxBytes {
		return ErrMemory
	}
	return nil
}

// unlimited lifts both limits, for work whose size is known to be affordable.
// It returns the function that restores them.
func (b *budget) unlimited() (restore func()) {
	limit, maxBytes := b.limit, b.maxBytes
	b.limit, b.maxBytes = math.MaxInt64, math.MaxInt64
	return func() { b.limit, b.maxBytes = limit, maxBytes }
}

// exhausted reports whether err is a limit being reached.
func exhausted(err error) bool { return errors.Is(err, ErrBudget) || errors.Is(err, ErrMemory) }

func bytesOf[T any](n int) int64 {
	var element T
	return int64(n) * int64(unsafe.Sizeof(element))
}
