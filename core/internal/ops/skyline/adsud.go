package skyline

import (
	"context"
	"math"
	"slices"
)

// adsud is the adaptive protocol.
//
// Routing gets each site's lower corner. Then, round by round, the sites send
// their strongest contenders as representatives, in growing batches. GUSQ sorts
// these into global candidates and waste. MPBRs that would have saved enough of the
// waste go back to the sites, which prune with them, and a site whose corner is
// in the MPCS is dropped whole.
//
// A candidate is confirmed once no site can hold an unsent dominator. If few
// representatives turn out to be candidates, it is cheaper to ask the sites about
// each candidate, as DSUD does, and the protocol turns to probing.
type adsud struct {
	*coordinator
	*gusq
	sites []route
	// order is the one in which all sites send, once they have been given it.
	order weights
	// batch is the number of representatives that a site is asked for next.
	batch int
	// waiting holds the global candidates that are not decided yet.
	waiting []*candidate
	probing bool
	// probed holds, for each site, the candidates in its last message.
	probed [][]*candidate
	// pulled counts the contenders received, and ownCandidates those that were candidates at their site.
	pulled, ownCandidates int
}

// route is what the coordinator knows about a site.
type route struct {
	low []float64
	// complete says that the site has no contender left, and finished that it has nothing more to send.
	complete, finished bool
	// asked is the number of rows that its last message asked for.
	asked   int
	ordered bool
	// frontier is a key that none of its unsent contenders is below.
	frontier float64
	// corners are those of the MPBRs that it has not been sent yet.
	corners [][]float64
}

const (
	// A site's batches double from firstBatch to largestBatch.
	firstBatch, largestBatch = 2, 1 << 20
	// orderedBatch is the batch from which a common order is worth one more corner per site.
	orderedBatch = 8
	// probesInRound roughly bounds the memory that a round of probing takes.
	probesInRound = 1 << 17
	// leastSaving is the waste of one round, per active site, for which an MPBR is
	// broadcast. It is below 1 because the next batch is twice as large.
	leastSaving = 0.4
	// probingDiscount allows for the waiting candidates that will prove false after a few probes.
	probingDiscount = 2.0 / 3
)

func newADSUD(c *coordinator) *adsud {
	count := len(c.sessions)
	return &adsud{coordinator: c, gusq: &gusq{c: c}, sites: make([]route, count), probed: make([][]*candidate, count), batch: firstBatch}
}

func (a *adsud) run(ctx context.Context) error {
	if err := a.route(ctx); err != nil {
		return err
	}
	for {
		a.askAll()
		if sent, err := a.runRound(ctx); !sent || err != nil {
			return err
		}
		a.batch = min(2*a.batch, largestBatch)
		a.probing = a.probing || a.probingIsCheaper()
		if a.probing {
			a.batch = min(a.batch, 1+probesInRound/(len(a.sites)*len(a.sites)))
		}
	}
}

// route gets the sites' corners, and asks first the sites whose corner no
// other's dominates: their rows are the likeliest to rule out whole sites.
func (a *adsud) route(ctx context.Context) error {
	for k := range a.outbox {
		a.outbox[k].Low = a.reports[k].Rows > 0
	}
	if _, err := a.exchange(ctx); err != nil {
		return err
	}
	for k, reply := range a.replies {
		empty := reply.Low == nil
		a.sites[k] = route{low: reply.Low, complete: empty, finished: empty, frontier: math.Inf(-1)}
	}
	for k, site := range a.sites {
		if !site.finished && !slices.ContainsFunc(a.sites, func(other route) bool { return dominates(other.low, site.low) }) {
			a.ask(k)
		}
	}
	_, err := a.runRound(ctx)
	return err
}

func (a *adsud) askAll() {
	if a.order == nil && !a.probing && a.batch >= orderedBatch {
		a.order = a.balancedOrder()
	}
	for k := range a.sites {
		if !a.sites[k].finished {
			a.ask(k)
		}
	}
}

func (a *adsud) ask(k int) {
	site, message := &a.sites[k], &a.outbox[k]
	message.Corners, site.corners, site.asked = site.corners, nil, a.batch
	if a.probing {
		message.Candidates = a.batch
		return
	}
	message.Contenders = a.batch
	if a.order != nil && !site.ordered {
		message.Weights, site.ordered = a.order, true
	}
}

// runRound runs a round and takes in its replies. It reports whether there was anything to send.
func (a *adsud) runRound(ctx context.Context) (bool, error) {
	if a.probing {
		if err := a.sendProbes(ctx); err != nil {
			return false, err
		}
	}
	if sent, err := a.exchange(ctx); !sent || err != nil {
		return false, err
	}
	for k := range a.sites {
		a.applyReply(k)
	}
	waste, err := a.admitAll(ctx, a.received())
	if err != nil {
		return false, err
	}
	a.pruneSites()
	if err := a.confirm(ctx); err != nil {
		return false, err
	}
	return true, a.shareMPBRs(ctx, waste)
}

func (a *adsud) applyReply(k int) {
	site, reply := &a.sites[k], &a.replies[k]
	for i, none := range reply.None {
		a.probed[k][i].exact *= none
	}
	a.probed[k] = a.probed[k][:0]
	switch count := len(reply.Tuples); {
	case count < site.asked:
		site.finished, site.complete = true, !a.probing
	case count > 0 && site.ordered && !a.probing:
		last := reply.Tuples[count-1].Point
		site.frontier = a.order.key(last) - a.order.roundingError(last)
	}
	site.asked = 0
}

// admitAll runs GUSQ on a round's tuples, and returns the points of those that are no contenders.
func (a *adsud) admitAll(ctx context.Context, tuples []tuple) (waste [][]float64, err error) {
	slices.SortStableFunc(tuples, func(s, t tuple) int { return slices.Compare(s.Point, t.Point) })
	for i := range tuples {
		t := &tuples[i]
		a.pulled++
		if t.local() >= a.floor {
			a.ownCandidates++
		}
		if bound := a.admit(t); bound < a.floor {
			waste = append(waste, t.Point)
		} else if t.Probability*bound >= a.floor {
			a.waiting = append(a.waiting, &candidate{tuple: t, exact: 1, fanOut: firstFanOut})
		}
		if err := a.work.check(ctx); err != nil {
			return nil, err
		}
	}
	return waste, nil
}

// pruneSites drops the sites whose corner, and so every row, the known tuples rule out.
func (a *adsud) pruneSites() {
	for k := range a.sites {
		if site := &a.sites[k]; !site.complete && a.none(site.low) < a.floor {
			site.complete, site.finished, a.reports[k].Pruned = true, true, true
		}
	}
}

// active counts the sites that may have more to send.
func (a *adsud) active() int {
	count := 0
	for _, site := range a.sites {
		if !site.finished {
			count++
		}
	}
	return count
}

// shareMPBRs queues the corners that are worth their broadcast. Waste so far
// stands for waste to come, as in the ski rental problem.
func (a *adsud) shareMPBRs(ctx context.Context, waste [][]float64) error {
	active := a.active()
	if active == 0 {
		return nil
	}
	corners, err := a.chooseMPBRs(ctx, waste, max(2, int(math.Ceil(leastSaving*float64(active)))))
	for k := range a.sites {
		if site := &a.sites[k]; !site.finished {
			site.corners = append(site.corners, corners...)
		}
	}
	return err
}

// probingIsCheaper compares the rows pulled so far with what probing would have cost for them.
func (a *adsud) probingIsCheaper() bool {
	active := a.active()
	return active > 0 && float64(a.pulled) > probingDiscount*float64(a.ownCandidates+(len(a.waiting)+len(a.answers)+1)*active)
}
