package api

import "cmp"

// Limits caps what a request may ask for. The host sets them; a request cannot
// raise them. A zero field means its value in DefaultLimits.
type Limits struct {
	// SQLBytes caps the query's text, and a workload's queries together.
	SQLBytes int `json:"sql_bytes"`
	// SchemaBytes caps the DDL, and the sample data of all tables together.
	SchemaBytes int `json:"schema_bytes"`
	// Nesting caps the depth of expressions, subqueries, views and XML elements.
	Nesting int `json:"nesting"`
	// Tables caps the tables that one query reads, with its views expanded.
	Tables int `json:"tables"`
	// Sites caps a scenario's sites, and a skyline's.
	Sites int `json:"sites"`
	// GridSites caps them in place of Sites, for allocate.
	GridSites int `json:"grid_sites"`
	// Queries caps a workload's queries.
	Queries int `json:"queries"`
	// DataBytes caps a skyline's CSV files together, and an XML document.
	DataBytes int `json:"data_bytes"`
	// Budget caps Search.Budget, and the steps of a skyline, of a path request and of a simulated run.
	Budget int64 `json:"budget"`
	// SearchBytes caps the memory of the search's tables, of a skyline's coordinator, and of a document with its node sets.
	SearchBytes int64 `json:"search_bytes"`
}

// DefaultLimits returns the limits of the library and the command line.
func DefaultLimits() Limits {
	return Limits{
		SQLBytes:    1 << 20,
		SchemaBytes: 64 << 20,
		Nesting:     1000,
		Tables:      2000,
		Sites:       250,
		GridSites:   2000,
		Queries:     500,
		DataBytes:   256 << 20,
		Budget:      1e11,
		SearchBytes: 1 << 30,
	}
}

// OrDefault returns the limits with each zero field set to its default.
func (l Limits) OrDefault() Limits {
	d := DefaultLimits()
	return Limits{
		SQLBytes:    cmp.Or(l.SQLBytes, d.SQLBytes),
		SchemaBytes: cmp.Or(l.SchemaBytes, d.SchemaBytes),
		Nesting:     cmp.Or(l.Nesting, d.Nesting),
		Tables:      cmp.Or(l.Tables, d.Tables),
		Sites:       cmp.Or(l.Sites, d.Sites),
		GridSites:   cmp.Or(l.GridSites, d.GridSites),
		Queries:     cmp.Or(l.Queries, d.Queries),
		DataBytes:   cmp.Or(l.DataBytes, d.DataBytes),
		Budget:      cmp.Or(l.Budget, d.Budget),
		SearchBytes: cmp.Or(l.SearchBytes, d.SearchBytes),
	}
}
