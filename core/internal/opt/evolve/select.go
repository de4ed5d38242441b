package evolve

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/planfront/planfront/core/internal/opt/pareto"
)

type individual[Gene any] struct {
	genome []Gene
	cost   pareto.Vector
	ranking
}

// ranking is what selection knows of an individual.
type ranking struct {
	// key holds the costs that are compared, and zeros after them.
	key       pareto.Vector
	violation float64
	// front counts from zero for those that nothing dominates.
	front    int
	crowding float64
}

// compare puts the better front first and, within one, the less crowded individual.
func (s *ranking) compare(other *ranking) int {
	return cmp.Or(cmp.Compare(s.violation, other.violation), cmp.Compare(s.front, other.front), cmp.Compare(other.crowding, s.crowding))
}

// coarse keeps seven digits of a cost. Hosts differ in the last bits of a
// logarithm, and a single comparison that went the other way would change the
// whole run. The threshold is not one half, as round numbers lie exactly on that.
func coarse(cost float64) float64 {
	const dropped, threshold = 1<<28 - 1, 0x6a09e67
	return math.Float64frombits((math.Float64bits(cost) + threshold) &^ dropped)
}

// survivors returns the best of a pool, front by front. Of those with equal costs it keeps only the first.
func survivors[Gene any](pool []*individual[Gene], most int) []*individual[Gene] {
	seen := make(map[ranking]bool, len(pool))
	pool = slices.DeleteFunc(pool, func(member *individual[Gene]) bool {
		member.front, member.crowding = 0, 0
		repeated := seen[member.ranking]
		seen[member.ranking] = true
		return repeated
	})
	var feasible []*ranking
	var keys []pareto.Vector
	for _, member := range pool {
		if member.violation == 0 {
			feasible, keys = append(feasible, &member.ranking), append(keys, member.key)
		}
	}
	for number, front := range fronts(keys) {
		members := make([]*ranking, len(front))
		for i, index := range front {
			members[i], feasible[index].front = feasible[index], number
		}
		crowd(members)
	}
	slices.SortStableFunc(pool, func(a, b *individual[Gene]) int { return a.compare(&b.ranking) })
	return pool[:min(len(pool), most)]
}

// fronts is the non-dominated sort. It returns the indexes of the points that
// nothing dominates, then of those that only these dominate, and so on.
//
// In lexical order a point comes after all that dominate it, so its front can be
// found by bisection (Zhang, Tian, Cheng and Jin), with no table of all pairs.
func fronts(points []pareto.Vector) [][]int {
	order := make([]int, len(points))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(slices.Compare(points[a][:], points[b][:]), a-b) })
	var found [][]int
	for _, i := range order {
		number := sort.Search(len(found), func(number int) bool {
			for _, j := range slices.Backward(found[number]) {
				if dominates(&points[j], &points[i]) {
					return false
				}
			}
			return true
		})
		if number == len(found) {
			found = append(found, nil)
		}
		found[number] = append(found[number], i)
	}
	return found
}

func dominates(a, b *pareto.Vector) bool {
	for i := range a {
		if a[i] > b[i] {
			return false
		}
	}
	return *a != *b
}

// crowd sets the crowding distances of one front: the gap between each member's
// neighbours as a share of the front's range, summed over the objectives.
func crowd(front []*ranking) {
	last := len(front) - 1
	for objective := range pareto.Dimensions {
		slices.SortStableFunc(front, func(a, b *ranking) int { return cmp.Compare(a.key[objective], b.key[objective]) })
		span := front[last].key[objective] - front[0].key[objective]
		if span == 0 {
			continue
		}
		front[0].crowding, front[last].crowding = math.Inf(1), math.Inf(1)
		for i := 1; i < last; i++ {
			front[i].crowding += (front[i+1].key[objective] - front[i-1].key[objective]) / span
		}
	}
}
