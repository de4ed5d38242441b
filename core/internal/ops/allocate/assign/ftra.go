package assign

import "github.com/planfront/planfront/core/internal/ops/allocate/grid"

// Protect returns the layout with a standby for each worker that can have one.
// A pinned pipeline's is another replica. It lists the pipelines that have a worker without.
func Protect(unprotected *grid.Layout) (l *grid.Layout, exposed []int) {
	l = unprotected.Clone()
	for pipeline, workers := range l.Allocation[:len(l.Job)-1] {
		lacking := false
		for i := range workers {
			workers[i].Standby = l.Replacement(pipeline, workers[i], func(grid.Node) bool { return true })
			lacking = lacking || workers[i].Standby == grid.NoNode
		}
		if lacking {
			exposed = append(exposed, pipeline)
		}
	}
	return l, exposed
}
