package skyline

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/planfront/planfront/core/api"
)

// meter adds up the work of the coordinator and of the sites in this process.
// A step is one test of dominance.
type meter struct {
	budget int64
	spent  atomic.Int64
}

// worker counts one goroutine's steps, and passes them to the meter in batches.
type worker struct {
	meter *meter
	steps int
}

// check flushes once enough steps have gathered.
func (w *worker) check(ctx context.Context) error {
	const batch = 1 << 16
	if w.steps < batch {
		return nil
	}
	return w.flush(ctx)
}

// flush passes the steps to the meter, and fails if the budget is spent or ctx has ended.
func (w *worker) flush(ctx context.Context) error {
	steps := int64(w.steps)
	w.steps = 0
	if w.meter != nil && w.meter.spent.Add(steps) > w.meter.budget {
		return &api.Error{Code: api.BudgetExceeded, Message: fmt.Sprintf(
			"the skyline takes more than the limit of %d steps; use the method auto, fewer columns or a higher threshold", w.meter.budget)}
	}
	return ctx.Err()
}
