package cost

// What a temporary table takes beyond its rows' bytes, in CPU seconds on the reference machine.
const (
	// createTable enters the table in the catalog, makes its files, and drops it again.
	createTable = 3e-3
	// writeRow forms a row and puts it on a page.
	writeRow = 200e-9
	// finishAggregate sets up one group's state for an aggregate, and turns it into a value.
	finishAggregate = 500e-9
	// analyzeValue sorts one sampled value for the table's statistics.
	analyzeValue = 300e-9
	// analyzedRows is the size of PostgreSQL's sample.
	analyzedRows = 30_000
)

// Temporary creates a table of some columns, writes rows to it and analyzes it. Some of the columns may be
// aggregates, which Group prices for the few groups that a query returns, and not for a table's worth.
func Temporary(rows Flow, columns, aggregates int) Demand {
	sampled := min(rows.Rows, analyzedRows)
	return Demand{
		CPU:  createTable + rows.Rows*(writeRow+float64(aggregates)*finishAggregate) + rows.output() + sampled*(readRow+float64(columns)*analyzeValue),
		Disk: Table{Rows: rows.Rows, Width: rows.Width}.bytes(),
	}
}
