package rewrite

import (
	"cmp"
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// aggregateEarly groups some of a join's tables before they meet the others, by the columns still needed.
// Where keys show that each early group ends up alone in its final one, the final grouping goes.
//
// Identity: group(k, f, A join B) = group(k, final f, group(k and the join columns, partial f, A) join B).
// Precondition: each aggregate reads A alone and has two phases, or ignores duplicates; and nothing later tells
// equal keys apart.
//
//	select c.region, sum(o.total) from orders o join customer c on c.id = o.customer_id group by c.region
//	-- sums orders by customer_id, joins, and adds up the sums
//	the same with count(distinct o.total)   -- stays, unless it groups by c.id
//	the same with sum(o.qty * o.price)      -- may overflow, so it first drops the orders that have no customer
var aggregateEarly = reducer{"aggregate-early", (*explorer).earlyGroupings}

const (
	// mostAdded is how many tables are tried beside those that the aggregates read.
	mostAdded = 2
	// mostTried bounds the sets of tables that are estimated.
	mostTried = 32
	// mostJoined bounds the tables of a join that is taken apart, since each try puts all of them together again.
	mostJoined = 200
)

// earlyGrouping is a grouping with some of its inputs aggregated first.
type earlyGrouping struct {
	whole *algebra.Node
	// tables are the inputs that are aggregated, from before rows down to after.
	tables        bitset.Set[int]
	before, after float64
}

func (r *explorer) earlyGroupings(n *algebra.Node) []*algebra.Node {
	g, ok := asGrouping(n)
	if !ok {
		return nil
	}
	g.guards = r.riskyColumns(r.root, n).Intersects(n.Output())
	if joinKind(g.input) == algebra.Left && g.input.Reorderable() {
		return r.groupOptionalSide(g)
	}
	inputs, conditions := joinInputs(g.input)
	if len(inputs) > mostJoined {
		return nil
	}
	var kept []earlyGrouping
	for _, tables := range candidateTables(g, inputs, movables(conditions)) {
		var inside, outside []*algebra.Node
		for i, input := range inputs {
			if tables.Has(i) {
				inside = append(inside, input)
			} else {
				outside = append(outside, input)
			}
		}
		part, crossing := joinAll(inside, conditions)
		early, ok := r.groupEarly(g, part, outside, crossing, false, func(grouped *algebra.Node) *algebra.Node {
			joined, _ := joinAll(append([]*algebra.Node{grouped}, outside...), crossing)
			return joined
		})
		// A larger set of tables must gain more than the smaller ones already do.
		outdone := func(other earlyGrouping) bool { return other.tables.SubsetOf(tables) && other.after < 2*early.after }
		early.tables = tables
		if ok && !slices.ContainsFunc(kept, outdone) {
			kept = append(kept, early)
		}
	}
	slices.SortStableFunc(kept, func(a, b earlyGrouping) int { return cmp.Compare(b.before-b.after, a.before-a.after) })
	return each(kept, func(early earlyGrouping) *algebra.Node { return early.whole })
}

// candidateTables returns sets of some but not all inputs, smallest first: those that
// must be aggregated together with a few neighbours, or else each input alone.
func candidateTables(g grouping, inputs []*algebra.Node, conditions []movable) []bitset.Set[int] {
	var sets []bitset.Set[int]
	var needed bitset.Set[int]
	for i, input := range inputs {
		sets = append(sets, bitset.Of(i))
		if slices.ContainsFunc(g.Aggregates, func(item algebra.Item) bool {
			return !ignoresDuplicates(item.Expr) && !isGroupingCall(item.Expr) && reading(input.Output())(item.Expr)
		}) {
			needed.Add(i)
		}
	}
	if !needed.Empty() {
		sets = []bitset.Set[int]{needed}
	}
	for next := 0; !needed.Empty() && next < min(len(sets), mostTried) && sets[next].Len() < needed.Len()+mostAdded; next++ {
		var columns algebra.ColumnSet
		for i := range sets[next].All() {
			columns.AddAll(inputs[i].Output())
		}
		for i, input := range inputs {
			larger := sets[next].Union(bitset.Of(i))
			if !slices.ContainsFunc(sets, larger.SubsetOf) && adjacent(columns, input.Output(), conditions) {
				sets = append(sets, larger)
			}
		}
	}
	return slices.DeleteFunc(sets[:min(len(sets), mostTried)], func(set bitset.Set[int]) bool { return set.Len() == len(inputs) })
}

func (r *explorer) groupOptionalSide(g grouping) []*algebra.Node {
	left, right := g.input.Inputs[0], g.input.Inputs[1]
	early, ok := r.groupEarly(g, right, []*algebra.Node{left}, conditionsOf(g.input), true, func(grouped *algebra.Node) *algebra.Node {
		return g.input.WithInputs(left, grouped)
	})
	if !ok {
		return nil
	}
	return []*algebra.Node{early.whole}
}

// groupEarly aggregates part, which rejoin then joins with the grouping's other inputs on the crossing conditions.
func (r *explorer) groupEarly(g grouping, part *algebra.Node, others []*algebra.Node, crossing []*algebra.Expr, padded bool,
	rejoin func(*algebra.Node) *algebra.Node,
) (earlyGrouping, bool) {
	within := func(item algebra.Item) bool {
		return item.Expr.Columns().SubsetOf(part.Output()) && !isGroupingCall(item.Expr)
	}
	keysBelow, keysAbove := partition(g.computedKeys, func(item algebra.Item) bool { return within(item) && !padded })
	below, above := partition(g.Aggregates, within)
	if !all(above, func(item algebra.Item) bool { return ignoresDuplicates(item.Expr) || isGroupingCall(item.Expr) }) || padded && !all(below, skipsPadding(part)) {
		return earlyGrouping{}, false
	}
	mayFail := slices.ContainsFunc(slices.Concat(keysBelow, below), r.mayFailToCompute)
	if mayFail {
		part = r.semijoinReduced(part, others, crossing)
		if part == nil {
			return earlyGrouping{}, false
		}
	}
	part = algebra.Compute(part, keysBelow...)
	later := slices.Concat(crossing, exprsOf(keysAbove), exprsOf(above))
	keys := slices.Collect(algebra.ColumnsOf(later...).Union(bitset.Of(g.Keys...)).Intersection(part.Output()).All())
	if !mayGroupBy(r.q, keys, later) {
		return earlyGrouping{}, false
	}
	grouped := func(items []algebra.Item) *algebra.Node {
		return algebra.Compute(rejoin(algebra.New(&algebra.Aggregate{Keys: keys, Aggregates: items}, part)), keysAbove...)
	}
	early := earlyGrouping{before: r.rows(part), after: r.rows(algebra.New(&algebra.Aggregate{Keys: keys}, part))}
	if early.before < worthwhile*early.after {
		return early, false
	}
	if joined := grouped(nil); !g.guards && len(above) == 0 && g.Sets == nil && !g.Scalar() && r.unique(joined, r.nullSafe(joined, g.Keys, keys, padded)) {
		early.whole = r.withoutFinalGrouping(below, padded, grouped)
		return early, true
	}
	p := phases{final: above}
	for _, item := range below {
		if !r.splitAggregate(&p, item) {
			return early, false
		}
	}
	if padded {
		// A padded row counts once for count(*).
		p.final = mapItems(p.final, func(e *algebra.Expr) *algebra.Expr { return e.Substitute(r.paddedCounts(p.partial)) })
	}
	early.whole = p.over(g, grouped(p.partial))
	return early, true
}

// skipsPadding returns a test of whether an aggregate ignores a row in which the optional side is NULL, or is count(*).
func skipsPadding(optional *algebra.Node) func(algebra.Item) bool {
	return func(item algebra.Item) bool {
		e := item.Expr
		known := ignoresDuplicates(e) || slices.Contains([]string{"count", "sum", "avg"}, e.Name)
		return known && (len(e.Args) == 0 || len(e.Args) == 1 && e.Call().Plain() && e.Args[0].NullWhen(optional.Output()))
	}
}

// paddedCounts maps each count among the items to its value over a padded row, where its column is NULL.
func (r *explorer) paddedCounts(items []algebra.Item) map[algebra.ColumnID]*algebra.Expr {
	values := map[algebra.ColumnID]*algebra.Expr{}
	for _, item := range items {
		if item.Expr.Name == "count" {
			values[item.Column] = algebra.Coalesce(r.q.Read(item.Column), algebra.Integer(1-len(item.Expr.Args)))
			values[item.Column].Type = algebra.Bigint
		}
	}
	return values
}

func (r *explorer) withoutFinalGrouping(aggregates []algebra.Item, padded bool, grouped func([]algebra.Item) *algebra.Node) *algebra.Node {
	if !padded {
		return grouped(aggregates)
	}
	early, finish := make([]algebra.Item, len(aggregates)), make([]algebra.Item, len(aggregates))
	for i, item := range aggregates {
		early[i] = r.column("early_"+item.Expr.Name, item.Expr)
		finish[i] = algebra.Item{Column: item.Column, Expr: r.q.Read(early[i].Column).Substitute(r.paddedCounts(early[i : i+1]))}
	}
	return algebra.Compute(grouped(early), finish...)
}

// nullSafe returns those of the final keys on which a proof of uniqueness also covers the groups of NULLs.
func (r *explorer) nullSafe(joined *algebra.Node, final, early []algebra.ColumnID, padded bool) algebra.ColumnSet {
	safe := r.notNull(joined)
	if !padded {
		safe.AddAll(bitset.Of(early...))
	}
	return safe.Intersection(bitset.Of(final...))
}

// mayGroupBy reports whether the later expressions give the same for all rows with equal keys.
// Without keys a grouping would yield a row even from none.
func mayGroupBy(q *algebra.Query, keys []algebra.ColumnID, later []*algebra.Expr) bool {
	return len(keys) > 0 && all(keys, func(id algebra.ColumnID) bool { return family(q.Columns[id].Type) != "" }) &&
		all(later, func(e *algebra.Expr) bool { return !inspected(e).Intersects(bitset.Of(keys...)) })
}

func exprsOf(items []algebra.Item) []*algebra.Expr {
	return each(items, func(item algebra.Item) *algebra.Expr { return item.Expr })
}
