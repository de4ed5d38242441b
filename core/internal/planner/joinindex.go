package planner

import (
	"context"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/estimate"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
	"github.com/planfront/planfront/core/internal/opt/search"
)

// addJoinIndexes puts the trees that read other copies or use join indexes first among the problem's alternatives,
// and reports whether the search should go on to alternatives. Reducing says whether it would have anyway.
func (t *translation) addJoinIndexes(ctx context.Context, known []api.KnownRows, reducing bool) bool {
	reachable := slices.DeleteFunc(slices.Clone(t.joinIndexes), func(index *rewrite.JoinIndex) bool {
		return !slices.ContainsFunc(index.Pairs.Sites, t.reaches)
	})
	own := t.variant
	roots := slices.Clone(t.otherCopies)
	for _, detour := range rewrite.Detours(ctx, t.query, reachable) {
		q := *t.query
		q.Root = detour.Root
		rejoined := make([]estimate.Rejoined, len(detour.Uses))
		for i, use := range detour.Uses {
			rejoined[i] = estimate.Rejoined{Before: use.Joined, After: use.Through}
		}
		if estimator, err := own.estimator.Detour(&q, knownThrough(known, detour.Uses), rejoined); err == nil {
			roots = append(roots, t.trees(q.Root, variant{reducers: []string{api.JoinIndexKind}, estimator: estimator, uses: detour.Uses})...)
		}
	}
	t.variant, t.problem.Alternatives = own, append(roots, t.problem.Alternatives...)
	if !reducing && len(roots) > 0 {
		seen := map[*search.Node]bool{}
		for _, root := range append([]*search.Node{t.problem.Root}, roots...) {
			forbidSemijoins(root, seen)
		}
	}
	return reducing || len(roots) > 0
}

func forbidSemijoins(n *search.Node, seen map[*search.Node]bool) {
	if seen[n] {
		return
	}
	if seen[n] = true; n.Block != nil {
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

// isJoinIndex reports whether the table holds the pairs of an index that the variant uses.
func (v *variant) isJoinIndex(table *catalog.Table) bool {
	return slices.ContainsFunc(v.uses, func(use rewrite.IndexUse) bool { return use.Index.Pairs == table })
}

// indexResidencies returns what the copies of keys in the variant's indexes must keep to.
func (v *variant) indexResidencies() (found []residency) {
	for _, use := range v.uses {
		found = append(found, residenciesOf(use.Index.Pairs)...)
	}
	return found
}
