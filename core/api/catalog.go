package api

// Catalog is what a scenario's schema, tables and samples declare together.
type Catalog struct {
	// Tables have their columns' names and types, primary key, rows and sites.
	// Rows and Sites are nil where the scenario leaves them to a default.
	Tables []Table `json:"tables"`
	// Views names the schema's views.
	Views []string `json:"views"`
}
