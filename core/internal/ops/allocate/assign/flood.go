package assign

import (
	"math"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

const unreached = math.MaxInt32

// flood finds candidates as SJORA does, and counts the messages that it would take.
type flood struct {
	traffic api.GridTraffic
	grid    *grid.Grid
	// hops holds the distances from each node that has been a source.
	hops [][]int32
	// links counts those that leave each node.
	links []int
}

func newFlood(g *grid.Grid) flood { return flood{grid: g, hops: make([][]int32, len(g.Sites))} }

// from returns the nodes that probes from all the sources reach, nearest first.
// Probes go as far as the sources are apart, and further if that finds too few.
func (f *flood) from(sources []grid.Node, barred func(grid.Node) bool) []grid.Node {
	nodes := len(f.grid.Sites)
	farthest, total := make([]int32, nodes), make([]float64, nodes)
	for _, source := range sources {
		for n, hops := range f.hopsFrom(source) {
			farthest[n], total[n] = max(farthest[n], hops), total[n]+float64(hops)
		}
	}
	var reached []grid.Node
	for n := range grid.Node(nodes) {
		if farthest[n] != unreached && !barred(n) {
			reached = append(reached, n)
		}
	}
	if len(reached) == 0 {
		return nil
	}
	widening := leastBy(slices.Clone(reached), fewestCandidates, func(n grid.Node) float64 { return float64(farthest[n]) })
	radius := farthest[widening[len(widening)-1]]
	for _, source := range sources {
		if farthest[source] != unreached {
			radius = max(radius, farthest[source])
		}
	}
	for _, source := range sources {
		f.count(source, radius)
	}
	reached = slices.DeleteFunc(reached, func(n grid.Node) bool { return farthest[n] > radius })
	return leastBy(reached, len(reached), func(n grid.Node) float64 { return total[n] })
}

// count adds one source's flood. A node passes the probe on once, over each of its links, and replies once.
func (f *flood) count(source grid.Node, radius int32) {
	if f.links == nil {
		f.links = make([]int, len(f.grid.Sites))
		for n := range f.links {
			for range f.grid.Neighbours(grid.Node(n)) {
				f.links[n]++
			}
		}
	}
	for n, hops := range f.hops[source] {
		if hops < radius {
			f.traffic.Probes += f.links[n]
		}
		if hops > 0 && hops <= radius {
			f.traffic.Replies++
		}
	}
	f.traffic.Bound += float64(len(f.links) * len(f.links))
}

func (f *flood) hopsFrom(source grid.Node) []int32 {
	if f.hops[source] != nil {
		return f.hops[source]
	}
	hops, queue := slices.Repeat([]int32{unreached}, len(f.hops)), []grid.Node{source}
	hops[source] = 0
	for i := 0; i < len(queue) && len(queue) < len(hops); i++ {
		for to := range f.grid.Neighbours(queue[i]) {
			if hops[to] == unreached {
				hops[to], queue = hops[queue[i]]+1, append(queue, to)
			}
		}
	}
	f.hops[source] = hops
	return hops
}
