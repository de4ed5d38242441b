package cost

import "math"

// PostgreSQL's layout of a table and of a B-tree that has just been built.
const (
	rowHeader   = 24
	entryHeader = 8
	// linePointer locates a row or an entry in its page.
	linePointer = 4
	alignment   = 8
	btreeFill   = 0.9
	// leastPages are the first and the auxiliary pages of a table and its two B-trees.
	leastPages = 8
)

const (
	// fireTrigger is the CPU time to call a row trigger, and to start its three statements.
	fireTrigger = 30e-6
	// writeEntry stores a row or an index entry, and logs that.
	writeEntry = 1e-6
	// pairCopies counts the places that hold each pair: the table, and a B-tree for each direction.
	pairCopies = 3
)

// PairsOnDisk returns the bytes of a join index's table and B-trees.
func PairsOnDisk(pairs Table) float64 {
	stored := func(header float64) float64 { return math.Ceil((header+pairs.Width)/alignment)*alignment + linePointer }
	return pairs.Rows*(stored(rowHeader)+(pairCopies-1)*stored(entryHeader)/btreeFill) + leastPages*pageBytes
}

// StorePairs fills a join index with pairs that have been found.
func StorePairs(pairs Table) Demand {
	all := Flow{Rows: pairs.Rows, Width: pairs.Width}
	d := Sort(all, all.Rows, pairCopies-1, 0, all)
	d.CPU, d.Disk = d.CPU+pairs.Rows*writeEntry, PairsOnDisk(pairs)
	return d
}

// ReplacePairs is a trigger that removes one row's pairs from a join index, and adds as many that have been found.
func ReplacePairs(pairs Table, ofRow float64) Demand {
	old := Probe{Table: pairs, Descents: 1, Matches: ofRow}
	d := old.demand(1)
	d.CPU += fireTrigger + ofRow*((1+pairCopies)*writeEntry+(pairCopies-1)*descendIndex)
	return d
}
