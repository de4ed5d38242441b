package results

import (
	"slices"

	"github.com/planfront/planfront/ui/reading"
)

// ranking is the order of the table of plans, and its page on show.
type ranking struct {
	order reading.Order
	// sorted holds the front's plans in that order.
	sorted []int
	page   int
}

func (r *ranking) sort(front *reading.Front, order reading.Order) {
	*r = ranking{order: order, sorted: front.Sorted(order)}
}

// turnTo goes to a plan's page. Baselines are on every page.
func (r *ranking) turnTo(plan int) {
	if at := slices.Index(r.sorted, plan); at >= 0 {
		r.page = at / itemsPerPage
	}
}

// pageAround lists the indexes on the page that holds one of count items.
func pageAround(index, count int) []int {
	var indexes []int
	first := min(index, count-1) / itemsPerPage * itemsPerPage
	for i := first; i < min(first+itemsPerPage, count); i++ {
		indexes = append(indexes, i)
	}
	return indexes
}
