package opt

import (
	"context"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/estimate"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
	"github.com/planfront/planfront/core/internal/opt/search"
)

// addAlternatives gives the search the other trees for the query, and reports whether it is to go on to those and to semijoins.
func (p *Problem) addAlternatives(ctx context.Context, indexes []*rewrite.JoinIndex) bool {
	always := p.otherCopies
	if p.inPlace != nil {
		always = slices.Concat(always, p.alternative(p.inPlace, nil))
	}
	wanted := p.Scenario.Search.Reducers
	if len(p.search.Sites) > 1 && (wanted == nil || *wanted) {
		reductions := p.reductions()
		p.search.Alternatives = slices.Concat(always, p.throughJoinIndexes(ctx, indexes), reductions)
		return true
	}
	p.search.Alternatives = slices.Concat(always, p.throughJoinIndexes(ctx, indexes))
	if len(p.search.Alternatives) == 0 {
		return false
	}
	seen := map[*search.Node]bool{}
	for _, root := range append([]*search.Node{p.search.Root}, p.search.Alternatives...) {
		forbidSemijoins(root, seen)
	}
	return true
}

func (p *Problem) reductions() (roots []*search.Node) {
	for _, alternative := range rewrite.Reductions(p.Query, p.own.estimator.Rows) {
		roots = append(roots, p.alternative(alternative.Root, alternative.Rules)...)
	}
	return roots
}

func (p *Problem) alternative(root *algebra.Node, reducers []string) []*search.Node {
	q := p.withRoot(root)
	estimator, err := p.estimator(q)
	// An alternative may lack a table that known_rows names.
	if err != nil {
		return nil
	}
	return p.trees(q.Root, translator{reducers: reducers, estimator: estimator})
}

// withRoot returns the query with another tree, split so that its sites can run it.
func (p *Problem) withRoot(root *algebra.Node) *algebra.Query {
	root = p.split(root)
	q := *p.Query
	q.Root = root
	return &q
}

func (p *Problem) throughJoinIndexes(ctx context.Context, indexes []*rewrite.JoinIndex) (roots []*search.Node) {
	usable := slices.DeleteFunc(slices.Clone(indexes), func(index *rewrite.JoinIndex) bool {
		return !slices.ContainsFunc(index.Pairs.Sites, p.reaches) || estimatePairs(ctx, index) != nil
	})
	for _, detour := range rewrite.Detours(ctx, p.Query, usable) {
		q := p.withRoot(detour.Root)
		rejoined := make([]estimate.Rejoined, len(detour.Uses))
		for i, use := range detour.Uses {
			rejoined[i] = estimate.Rejoined{Before: use.Joined, After: use.Through}
		}
		if estimator, err := p.own.estimator.Detour(q, knownThrough(p.Scenario.KnownRows, detour.Uses), rejoined); err == nil {
			roots = append(roots, p.trees(q.Root, translator{reducers: []string{api.JoinIndexKind}, estimator: estimator, uses: detour.Uses})...)
		}
	}
	return roots
}

// estimatePairs gives an index the rows of its join, unless the scenario has stated them.
func estimatePairs(ctx context.Context, index *rewrite.JoinIndex) (err error) {
	if index.Pairs.RowsGuessed {
		index.Pairs.Rows, err = Rows(ctx, index.Definition)
		index.Pairs.RowsGuessed = err != nil
	}
	return err
}

func forbidSemijoins(n *search.Node, seen map[*search.Node]bool) {
	if seen[n] {
		return
	}
	seen[n] = true
	if n.Block != nil {
		n.Block.Semijoin = nil
	}
	for _, input := range n.Inputs {
		forbidSemijoins(input, seen)
	}
}

// knownThrough restates known_rows for a tree in which two tables are joined only together with their index.
func knownThrough(known []api.KnownRows, uses []rewrite.IndexUse) []api.KnownRows {
	known = slices.Clone(known)
	for i, entry := range known {
		for _, use := range uses {
			if slices.Contains(entry.Tables, use.Aliases[0]) && slices.Contains(entry.Tables, use.Aliases[1]) {
				known[i].Tables = append(slices.Clip(known[i].Tables), use.Alias)
			}
		}
	}
	return known
}

// isJoinIndex reports whether the table holds the pairs of an index that the tree uses.
func (t *translator) isJoinIndex(table *catalog.Table) bool {
	return slices.ContainsFunc(t.uses, func(use rewrite.IndexUse) bool { return use.Index.Pairs == table })
}

// indexResidencies returns what the copies of keys in the tree's indexes must keep to.
func (t *translator) indexResidencies() (found []residency) {
	for _, use := range t.uses {
		found = append(found, residenciesOf(use.Index.Pairs)...)
	}
	return found
}
