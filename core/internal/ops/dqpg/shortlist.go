package dqpg

import (
	"cmp"
	"slices"

	"github.com/planfront/planfront/core/internal/opt/pareto"
)

const comparisonsPerStep = 4

// shortlist holds the plans that may yet be among the top ones: those that fewer than that many others beat.
type shortlist struct {
	// top is zero to keep just the first front.
	top     int
	entries []plan
}

// covers reports whether a is no worse than b on both costs.
func covers(a, b *plan) bool {
	return !pareto.Less(b.Cost[TCC], a.Cost[TCC]) && !pareto.Less(b.Cost[TPC], a.Cost[TPC])
}

// offer considers a plan unless an earlier one has the same costs. It returns the steps taken.
func (l *shortlist) offer(p plan) int64 {
	most := max(1, l.top)
	for i := range l.entries {
		if kept := &l.entries[i]; covers(kept, &p) {
			p.beaten++
			if p.beaten == most || covers(&p, kept) {
				return int64(i / comparisonsPerStep)
			}
		}
	}
	for i := range l.entries {
		if covers(&p, &l.entries[i]) {
			l.entries[i].beaten++
		}
	}
	l.entries = append(slices.DeleteFunc(l.entries, func(e plan) bool { return e.beaten >= most }), p)
	return int64(len(l.entries) / comparisonsPerStep)
}

// ranked returns the top plans by front and then by the sum of their costs or,
// if no number is asked for, the first front by rising TCC.
func (l *shortlist) ranked() []plan {
	plans := slices.Clone(l.entries)
	slices.SortStableFunc(plans, func(a, b plan) int {
		return cmp.Or(compare(a.Cost[TCC], b.Cost[TCC]), compare(a.Cost[TPC], b.Cost[TPC]))
	})
	if l.top == 0 {
		return plans
	}
	// In this order a plan joins the first front whose latest plan does not beat it.
	var latest []*plan
	for i := range plans {
		p := &plans[i]
		p.Front = slices.IndexFunc(latest, func(other *plan) bool { return !covers(other, p) })
		if p.Front < 0 {
			p.Front, latest = len(latest), append(latest, nil)
		}
		latest[p.Front] = p
	}
	slices.SortStableFunc(plans, func(a, b plan) int {
		return cmp.Or(a.Front-b.Front, compare(a.Cost[TCC]+a.Cost[TPC], b.Cost[TCC]+b.Cost[TPC]))
	})
	return plans[:min(len(plans), l.top)]
}
