package joinindex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

// keepPeriodically writes the DDL of an index whose site lacks some of its tables' rows.
func (c *candidate) keepPeriodically(advice *api.JoinIndexAdvice, site catalog.SiteID, network *catalog.Network) {
	f := &foreignTables{candidate: c, site: site, network: network}
	pairs, left := quote.Name(c.name), f.rowsOf(c.tables[0])
	right := left
	if c.tables[0] != c.tables[1] {
		right = f.rowsOf(c.tables[1])
	}
	advice.Refresh = api.RefreshPeriodically
	advice.Promise = "No transaction spans the sites, so the index holds the pairs of its last refresh. Until the next one, " +
		"plans that read it miss new matches and keep those that an update has ended. Declare it only where such answers will do."
	advice.DDL = "-- Run at " + f.server(site) + ", with a postgres_fdw server and a user mapping for each of: " + strings.Join(f.servers, ", ") + ".\n" +
		statements("begin") + f.imports + statements(
		"create materialized view "+pairs+" as\n  "+c.pairsOf(left, right, "\n  "),
		"create unique index on "+pairs+" ("+c.ordered(0)+")",
		"create index on "+pairs+" ("+c.ordered(1)+")",
		"analyze "+pairs,
		"commit",
	)
	advice.RefreshSQL = statements("refresh materialized view concurrently " + pairs)
	advice.DropSQL = statements("drop materialized view "+pairs, "drop schema "+strings.Join(f.schemas, ", ")+" cascade")
}

// foreignTables brings other sites' tables to that of an index, each in a schema of its own.
type foreignTables struct {
	*candidate
	site    catalog.SiteID
	network *catalog.Network
	imports string
	// servers and schemas are quoted names.
	servers, schemas []string
}

func (f *foreignTables) server(site catalog.SiteID) string {
	return quote.Name(clipped(f.network.Sites[site].Name, catalog.LongestName))
}

// rowsOf returns a FROM item with all the rows of a table.
func (f *foreignTables) rowsOf(table *catalog.Table) string {
	paths := map[catalog.SiteID]string{f.site: pathOf(table)}
	nearest := func(sites []catalog.SiteID) string {
		from := slices.MinFunc(sites, func(a, b catalog.SiteID) int { return cmp.Compare(f.hops(a), f.hops(b)) })
		if paths[from] == "" {
			paths[from] = f.imported(table, from)
		}
		return paths[from]
	}
	if len(table.Fragments) == 0 {
		return nearest(table.Sites)
	}
	var parts []string
	for _, fragment := range table.Fragments {
		parts = append(parts, "select * from "+nearest(fragment.Sites)+" where "+unparse.Expr(f.fragments, f.fragments.Fragments[fragment]))
	}
	return "(\n    " + strings.Join(parts, "\n    union all ") + "\n  )"
}

// hops counts the links from a site to that of the index.
func (f *foreignTables) hops(from catalog.SiteID) int {
	switch route := f.network.Routes[from][f.site]; {
	case from == f.site:
		return 0
	case route.Connected:
		return 1 + len(route.Via)
	}
	return len(f.network.Sites)
}

func (f *foreignTables) imported(table *catalog.Table, from catalog.SiteID) string {
	schema, server, name := quote.Name(f.name+"_remote_"+strconv.Itoa(len(f.schemas)+1)), f.server(from), table.Name.Qualified()
	f.schemas = append(f.schemas, schema)
	if !slices.Contains(f.servers, server) {
		f.servers = append(f.servers, server)
	}
	f.imports += statements(
		"create schema "+schema,
		"import foreign schema "+quote.Name(name.Schema)+" limit to ("+quote.Name(name.Object)+") from server "+server+" into "+schema,
	)
	return schema + "." + quote.Name(name.Object)
}

// mayGather reports whether every column that building the index reads may reach a site.
func (c *candidate) mayGather(site catalog.SiteID) bool {
	for side, table := range c.tables {
		columns := slices.Concat(c.keys[side], c.read[side])
		for _, fragment := range table.Fragments {
			for id := range c.fragments.Fragments[fragment].Columns().All() {
				columns = append(columns, c.fragments.Columns[id].Stored)
			}
		}
		if slices.ContainsFunc(columns, func(column *catalog.Column) bool { return column == nil || !table.MayReach(column, site) }) {
			return false
		}
	}
	return true
}
