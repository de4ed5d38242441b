package assign

import (
	"math"

	"github.com/planfront/planfront/core/internal/catalog/routing"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

// SpreadScans gives each scan, the largest first, the replica that would finish it soonest.
// A plan may put many on one quick node, as its costs let them all run at once.
func SpreadScans(l *grid.Layout) {
	var scans []int
	for pipeline := range l.Job {
		if len(l.Job[pipeline].Phases) == 0 {
			scans = append(scans, pipeline)
		}
	}
	var path routing.Path
	busy := make([]float64, len(l.Sites))
	for _, pipeline := range leastBy(scans, len(scans), func(pipeline int) float64 { return -l.Outlets[pipeline][0].CPU }) {
		outlet, best, least, work := l.Outlets[pipeline][0], l.Job[pipeline].Planned, math.Inf(1), 0.0
		consumer := l.Allocation[outlet.Pipeline][0].Node
		// The planned replica comes first, to win a tie.
		for _, n := range append([]grid.Node{best}, l.Job[pipeline].Replicas...) {
			if !l.Find(&path, n, consumer, outlet.Zone) {
				continue
			}
			seconds := l.Seconds(outlet.Demand(1), n)
			if n != consumer {
				seconds += l.Seconds(grid.Shipping(outlet.Bytes), n)
			}
			if done := max(busy[n]+seconds, outlet.Bytes/path.BytesPerSecond) + path.RoundTripSeconds; done < least {
				best, least, work = n, done, seconds
			}
		}
		l.Allocation[pipeline], busy[best] = l.Workers(best), busy[best]+work
	}
}
