package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// joinFragments joins each fragment of a table where it lies: with the like fragment
// of a table that is split on the join's columns, and with smaller tables that are sent there.
//
// Identity: (F1 union all F2) join B = (F1 join B) union all (F2 join B).
// Precondition: B gives the same rows at each read. A fragment of B stands for B only if the join equates the
// columns of two equal predicates.
//
//	orders o join items i on i.region = o.region and ...   -- one join per region, if both are split by it
//	the same on i.order_id = o.id alone                    -- not paired: a match could be anywhere
var joinFragments = reducer{"join-fragments", func(r *explorer, n *algebra.Node) []*algebra.Node {
	if len(r.q.Fragments) == 0 || joinKind(n) != algebra.Inner || !n.Reorderable() {
		return nil
	}
	inputs, conditions := joinInputs(n)
	var largest *algebra.Node
	for _, input := range inputs {
		if r.fragmentsOf(input) != nil && (largest == nil || r.rows(input) > r.rows(largest)) {
			largest = input
		}
	}
	if largest == nil {
		return nil
	}
	var options []*algebra.Node
	for _, broadcast := range []bool{false, true} {
		j := fragmentJoin{explorer: r, fragments: r.fragmentsOf(largest), columns: largest.Output(), conditions: conditions, broadcast: broadcast, size: r.rows(largest)}
		j.outside = passing(inputs, func(input *algebra.Node) bool { return input != largest })
		if j.absorbAll() && (!broadcast || j.copiesRemote) {
			options = append(options, j.whole())
		}
	}
	return options
}}

// fragment is one branch of a fragmented table, with what has been joined to it.
type fragment struct {
	tree *algebra.Node
	// predicate reads the table's own columns, whichever of them the query needs. It is nil in a table with a shard, which may hold any row.
	predicate *algebra.Expr
	sites     siteSet
}

func (f fragment) described() bool { return f.predicate != nil }

// fragmentsOf returns the branches of a union that read-fragments made, or nil.
func (r *explorer) fragmentsOf(n *algebra.Node) []fragment {
	var fragments []fragment
	for _, branch := range r.branchesOf(n) {
		stored, conditions := branch, []*algebra.Expr(nil)
		if filter, ok := branch.Op.(*algebra.Filter); ok {
			stored, conditions = branch.Inputs[0], filter.Conditions
		}
		// A UNION ALL in the query may read any fragments of any tables.
		scan, ok := stored.Op.(*algebra.Scan)
		if !ok || scan.Fragment == nil || !all(unionAll(n).Columns, func(id algebra.ColumnID) bool { return r.q.Columns[id].Table == scan.Table }) {
			return nil
		}
		f := fragment{tree: branch, sites: scan.Sites()}
		if given := slices.IndexFunc(conditions, func(e *algebra.Expr) bool { return e.Traits&algebra.Given != 0 }); given >= 0 && scan.Table.FirstShard() == nil {
			f.predicate = conditions[given]
		}
		fragments = append(fragments, f)
	}
	return fragments
}

// fragmentJoin moves a block's inputs into the branches of one fragmented table.
type fragmentJoin struct {
	*explorer
	fragments []fragment
	// columns are those that every branch yields.
	columns algebra.ColumnSet
	// outside and conditions are what is left of the block.
	outside    []*algebra.Node
	conditions []*algebra.Expr
	// broadcast allows small tables to be sent to the fragments' sites.
	broadcast, copiesRemote bool
	size                    float64
}

func (j *fragmentJoin) absorbAll() (changed bool) {
	for i := 0; i < len(j.outside); i++ {
		if input := j.outside[i]; adjacent(j.columns, input.Output(), movables(j.conditions)) && j.absorb(input) {
			j.outside, changed, i = slices.Delete(j.outside, i, i+1), true, -1
		}
	}
	return changed
}

func (j *fragmentJoin) absorb(input *algebra.Node) bool {
	both := j.columns.Union(input.Output())
	on, rest := partition(j.conditions, func(e *algebra.Expr) bool { return e.Columns().SubsetOf(both) })
	partners := j.partners(input, on)
	if partners == nil {
		return false
	}
	var joined []fragment
	for i, f := range j.fragments {
		if partners[i] != nil {
			joined = append(joined, fragment{join(algebra.Inner, f.tree, partners[i], on...), f.predicate, f.sites})
		}
	}
	if joined != nil {
		j.fragments, j.columns, j.conditions = joined, both, rest
	}
	return joined != nil
}

// partners returns what each fragment must be joined with, which is nil for one that can have no match.
func (j *fragmentJoin) partners(input *algebra.Node, on []*algebra.Expr) []*algebra.Node {
	if others := j.fragmentsOf(input); others != nil && all(slices.Concat(others, j.fragments), fragment.described) {
		return j.pairs(others, input, on)
	}
	// All branches must read the same copy, so one beside each fragment does not help.
	shared := commonSites(input)
	for _, f := range j.fragments {
		shared = shared.and(f.sites)
	}
	local := commonSites(input) == nil || !shared.none()
	small := j.rows(input)*float64(len(j.fragments)) < j.size
	if !Repeatable(input) || !local && (!j.broadcast || !small) {
		return nil
	}
	j.copiesRemote = j.copiesRemote || !local
	return slices.Repeat([]*algebra.Node{input}, len(j.fragments))
}

// pairs matches fragments whose predicates are the same on equal columns. A table's
// fragments are disjoint, so a row's matches can then only be in its fragment's twin.
func (j *fragmentJoin) pairs(others []fragment, input *algebra.Node, on []*algebra.Expr) []*algebra.Node {
	equal := map[algebra.ColumnID]*algebra.Expr{}
	for _, e := range on {
		if own, other, ok := e.Sides(j.columns, input.Output()); ok && Equates(e) && own.Type == other.Type && equalIsIdentical(own.Type) {
			equal[other.Column] = own
		}
	}
	pairs := make([]*algebra.Node, len(j.fragments))
	for _, other := range others {
		predicate := other.predicate.Substitute(equal)
		if i := slices.IndexFunc(j.fragments, func(f fragment) bool { return algebra.Equal(f.predicate, predicate) }); i >= 0 {
			pairs[i] = other.tree
		} else if !all(j.fragments, func(f fragment) bool { return contradictory([]*algebra.Expr{f.predicate, predicate}) }) {
			return nil
		}
	}
	return pairs
}

func (j *fragmentJoin) whole() *algebra.Node {
	trees := each(j.fragments, func(f fragment) *algebra.Node { return f.tree })
	joined, _ := joinAll(append([]*algebra.Node{j.unionOf(slices.Collect(j.columns.All()), trees)}, j.outside...), j.conditions)
	return joined
}
