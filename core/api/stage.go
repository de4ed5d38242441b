package api

// Stage is the part of a plan that one site runs as one query.
//
// A stage's SQL reads stored tables, and each of its inputs as a table with the
// input's Name. Whoever runs a plan brings those tables to the stage's site, in
// a schema that comes first on the search path.
type Stage struct {
	// Name is a plain identifier that no table of the query has.
	Name string `json:"name"`
	// Site runs the query.
	Site string `json:"site"`
	// SQL is one SELECT. Its columns have different names, except in a plan's last stage.
	SQL string `json:"sql"`
	// Inputs names the earlier stages that SQL reads, at this site or at others.
	Inputs []string `json:"inputs,omitzero"`
	// Summary says what the stage yields, such as "keys of orders and customer".
	Summary string `json:"summary"`
	// Rows is the estimated output.
	Rows float64 `json:"rows"`
	// Bytes is Rows times the width of the columns.
	Bytes float64 `json:"bytes"`
	// Collates is set when the rows may depend on the site's default collation,
	// as they do after sorting text or changing its case.
	Collates bool `json:"collates,omitzero"`
	// Counts measure the stage's joins, for a scenario's KnownRows.
	Counts []Count `json:"counts,omitzero"`
}

// Count is a query for the true size of a join. It runs where its stage does, once the stage's inputs are there.
type Count struct {
	// KnownRows holds the joined aliases, and the estimate.
	KnownRows
	// SQL yields one number.
	SQL string `json:"sql"`
}
