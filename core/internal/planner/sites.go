package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
)

func (t *translation) siteName(site catalog.SiteID) string { return t.network.Sites[site].Name }

// reaches reports whether a site has a route to the client. Links hold in both
// directions, so all such sites have routes to each other.
func (t *translation) reaches(site catalog.SiteID) bool {
	return site == t.network.Client || t.network.Routes[site][t.network.Client].Connected
}

func (t *translation) replicas(table *catalog.Table) []catalog.SiteID {
	return slices.DeleteFunc(slices.Clone(table.Sites), func(site catalog.SiteID) bool { return !t.reaches(site) })
}

// rankSites lists the sites that may run operators, those with the most of the query's data first.
func (t *translation) rankSites() error {
	held := make([]float64, len(t.network.Sites))
	for _, table := range t.tables {
		replicas := t.replicas(table)
		if len(replicas) == 0 {
			return t.unreachable(table)
		}
		for _, site := range replicas {
			size := sizeOf(table)
			held[site] += size.Rows * size.Width
		}
	}
	sites := []catalog.SiteID{t.network.Client}
	for site := range catalog.SiteID(len(held)) {
		if site != t.network.Client && t.reaches(site) {
			sites = append(sites, site)
		}
	}
	// The client leads whatever it holds, since every plan ends there.
	fullerFirst := func(a, b catalog.SiteID) int { return cmp.Compare(held[b], held[a]) }
	slices.SortStableFunc(sites[1:], fullerFirst)
	t.problem.Sites, t.biggest = sites, slices.MinFunc(sites, fullerFirst)
	return nil
}

func (t *translation) unreachable(table *catalog.Table) error {
	names := make([]string, len(table.Sites))
	for i, site := range table.Sites {
		names[i] = fmt.Sprintf("%q", t.siteName(site))
	}
	message := fmt.Sprintf("no links lead from table %q at %s to the client %q", table.Name, strings.Join(names, " or "), t.siteName(t.network.Client))
	return &api.Error{Code: api.Unreachable, Path: "links", Message: message}
}

// warnings names the guesses about the tables that the query reads.
func (t *translation) warnings() []string {
	var warnings, unsized, unplaced []string
	for _, table := range t.tables {
		if table.RowsGuessed {
			unsized = append(unsized, table.Name.String())
		}
		if table.SitesGuessed {
			unplaced = append(unplaced, table.Name.String())
		}
	}
	if len(unsized) > 0 {
		warnings = append(warnings, fmt.Sprintf(`no row count for %s: assuming %d rows; set "rows" in "tables"`, listed(unsized, 6), catalog.DefaultRows))
	}
	if len(unplaced) > 0 {
		warnings = append(warnings, fmt.Sprintf(`no site for %s: assuming the client, %s; set "sites" in "tables"`, listed(unplaced, 6), t.siteName(t.network.Client)))
	}
	return warnings
}

// listed writes at most a number of names as prose, and counts the rest.
func listed(names []string, most int) string {
	last := len(names) - 1
	switch {
	case last == 0:
		return names[0]
	case last >= most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
