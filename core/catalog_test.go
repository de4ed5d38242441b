package core_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

func TestCatalogMergesSchemaTablesAndSamples(t *testing.T) {
	got, err := core.Catalog(api.Scenario{
		Schema: `create table sales.orders (id int primary key, total numeric(10,2), tags text[]);
			create view big as select * from sales.orders where total > 100`,
		Sites:  []api.Site{{Name: "eu"}, {Name: "us"}},
		Tables: []api.Table{{Name: "city", Rows: new(40.0), Sites: []string{"us"}, CSV: "name\nOslo\nBern\n"}},
		Search: api.Search{Method: "no such method"},
	}, api.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	want := &api.Catalog{Views: []string{"big"}, Tables: []api.Table{
		{Name: "sales.orders", PrimaryKey: []string{"id"}, Columns: []api.Column{
			{Name: "id", Type: "int4", NotNull: true}, {Name: "total", Type: "numeric(10,2)"}, {Name: "tags", Type: "text[]"},
		}},
		{Name: "city", Rows: new(40.0), Sites: []string{"us"}, Columns: []api.Column{{Name: "name", Type: "text"}}},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
