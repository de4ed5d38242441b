package joinindex

import (
	"iter"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

// set holds numbers of indexes.
type set uint32

func only(i int) set { return 1 << i }

func (s set) all() iter.Seq[int] { return bitset.Set[int]{uint64(s)}.All() }

func (s set) sum(amounts []float64) (total float64) {
	for i := range s.all() {
		total += amounts[i]
	}
	return total
}

// choice finds the set of indexes whose saving most exceeds its upkeep, among those that fit.
//
// Savings do not add up: two indexes may serve the same join, or pay only together. So it is a branch
// and bound over the savings of whole sets. What the workload saves with every index that is still
// allowed bounds any part of them, and only the indexes that its plans then use are worth a branch.
type choice struct {
	bytes, upkeep []float64
	storage       float64
	// open are the indexes to choose from, the most promising first.
	open set
	// saving returns what the workload saves when it may use some indexes, and those that it does use.
	saving func(allowed set) (float64, set, error)

	best set
	gain float64
}

// run leaves the best set that it has met in best, even if it fails.
func (c *choice) run() error {
	// Taking each in turn is soon done, and gives the bound something to cut with.
	for i := range c.open.all() {
		if err := c.consider(c.best | only(i)); err != nil {
			return err
		}
	}
	return c.branch(0, c.open)
}

func (c *choice) branch(included, allowed set) error {
	for i := range (allowed &^ included).all() {
		if (included | only(i)).sum(c.bytes) > c.storage {
			allowed &^= only(i)
		}
	}
	saving, used, err := c.saving(allowed)
	if err != nil || !c.improves(saving, included) {
		return err
	}
	if c.improves(saving, used) {
		if err := c.consider(used); err != nil {
			return err
		}
	}
	undecided := used &^ included
	if undecided == 0 {
		return nil
	}
	next := undecided & -undecided
	if err := c.branch(included|next, allowed); err != nil {
		return err
	}
	return c.branch(included, allowed&^next)
}

func (c *choice) consider(s set) error {
	if s.sum(c.bytes) > c.storage {
		return nil
	}
	saving, used, err := c.saving(s)
	if err == nil && c.improves(saving, used) {
		c.best, c.gain = used, saving-used.sum(c.upkeep)
	}
	return err
}

// improves reports whether a saving, less the upkeep of some indexes, beats the best so far.
func (c *choice) improves(saving float64, kept set) bool {
	return pareto.Less(c.gain+kept.sum(c.upkeep), saving)
}
