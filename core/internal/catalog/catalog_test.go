package catalog

import "testing"

func TestTableLookup(t *testing.T) {
	cat := &Catalog{Tables: []*Table{
		{Name: Name{Object: "orders"}},
		{Name: Name{Schema: "archive", Object: "orders"}},
		{Name: Name{Schema: "sales", Object: "region"}},
		{Name: Name{Schema: "sales", Object: "log"}},
		{Name: Name{Schema: "archive", Object: "log"}},
		{Name: Name{Object: "Quoted"}},
		{Name: Name{Object: "FromJSON"}, LooseNames: true},
	}}
	for name, want := range map[Name]string{
		{Object: "orders"}:                     "orders",
		{Schema: "public", Object: "orders"}:   "orders",
		{Schema: "archive", Object: "orders"}:  "archive.orders",
		{Schema: "sales", Object: "orders"}:    "",
		{Object: "region"}:                     "sales.region",
		{Schema: "public", Object: "region"}:   "",
		{Object: "log"}:                        "",
		{Object: "quoted"}:                     "",
		{Schema: "public", Object: "fromjson"}: "FromJSON",
	} {
		got := ""
		if table := cat.Table(name); table != nil {
			got = table.Name.String()
		}
		if got != want {
			t.Errorf("%#v finds %q, want %q", name, got, want)
		}
	}
}

func TestKeysIgnoreOrderButIndexesDoNot(t *testing.T) {
	a, b, table := &Column{Name: "a"}, &Column{Name: "b"}, &Table{}
	for _, columns := range [][]*Column{{a, b}, {b, a}, {a, b}} {
		table.AddKey(columns)
		table.AddIndex(Index{Columns: columns})
	}
	if len(table.Keys) != 1 || len(table.Indexes) != 2 || table.HasKey([]*Column{a}) || table.HasKey(nil) {
		t.Errorf("got keys %v and indexes %v", table.Keys, table.Indexes)
	}
}
