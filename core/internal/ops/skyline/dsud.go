package skyline

import (
	"context"
	"slices"

	"github.com/planfront/planfront/core/api"
)

// dsud is DSUD and, with bounded set, e-DSUD. The coordinator holds one candidate
// of each site. It broadcasts the best, the other sites return their F_k and prune
// with it, and its site sends the next in the same round.
//
// e-DSUD ranks the queue by an upper bound on G, and discards a candidate whose
// bound is too low without a broadcast. The bound uses every tuple received so far.
type dsud struct {
	*coordinator
	bounded bool
	// queue holds each site's candidate, or nil once it has no more.
	queue []*queued
	known forest
	// senders has the site and the factor of each known tuple, by its tag.
	senders []sender
	scratch []int32
}

type sender struct {
	site int
	// factor bounds the site's F_k for all that the tuple dominates: L/p * (1 - p).
	factor float64
}

type queued struct {
	tuple
	// factors holds the least factor from each other site, and bound their product with L.
	factors []float64
	bound   float64
}

func (d *dsud) run(ctx context.Context) error {
	for k := range d.outbox {
		d.outbox[k].Candidates = 1
	}
	var broadcast *queued
	for {
		if sent, err := d.exchange(ctx); !sent || err != nil {
			return err
		}
		if broadcast != nil {
			d.decide(&broadcast.tuple, broadcast.local()*d.remoteNone())
		}
		for _, t := range d.received() {
			d.enqueue(t)
		}
		// A queue full of hopeless candidates ends nothing: their sites may hold better ones.
		for k, q := range d.queue {
			if q != nil && q.bound < d.floor {
				d.release(k)
			}
		}
		broadcast = d.best()
		if broadcast != nil {
			d.release(broadcast.site)
			d.broadcast(&broadcast.tuple)
		}
	}
}

// release empties a site's slot, and asks for its next candidate.
func (d *dsud) release(k int) {
	d.queue[k], d.outbox[k].Candidates = nil, 1
}

func (d *dsud) best() *queued {
	var best *queued
	for _, q := range d.queue {
		if q != nil && (best == nil || q.bound > best.bound) {
			best = q
		}
	}
	return best
}

func (d *dsud) broadcast(t *tuple) {
	probes := []api.SkylineTuple{t.probe()}
	for k := range d.outbox {
		if k != t.site && d.reports[k].Rows > 0 {
			d.outbox[k].Probes = probes
		}
	}
}

func (d *dsud) remoteNone() float64 {
	product := 1.0
	for k := range d.replies {
		for _, none := range d.replies[k].None {
			product *= none
		}
	}
	return product
}

func (d *dsud) enqueue(t tuple) {
	arrival := &queued{tuple: t, bound: t.local()}
	d.queue[t.site] = arrival
	if !d.bounded {
		return
	}
	arrival.factors = slices.Repeat([]float64{1}, len(d.queue))
	d.scratch = d.known.dominators(d.scratch[:0], t.Point, &d.work)
	for _, tag := range d.scratch {
		arrival.tighten(d.senders[tag])
	}
	from := sender{t.site, t.None * (1 - t.Probability)}
	for _, q := range d.queue {
		if q != nil && dominates(t.Point, q.Point) {
			q.tighten(from)
		}
	}
	d.work.steps += len(d.queue)
	d.known.add(t.Point, t.Probability, len(d.senders))
	d.senders = append(d.senders, from)
}

// tighten takes one factor per site, and none from the tuple's own: those are in L already.
func (q *queued) tighten(from sender) {
	if old := q.factors[from.site]; from.site != q.site && from.factor < old {
		q.factors[from.site], q.bound = from.factor, q.bound/old*from.factor
	}
}
