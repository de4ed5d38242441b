package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

func (t *translation) siteName(site catalog.SiteID) string { return t.network.Sites[site].Name }

func (t *translation) siteList(sites []catalog.SiteID) string {
	names := make([]string, len(sites))
	for i, site := range sites {
		names[i] = strconv.Quote(t.siteName(site))
	}
	return strings.Join(names, " or ")
}

// reaches reports whether a site has a route to the client.
func (t *translation) reaches(site catalog.SiteID) bool {
	return site == t.network.Client || t.network.Routes[site][t.network.Client].Connected
}

func (t *translation) replicas(scan *algebra.Scan) []catalog.SiteID {
	// One statement at the client can only mean the client's own copy by the table's name.
	if t.readOnly && slices.Contains(scan.Sites(), t.network.Client) {
		return []catalog.SiteID{t.network.Client}
	}
	return slices.DeleteFunc(slices.Clone(scan.Sites()), func(site catalog.SiteID) bool { return !t.reaches(site) })
}

// rankSites lists the sites that may run operators, those with the most of the query's data first.
func (t *translation) rankSites() error {
	type stored struct {
		table    *catalog.Table
		fragment *catalog.Fragment
	}
	held, counted := make([]float64, len(t.network.Sites)), map[stored]bool{}
	for _, scan := range t.scans {
		replicas, size := t.replicas(scan), sizeOf(scan)
		if len(replicas) == 0 {
			return t.unreachable(scan.Table, scan.Sites())
		}
		if part := (stored{scan.Table, scan.Fragment}); !counted[part] {
			counted[part] = true
			for _, site := range replicas {
				held[site] += size.Rows * size.Width
			}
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
	t.problem.Sites = sites
	t.baselines = []baseline{{t.network.Client, "ship everything to the client"}, {slices.MinFunc(sites, fullerFirst), "run at the biggest site"}}
	return nil
}

// warnings names the guesses about the tables that the query reads.
func (t *translation) warnings() []string {
	var warnings, unsized, unplaced []string
	assumed := "the client, " + t.siteName(t.network.Client)
	for _, scan := range t.scans {
		name := scan.Table.Name.String()
		if scan.Table.RowsGuessed && !slices.Contains(unsized, name) {
			unsized = append(unsized, name)
		}
		if scan.Table.SitesGuessed && !slices.Contains(unplaced, name) {
			if unplaced = append(unplaced, name); scan.Table.Sites[0] != t.network.Client {
				assumed = "one site after another"
			}
		}
	}
	if len(unsized) > 0 {
		warnings = append(warnings, fmt.Sprintf(`no row count for %s: assuming %d rows; set "rows" in "tables"`, listed(unsized, 6), catalog.DefaultRows))
	}
	if len(unplaced) > 0 {
		warnings = append(warnings, fmt.Sprintf(`no site for %s: assuming %s; set "sites" in "tables"`, listed(unplaced, 6), assumed))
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
