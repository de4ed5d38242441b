package sim

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

// Row is a tuple of whole numbers.
type Row []int

// Data gives a job real rows. Both maps are keyed by pipeline.
// A pipeline in neither has one phase, and passes its rows on.
type Data struct {
	// Tables are what the scans read.
	Tables map[int][]Row
	// Keys make a pipeline an inner join, whose rows are a probe row followed by a build row.
	// They are the column that must be equal in each of its two phases.
	Keys map[int][2]int
}

// table holds a join's build rows by key, and the client's result under 0.
type table map[int][]Row

func (t table) clone() table {
	clone := maps.Clone(t)
	for key, rows := range clone {
		clone[key] = slices.Clone(rows)
	}
	return clone
}

// put sets the rows of one batch. A run without Data allocates nothing here.
func put(batches [][]Row, number int, rows []Row) [][]Row {
	if batches == nil && rows == nil {
		return nil
	}
	if batches == nil {
		batches = make([][]Row, grid.Rounds)
	}
	batches[number] = rows
	return batches
}

func get(batches [][]Row, number int) []Row {
	if batches == nil {
		return nil
	}
	return batches[number]
}

// consume builds or probes with the rows of an attempt's next round.
func (d *Data) consume(a *attempt) {
	if d == nil {
		return
	}
	if a.table == nil {
		a.table = table{}
	}
	phase, number := a.round/grid.Rounds, a.round%grid.Rounds
	keys, joins := d.Keys[a.task.pipeline.index]
	var output []Row
	for _, box := range a.inboxes[phase] {
		for _, row := range get(box.batches, number) {
			switch key := row[keys[phase]]; {
			case len(a.task.out) == 0:
				a.table[0] = append(a.table[0], row)
			case !joins:
				output = append(output, row)
			case phase == 0:
				a.table[key] = append(a.table[key], row)
			default:
				for _, match := range a.table[key] {
					output = append(output, slices.Concat(row, match))
				}
			}
		}
	}
	for i, c := range a.task.out {
		a.outboxes[i].batches = put(a.outboxes[i].batches, number, d.partition(output, c))
	}
}

// batch returns the rows that an attempt sends on a channel.
func (d *Data) batch(a *attempt, c *channel, number int) []Row {
	switch {
	case d == nil:
		return nil
	case len(a.task.in) > 0:
		return get(a.outboxes[c.outbox].batches, number)
	}
	rows := d.Tables[a.task.pipeline.index]
	return d.partition(rows[len(rows)*number/grid.Rounds:len(rows)*(number+1)/grid.Rounds], c)
}

// partition returns the rows whose key falls into the consumer's share of the hash space.
func (d *Data) partition(rows []Row, c *channel) []Row {
	consumers := c.to.pipeline
	if consumers.Phases[c.phase].Broadcast {
		return rows
	}
	column := d.Keys[consumers.index][c.phase]
	var kept []Row
	for _, row := range rows {
		hash, owner := rand.New(rand.NewPCG(uint64(row[column]), 0)).Float64(), 0
		for ; owner < len(consumers.tasks)-1 && hash >= consumers.tasks[owner].Share; owner++ {
			hash -= consumers.tasks[owner].Share
		}
		if owner == c.to.index {
			kept = append(kept, row)
		}
	}
	return kept
}
