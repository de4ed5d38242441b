package planner

import (
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/scenario"
)

// Describe lists a scenario's tables and views.
func Describe(s api.Scenario, limits api.Limits) (*api.Catalog, error) {
	// A fault in the question must not hide the tables.
	s.SQL, s.KnownRows, s.Objectives, s.Max, s.Search = "select", nil, nil, api.Max{}, api.Search{}
	if err := scenario.Check(s, limits); err != nil {
		return nil, err
	}
	cat, _, err := scenario.Catalog(s, limits)
	if err != nil {
		return nil, err
	}
	described := &api.Catalog{Tables: []api.Table{}, Views: []string{}}
	for _, table := range cat.Tables {
		described.Tables = append(described.Tables, describeTable(table, cat.Network.Sites))
	}
	for _, view := range cat.Views {
		described.Views = append(described.Views, view.Name.String())
	}
	return described, nil
}

func describeTable(table *catalog.Table, sites []catalog.Site) api.Table {
	described := api.Table{Name: table.Name.String()}
	if len(table.PrimaryKey) > 0 {
		described.PrimaryKey = catalog.ColumnNames(table.PrimaryKey)
	}
	if !table.RowsGuessed {
		described.Rows = new(table.Rows)
	}
	for _, site := range table.Sites {
		if !table.SitesGuessed {
			described.Sites = append(described.Sites, sites[site].Name)
		}
	}
	for _, column := range table.Columns {
		described.Columns = append(described.Columns, api.Column{Name: column.Name, Type: typeName(column.Type), NotNull: column.NotNull})
	}
	return described
}

func typeName(t catalog.Type) string {
	name := t.Name
	switch {
	case t.Scale != 0:
		name += "(" + strconv.Itoa(t.Length) + "," + strconv.Itoa(t.Scale) + ")"
	case t.Length != 0:
		name += "(" + strconv.Itoa(t.Length) + ")"
	}
	if t.Array {
		name += "[]"
	}
	return name
}
