package rewrite

import (
	"context"
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// Alternative is another tree with the query's answer, which may send less between sites.
type Alternative struct {
	Root *algebra.Node
	// Rules names the reducers that led to it.
	Rules []string
}

// Reductions returns a few alternatives to a rewritten query's tree, for the search to cost.
// Unlike a rule, a reducer pays only for some sizes and placements, so it consults rows.
func Reductions(q *algebra.Query, rows func(*algebra.Node) float64) []Alternative {
	r := &explorer{rewriter: &rewriter{ctx: context.Background(), q: q}, rows: rows}
	trees := []Alternative{{Root: q.Root}}
	trees = append(trees, r.offers(joinFragments, trees, 2)...)
	trees = append(trees, r.offers(filterSubquery, trees, 2)...)
	early := r.offers(aggregateEarly, trees, 3)
	trees = slices.Concat(trees, early, r.offers(aggregateEarly, early, 2))
	// These two rarely lose, so only the base tree is also kept without them.
	for i, tree := range trees {
		reduced := r.everywhere(limitEarly, r.everywhere(aggregateFragments, tree))
		if i > 0 {
			trees[i] = reduced
		} else if reduced.Root != tree.Root {
			trees = append(trees, reduced)
		}
	}
	return append(trees, r.offers(fetchLate, trees, 2)...)[1:]
}

// reducer offers replacements for a node, the most promising first.
type reducer struct {
	name    string
	options func(*explorer, *algebra.Node) []*algebra.Node
}

// explorer is a rewriter that may also consult estimates.
type explorer struct {
	*rewriter
	rows func(*algebra.Node) float64
}

// worthwhile is the factor by which a reducer must be expected to cut rows.
const worthwhile = 1.25

// offers returns up to a number of trees that each differ from one of the given ones in one node.
func (r *explorer) offers(by reducer, trees []Alternative, most int) []Alternative {
	var offers []Alternative
	for _, tree := range slices.Backward(trees) {
		for _, n := range reducible(tree.Root) {
			r.root = tree.Root
			for _, option := range by.options(r, n) {
				offers = append(offers, r.replaced(tree, by, n, option))
				if len(offers) == most {
					return offers
				}
			}
		}
	}
	return offers
}

// everywhere takes a reducer's first option at each node that has one.
func (r *explorer) everywhere(by reducer, tree Alternative) Alternative {
	candidates, changed := reducible(tree.Root), false
	var visit func(*algebra.Node) *algebra.Node
	visit = func(n *algebra.Node) *algebra.Node {
		visited := n.MapChildren(visit)
		if slices.Contains(candidates, n) {
			if options := by.options(r, visited); options != nil {
				visited, changed = options[0], true
			}
		}
		return visited
	}
	if root := visit(tree.Root); changed {
		return r.replaced(tree, by, tree.Root, root)
	}
	return tree
}

func (r *explorer) replaced(tree Alternative, by reducer, old, replacement *algebra.Node) Alternative {
	root := mapTopmost(tree.Root, func(n *algebra.Node) bool { return n == old }, func(*algebra.Node) *algebra.Node { return replacement })
	r.root, r.firings, r.budget = root, nil, budget{size: r.size}
	r.run(pushDown, pullUpProjection, mergeOperators, pruneColumns)
	if r.refusal != nil {
		return tree
	}
	rules := tree.Rules
	if !slices.Contains(rules, by.name) {
		rules = append(slices.Clip(rules), by.name)
	}
	return Alternative{Root: r.root, Rules: rules}
}

// reducible returns the nodes that may be reduced: those that run once, on tables that no one site holds.
func reducible(root *algebra.Node) []*algebra.Node {
	var nodes []*algebra.Node
	known := map[*algebra.Node]siteSet{}
	var visit func(*algebra.Node)
	visit = func(n *algebra.Node) {
		if isRecursive(n) || !n.Free().Empty() {
			return
		}
		switch n.Op.(type) {
		case *algebra.Aggregate, *algebra.Limit, *algebra.Join:
			if !n.Has(algebra.Volatile) && (len(n.Inputs) == 2 || commonSitesCached(n, known).none()) {
				nodes = append(nodes, n)
			}
		}
		for _, child := range n.Children() {
			visit(child)
		}
	}
	visit(root)
	return nodes[:min(len(nodes), mostReducible)]
}

// mostReducible bounds the nodes that are tried, the topmost first, as each try looks at all below it.
const mostReducible = 200

// siteSet is some sites; nil stands for all of them.
type siteSet []catalog.SiteID

func (p siteSet) none() bool { return p != nil && len(p) == 0 }

func (p siteSet) and(other siteSet) siteSet {
	if p == nil {
		return other
	} else if other == nil {
		return p
	}
	return slices.DeleteFunc(slices.Clone(p), func(site catalog.SiteID) bool { return !slices.Contains(other, site) })
}

// commonSites returns the sites that hold every table of the tree.
func commonSites(n *algebra.Node) siteSet { return commonSitesCached(n, map[*algebra.Node]siteSet{}) }

func commonSitesCached(n *algebra.Node, known map[*algebra.Node]siteSet) siteSet {
	sites, found := known[n]
	if found {
		return sites
	}
	if scan, ok := n.Op.(*algebra.Scan); ok {
		sites = scan.Sites()
	}
	for _, child := range n.Children() {
		sites = sites.and(commonSitesCached(child, known))
	}
	known[n] = sites
	return sites
}
