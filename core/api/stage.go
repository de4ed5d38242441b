package api

// Stage is the part of a plan that one site runs as one query.
//
// A stage's SQL reads stored tables, and each of its inputs as a table with the
// input's Name. Whoever runs a plan brings those tables to the stage's site,
// sets the stage's Session, and runs all of a site's stages in one snapshot,
// under the client's settings. In any SQL of a stage, $n is the query's own
// parameter n, whose value is to be bound without a type.
type Stage struct {
	// Name is a plain identifier that no table of the query has.
	Name string `json:"name"`
	// Site runs the query.
	Site string `json:"site"`
	// SQL is one SELECT. Its columns have different names, except in a plan's last stage.
	SQL string `json:"sql"`
	// Columns are those of SQL, in order. There are none if its rows only count, or if the scenario does not declare them.
	Columns []StageColumn `json:"columns,omitzero"`
	// Inputs names the earlier stages that SQL reads, at this site or at others.
	Inputs []string `json:"inputs,omitzero"`
	// Session lists the values of the client's session that SQL and Counts read.
	Session []SessionValue `json:"session,omitzero"`
	// Summary says what the stage yields, such as "keys of orders and customer".
	Summary string `json:"summary"`
	// Rows is the estimated output.
	Rows float64 `json:"rows"`
	// Bytes is Rows times the width of the columns.
	Bytes float64 `json:"bytes"`
	// Seconds is the predicted time of its operators, and of bringing its inputs and taking its rows away.
	Seconds float64 `json:"seconds,omitzero"`
	// Variable is the part of Seconds that grows with the inputs and the output: transfers and look-ups.
	Variable float64 `json:"variable,omitzero"`
	// Joins has the Method of each of its joins.
	Joins []string `json:"joins,omitzero"`
	// Divisible names inputs of which any one may come in parts: the stage's rows are those for each part, together.
	Divisible []string `json:"divisible,omitzero"`
	// Follows, if set, is a join with its estimate. It has as many rows as the stage or, if AtLeast, no fewer.
	Follows *KnownRows `json:"follows,omitzero"`
	// AtLeast is set if the stage has groups of that join's rows, or the matching rows of one of its inputs.
	AtLeast bool `json:"at_least,omitzero"`
	// Collates is set when the rows may depend on the site's default collation,
	// as they do after sorting text or changing its case.
	Collates bool `json:"collates,omitzero"`
	// Counts measure the stage's joins, for a scenario's KnownRows.
	Counts []Count `json:"counts,omitzero"`
}

// IndexLookup is the method of a join that looks each row's matches up in an index.
const IndexLookup = "index lookup"

// StageColumn is a column of a stage's rows.
type StageColumn struct {
	Name string `json:"name"`
	// Type is pg_type's name with a stored column's modifier, as in "int4", "numeric(12,2)" or "text[]".
	// A domain has its base type's. It is empty where the planner does not know it.
	Type string `json:"type,omitzero"`
}

// SessionValue is a value such as now() or current_user, which is the client's
// wherever it is used, and the same in every stage of a plan.
type SessionValue struct {
	// Setting is the name under which stages read it with current_setting.
	Setting string `json:"setting"`
	// SQL is the expression for the setting's text. It is evaluated once, at the client.
	SQL string `json:"sql"`
	// Clock is set when the value follows from the time.
	Clock bool `json:"clock,omitzero"`
}

// Count is a query for the true size of a join. It runs where its stage does, once the stage's inputs are there.
type Count struct {
	// KnownRows holds the joined aliases, and the estimate.
	KnownRows
	// SQL yields one number.
	SQL string `json:"sql"`
	// Inputs names those of the stage's on which the number depends.
	Inputs []string `json:"inputs,omitzero"`
}
