package skyline

import (
	"context"
	"math"
	"slices"
)

// candidate is a tuple that may be an answer.
type candidate struct {
	*tuple
	// passed counts the sites, in rotation from its own, that were probed or had no need to be.
	passed int
	// probedAt marks the sites that were probed, and exact is the product of their F_k.
	probedAt []bool
	exact    float64
	// fanOut is the number of sites that it is sent to next.
	fanOut int
}

const firstFanOut, fanOutGrowth = 2, 3

// confirm decides the candidates that no unsent row can dominate any more.
func (a *adsud) confirm(ctx context.Context) (err error) {
	a.waiting = slices.DeleteFunc(a.waiting, func(c *candidate) bool {
		if err != nil {
			return false
		}
		err = a.work.check(ctx)
		if a.nextUncheckedSite(c) >= 0 {
			return false
		}
		if a.probing {
			a.decide(c.tuple, a.upperBound(c))
		} else {
			a.decide(c.tuple, c.Probability*a.none(c.Point)) // Its own site's dominators were sent before it.
		}
		a.reportBatch()
		return true
	})
	return err
}

// nextUncheckedSite returns the next site that may hold an unknown dominator of the candidate, or -1.
func (a *adsud) nextUncheckedSite(c *candidate) int {
	key := math.Inf(1)
	if a.order != nil {
		key = a.order.key(c.Point) + a.order.roundingError(c.Point)
	}
	for ; c.passed < len(a.sites)-1; c.passed++ {
		a.work.steps++
		k := (c.site + 1 + c.passed) % len(a.sites)
		if site := &a.sites[k]; !site.complete && site.frontier <= key && dominates(site.low, c.Point) {
			return k
		}
	}
	return -1
}

// sendProbes sends each candidate to a few more sites. Most false ones fall to
// the first few, and so never cost a broadcast.
func (a *adsud) sendProbes(ctx context.Context) (err error) {
	a.waiting = slices.DeleteFunc(a.waiting, func(c *candidate) bool {
		if err != nil {
			return false
		}
		err = a.work.check(ctx)
		if a.upperBound(c) < a.floor {
			return true
		}
		if c.probedAt == nil {
			c.probedAt = make([]bool, len(a.sites))
		}
		for k, left := a.nextUncheckedSite(c), c.fanOut; k >= 0 && left > 0; k, left = a.nextUncheckedSite(c), left-1 {
			a.outbox[k].Probes, a.probed[k] = append(a.outbox[k].Probes, c.probe()), append(a.probed[k], c)
			c.probedAt[k] = true
			c.passed++
		}
		c.fanOut *= fanOutGrowth
		return false
	})
	return err
}
