package skyline

import (
	"context"
	"math"
)

// oneRound has every site send all of its contenders. They include every
// dominator of every answer, so the coordinator finishes with a local query over them.
func (c *coordinator) oneRound(ctx context.Context) error {
	for k := range c.outbox {
		c.outbox[k].Contenders = math.MaxInt32
	}
	if _, err := c.exchange(ctx); err != nil {
		return err
	}
	tuples, all := c.received(), rows{dims: c.dims}
	for i, t := range tuples {
		all.add(t.Point, t.Probability, i)
	}
	for walk := newLUSQ(newTree(&all), c.floor, &c.work); ; {
		found, ok, err := walk.next(ctx)
		if !ok {
			return err
		}
		t := &tuples[walk.tree.tags[found.row]]
		c.decide(t, t.Probability*found.none)
		c.reportBatch()
	}
}

// reportBatch passes answers on during a long computation between rounds.
func (c *coordinator) reportBatch() {
	const batch = 1000
	if len(c.answers)-c.reported >= batch {
		c.report()
	}
}
