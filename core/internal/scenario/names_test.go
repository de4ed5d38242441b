package scenario

import (
	"testing"

	"github.com/planfront/planfront/core/api"
)

func TestANameWithoutItsQuotesMeansTheDeclaredTable(t *testing.T) {
	cat, _, err := Catalog(api.Scenario{
		Schema: `create schema archive; create table archive."Price List" (price numeric)`,
		Tables: []api.Table{{Name: "archive.Price List", Rows: new(7.0)}},
	}, api.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	if len(cat.Tables) != 1 || cat.Tables[0].Rows != 7 {
		t.Errorf("got %d tables, the first of %g rows", len(cat.Tables), cat.Tables[0].Rows)
	}
}
