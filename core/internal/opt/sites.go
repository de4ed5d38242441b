package opt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

func (p *Problem) siteName(site catalog.SiteID) string { return p.Network.Sites[site].Name }

func (p *Problem) siteList(sites []catalog.SiteID) string {
	names := make([]string, len(sites))
	for i, site := range sites {
		names[i] = strconv.Quote(p.siteName(site))
	}
	return strings.Join(names, " or ")
}

// reaches reports whether a site has a route to the client.
func (p *Problem) reaches(site catalog.SiteID) bool {
	return site == p.Network.Client || p.Network.Routes[site][p.Network.Client].Connected
}

func (p *Problem) replicas(scan *algebra.Scan) []catalog.SiteID {
	// One statement at the client can only mean the client's own copy by the table's name.
	if p.readOnly && slices.Contains(scan.Sites(), p.Network.Client) {
		return []catalog.SiteID{p.Network.Client}
	}
	return slices.DeleteFunc(slices.Clone(scan.Sites()), func(site catalog.SiteID) bool { return !p.reaches(site) })
}

// rankSites lists the sites that may run operators, those with the most of the query's data first.
func (p *Problem) rankSites() error {
	type stored struct {
		table    *catalog.Table
		fragment *catalog.Fragment
	}
	held, counted := make([]float64, len(p.Network.Sites)), map[stored]bool{}
	for _, scan := range p.Query.Root.Scans() {
		replicas, size := p.replicas(scan), sizeOf(scan)
		if len(replicas) == 0 {
			return p.unreachable(scan.Table, scan.Sites())
		}
		if part := (stored{scan.Table, scan.Fragment}); !counted[part] {
			counted[part] = true
			for _, site := range replicas {
				held[site] += size.Rows * size.Width
			}
		}
	}
	sites := []catalog.SiteID{p.Network.Client}
	for site := range catalog.SiteID(len(held)) {
		if site != p.Network.Client && p.reaches(site) {
			sites = append(sites, site)
		}
	}
	// The client leads whatever it holds, since every plan ends there.
	fullerFirst := func(a, b catalog.SiteID) int { return cmp.Compare(held[b], held[a]) }
	slices.SortStableFunc(sites[1:], fullerFirst)
	p.search.Sites, p.biggest = sites, slices.MinFunc(sites, fullerFirst)
	return nil
}

// Sites returns those that may run operators: the client, and then those with the most of the query's data first.
func (p *Problem) Sites() []catalog.SiteID { return p.search.Sites }

// Biggest returns the site that holds the most of the query's data.
func (p *Problem) Biggest() catalog.SiteID { return p.biggest }
