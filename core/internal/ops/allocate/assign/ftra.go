package assign

import "github.com/planfront/planfront/core/internal/ops/allocate/grid"

// Protect returns the layout with a standby for each worker that can have one.
// A pinned stage's is another replica. It lists the stages that have a worker without.
func Protect(unprotected *grid.Layout) (l *grid.Layout, exposed []int) {
	l = unprotected.Clone()
	for stage, workers := range l.Allocation[:len(l.Job)-1] {
		lacking := false
		for i := range workers {
			workers[i].Standby = l.Spare(stage, workers[i], func(grid.Node) bool { return true })
			lacking = lacking || workers[i].Standby == grid.NoNode
		}
		if lacking {
			exposed = append(exposed, stage)
		}
	}
	return l, exposed
}
