package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// keyedTree is a lifted tree without items, in which the rows that belong to one
// outer row are all those with some one value of keys.
type keyedTree struct {
	lifted
	keys []algebra.ColumnID
	// substitutes maps outer columns to keys that hold the same value in those rows.
	substitutes map[algebra.ColumnID]*algebra.Expr
}

// over returns n with substitutes for the outer columns in its own expressions.
func (s keyedTree) over(n *algebra.Node) *algebra.Node {
	return n.MapExprs(func(e *algebra.Expr) *algebra.Expr { return e.Substitute(s.substitutes) })
}

// toKeys reduces a correlation to equalities, with a substitute for each outer column in reads.
// Where the subquery's own equalities do not suffice, it joins in the outer columns' values.
func (d *decorrelator) toKeys(l lifted, reads algebra.ColumnSet) keyedTree {
	reads = reads.Union(algebra.ColumnsOf(exprsOf(l.items)...))
	if !l.total {
		s, rest := d.ownKeys(l)
		needsSubstitute := reads.Union(algebra.ColumnsOf(rest...)).Intersection(d.outer)
		if all(slices.Collect(needsSubstitute.All()), func(id algebra.ColumnID) bool { return s.substitutes[id] != nil }) {
			s.node = s.finished(s.node, rest, l.items)
			return s
		}
	}
	columns := reads.Union(algebra.ColumnsOf(slices.Concat(l.on, l.having)...)).Intersection(d.outer)
	domain, substitutes := d.domain(columns)
	if domain == nil {
		d.failed = true
		return keyedTree{lifted: lifted{node: l.node}}
	}
	s := keyedTree{substitutes: substitutes}
	joined := join(algebra.Inner, domain, l.node, substituteAll(l.on, substitutes)...)
	if l.total {
		joined = leftJoin(domain, l.node, conditionsOf(joined))
	}
	s.node = s.finished(joined, l.having, l.items)
	notNull := d.notNull(s.node)
	for id := range columns.All() {
		key := substitutes[id].Column
		s.keys, s.on = append(s.keys, key), append(s.on, d.matching(key, id, notNull))
	}
	return s
}

func (s keyedTree) finished(n *algebra.Node, conditions []*algebra.Expr, items []algebra.Item) *algebra.Node {
	restate := func(e *algebra.Expr) *algebra.Expr { return e.Substitute(s.substitutes) }
	return algebra.Compute(algebra.Where(n, substituteAll(conditions, s.substitutes)...), mapItems(items, restate)...)
}

// ownKeys takes from l's conditions those that keyedTree allows, and returns the rest.
func (d *decorrelator) ownKeys(l lifted) (s keyedTree, rest []*algebra.Expr) {
	s = keyedTree{lifted: lifted{node: l.node}, substitutes: map[algebra.ColumnID]*algebra.Expr{}}
	for _, e := range l.on {
		inner, outer, splits := e.Sides(l.node.Output(), d.outer)
		switch {
		case !e.Columns().Intersects(l.node.Output()):
			s.on = append(s.on, e)
		case !splits || e.Equality() != e || !d.groupsAsCompared(inner, outer) || isColumn(outer) && s.substitutes[outer.Column] != nil:
			rest = append(rest, e)
		default:
			if !isColumn(inner) {
				key := d.column("key", inner)
				s.node, inner = algebra.Compute(s.node, key), d.q.Read(key.Column)
			}
			restated := *e
			restated.Args, restated.Traits = []*algebra.Expr{inner, outer}, e.Traits&^algebra.Implied
			s.keys, s.on = withKeys([]algebra.ColumnID{inner.Column}, s.keys), append(s.on, &restated)
			if isColumn(outer) && inner.Type == outer.Type && !d.inspected.Has(outer.Column) {
				s.substitutes[outer.Column] = inner
			}
		}
	}
	return s, rest
}

// matching returns the condition that a key holds an outer column's value.
// It uses "=" where it can, as PostgreSQL cannot hash on "is not distinct from".
func (d *decorrelator) matching(key, outer algebra.ColumnID, notNull algebra.ColumnSet) *algebra.Expr {
	if notNull.Has(key) || d.notNull(d.left).Has(outer) {
		return algebra.Compare(d.q.Read(key), "=", d.q.Read(outer))
	}
	return algebra.Same(d.q.Read(key), d.q.Read(outer))
}

// mostCopied bounds the operators that domains add, since one domain may hold another.
const mostCopied = 2000

func (r *rewriter) mayCopy(n *algebra.Node) bool {
	return !n.Contains(func(*algebra.Node) bool { r.copied++; return r.copied > mostCopied })
}

// domain returns a tree that yields each combination of the outer columns' values once, and perhaps
// others, with its column for each of them. It returns nil when no such tree is certain to exist.
func (d *decorrelator) domain(columns algebra.ColumnSet) (*algebra.Node, map[algebra.ColumnID]*algebra.Expr) {
	ids := slices.Collect(columns.All())
	groupable := func(id algebra.ColumnID) bool { return family(d.q.Columns[id].Type) != "" && !d.inspected.Has(id) }
	if len(ids) == 0 {
		return algebra.New(&algebra.Values{Rows: [][]*algebra.Expr{{}}}), nil
	}
	source := narrowest(d.left, columns)
	if !d.mayCopy(source) || d.failed || !all(ids, groupable) || !Repeatable(source) {
		return nil, nil
	}
	domain, renamed := d.secondRead(source)
	distinct, substitutes := &algebra.Aggregate{}, map[algebra.ColumnID]*algebra.Expr{}
	for _, id := range ids {
		distinct.Keys, substitutes[id] = append(distinct.Keys, renamed[id]), d.q.Read(renamed[id])
	}
	if columns.SubsetOf(d.notNull(source)) && d.unique(source, columns) {
		return domain, substitutes
	}
	return algebra.New(distinct, domain), substitutes
}
