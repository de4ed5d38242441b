package opt

import (
	"cmp"
	"maps"
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
)

// Copies of a table lag behind each other, so a plan that took a row's key from one and its other
// columns from another could lose the row. The search places each scan on its own. Where scans
// must agree, their copy is therefore chosen before it, and other choices are other trees.

// copies holds the site of each source that a tree is not free to read anywhere.
type copies map[algebra.Source]catalog.SiteID

// mostChoices caps the trees that differ only in their copies.
const mostChoices = 4

// tie is some scans that must all read at one of some sites.
type tie struct {
	scans []*algebra.Scan
	sites []catalog.SiteID
}

// copyChoices returns the ways to give a tree's tied scans their copies: one for each
// favoured site, starting with the client. There is none if the ties contradict each other.
func (p *Problem) copyChoices(root *algebra.Node, uses []rewrite.IndexUse) []copies {
	ties := p.ties(root, uses)
	if slices.ContainsFunc(ties, func(group tie) bool { return len(group.sites) == 0 }) {
		return nil
	}
	var all []copies
	for _, favoured := range p.search.Sites {
		choice := copies{}
		for _, group := range ties {
			site := favoured
			if !slices.Contains(group.sites, site) {
				site = slices.MinFunc(group.sites, p.byRank)
			}
			for _, scan := range group.scans {
				choice[scan.Source()] = site
			}
		}
		if !slices.ContainsFunc(all, func(other copies) bool { return maps.Equal(other, choice) }) {
			all = append(all, choice)
		}
		if len(all) == mostChoices || len(ties) == 0 {
			break
		}
	}
	return all
}

func (p *Problem) byRank(a, b catalog.SiteID) int {
	return cmp.Compare(slices.Index(p.search.Sites, a), slices.Index(p.search.Sites, b))
}

// ties returns groups that share no source.
func (p *Problem) ties(root *algebra.Node, uses []rewrite.IndexUse) (ties []tie) {
	add := func(scans ...*algebra.Scan) {
		joined := tie{scans: scans, sites: p.replicas(scans[0])}
		ties = slices.DeleteFunc(ties, func(other tie) bool {
			if !slices.ContainsFunc(scans, other.has) {
				return false
			}
			joined.scans = append(joined.scans, other.scans...)
			return true
		})
		for _, scan := range joined.scans {
			joined.sites = slices.DeleteFunc(joined.sites, func(site catalog.SiteID) bool { return !slices.Contains(p.replicas(scan), site) })
		}
		ties = append(ties, joined)
	}
	scans, rereads := root.Scans(), root.Rereads()
	for _, scan := range scans {
		if rereads[scan.Source()] && len(p.replicas(scan)) > 1 {
			delete(rereads, scan.Source())
			add(scan)
		}
	}
	// A join index repeats what the copies beside it hold, so it stands in for no others.
	for _, use := range uses {
		pairs := scans[slices.IndexFunc(scans, func(scan *algebra.Scan) bool { return scan.Table == use.Index.Pairs && scan.Alias == use.Alias })]
		for _, scan := range indexedBy(root, use) {
			if slices.ContainsFunc(scan.Sites(), func(site catalog.SiteID) bool { return slices.Contains(pairs.Sites(), site) }) && len(scan.Sites()) > 1 {
				add(pairs, scan)
			}
		}
	}
	return ties
}

func (group tie) has(scan *algebra.Scan) bool {
	return slices.ContainsFunc(group.scans, func(other *algebra.Scan) bool { return other.Source() == scan.Source() })
}

// indexedBy returns the scans of the two tables that a join index joins.
func indexedBy(root *algebra.Node, use rewrite.IndexUse) (scans []*algebra.Scan) {
	for n := range root.Walk() {
		if slices.ContainsFunc(n.Defines(), use.Through.Has) {
			scans = append(scans, n.Scans()...)
		}
	}
	return slices.DeleteFunc(scans, func(scan *algebra.Scan) bool { return scan.Table == use.Index.Pairs })
}

// readAt returns the sites at which the tree being translated may run a scan.
func (t *translator) readAt(scan *algebra.Scan) []catalog.SiteID {
	if site, chosen := t.copies[scan.Source()]; chosen {
		return []catalog.SiteID{site}
	}
	return t.problem.replicas(scan)
}
