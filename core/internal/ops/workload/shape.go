package workload

import (
	"maps"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
)

// form is a tree's shape, with a name for each of its columns that all trees of the shape agree on.
// A tree that must stay in its query has no shape.
type form struct {
	shape string
	names map[algebra.ColumnID]string
}

// regionFinder finds the regions of one query.
type regionFinder struct {
	*query
	words dictionary
	// groupings holds the aggregate above each input that has one.
	groupings map[*algebra.Node]*algebra.Node
	// untyped holds the columns that are bare literals, which a table would give a type.
	untyped algebra.ColumnSet
	leaves  int
	rereads map[algebra.Source]bool
}

func findRegions(q *query, words dictionary) {
	s := &regionFinder{query: q, words: words, groupings: map[*algebra.Node]*algebra.Node{}, rereads: q.whole.Root.Rereads()}
	root := q.whole.Root
	if with, ok := root.Op.(*algebra.With); ok {
		for i, cte := range with.CTEs {
			s.region(root.Inputs[i], bitset.Of(cte.Columns...))
		}
		root = root.Inputs[len(with.CTEs)]
	}
	s.region(root, q.whole.OutputSet())
}

// region records the region under n, and those nested in it.
func (s *regionFinder) region(n *algebra.Node, needed algebra.ColumnSet) *region {
	r := flatten(n)
	r.query, r.needed, r.grouping = s.query, needed, s.groupings[n]
	exprs := exprsOf(r.conditions)
	for _, l := range r.leaves {
		exprs = append(exprs, exprsOf(l.on)...)
	}
	read := needed.Union(algebra.ColumnsOf(exprs...))
	for _, l := range r.leaves {
		l.first, s.leaves = s.leaves, s.leaves+1
		l.form = s.leaf(l.tree, read.Intersection(l.tree.Output()))
		l.end, l.shareable = s.leaves, l.shape != "" && s.storable(l.tree) && all(l.on, func(c condition) bool { return c.shareable })
	}
	for _, e := range exprs {
		s.subqueries(e)
	}
	// Moving a volatile condition above a join would change how often it is tested.
	if len(r.leaves) <= mostLeaves && all(exprs, func(e *algebra.Expr) bool { return !e.Has(algebra.Volatile) }) {
		s.regions = append(s.regions, r)
	}
	return r
}

func (s *regionFinder) subqueries(e *algebra.Expr) {
	for part := range e.Walk() {
		if part.Kind == algebra.Nested {
			s.region(part.Subquery.Root, bitset.Of(part.Subquery.Columns...))
		}
	}
}

// storable leaves out what a table would not keep: an order, or a literal's lack of a type.
// A projection is left to its query, which shares the input instead.
func (s *regionFinder) storable(n *algebra.Node) bool {
	return !isProject(n) && n.SortedBy() == nil && !n.Output().Intersects(s.untyped)
}

func (s *regionFinder) leaf(n *algebra.Node, needed algebra.ColumnSet) form {
	switch op := n.Op.(type) {
	case *algebra.Scan:
		// A shared result may come from another copy than the query's second read of the same rows, or than the one it must read.
		if s.rereads[op.Source()] && op.Table.Replicated() || op.Replicas != nil {
			return form{}
		}
		return scanForm(s.whole, op, s.words)
	case *algebra.Recursive:
		return form{}
	case *algebra.Project:
		for _, item := range op.Items {
			if item.Expr.Untyped() {
				s.untyped.Add(item.Column)
			}
		}
	case *algebra.Aggregate:
		if input := rewrite.GroupedInput(n); input != nil {
			s.groupings[input] = n
		}
	}
	// The right side of a left, semi or anti join may be a region of its own.
	if startsRegion(n) {
		return s.withOutputs(s.formOf(s.region(n, needed)))
	}
	inputs := make([]form, len(n.Inputs))
	for i, input := range n.Inputs {
		inputs[i] = s.formOf(s.region(input, n.Needs(i, needed)))
	}
	for _, e := range n.Exprs() {
		s.subqueries(e)
	}
	join, joins := n.Op.(*algebra.Join)
	hasShape := func(f form) bool { return f.shape != "" }
	if len(inputs) == 0 || !all(inputs, hasShape) || !all(n.Exprs(), cannotFail) || !n.Free().Empty() || joins && (n.Lateral() || join.Kind == algebra.Single) {
		return form{}
	}
	return s.withOutputs(s.operator(n, inputs))
}

// scanForm leaves the columns out of the shape, as a candidate can read any that its uses need.
func scanForm(q *algebra.Query, op *algebra.Scan, words dictionary) form {
	f := form{names: map[algebra.ColumnID]string{}}
	for _, id := range op.Columns {
		// Whole rows and system columns belong to their table.
		stored := q.Columns[id].Stored
		if stored == nil || op.Table.Column(stored.Name) != stored {
			return form{}
		}
		f.names[id] = words.short(strconv.Quote(stored.Name))
	}
	if name := op.Table.FullName(); op.Sample == nil {
		f.shape = words.short(strconv.Quote(name.Site) + strconv.Quote(name.Schema) + strconv.Quote(name.Object) + strconv.FormatBool(op.Only))
	}
	return f
}

// withOutputs makes the columns part of a shape.
func (s *regionFinder) withOutputs(f form) form {
	if f.shape != "" {
		f.shape = s.words.short(f.shape + set(slices.Collect(maps.Values(f.names))))
	}
	return f
}

// formOf returns the form of a whole region.
func (s *regionFinder) formOf(r *region) form {
	fits := func(c condition) bool { return cannotFail(c.Expr) }
	if len(r.leaves) > mostLeaves || !r.root.Free().Empty() || !all(r.conditions, fits) ||
		!all(r.leaves, func(l *leaf) bool { return l.shape != "" && all(l.on, fits) }) {
		return form{}
	}
	l := label(r, r.everything(), r.conditions, nil)
	f := form{shape: s.words.short(l.text(r.conditions)), names: map[algebra.ColumnID]string{}}
	for id := range r.root.Output().All() {
		f.names[id] = s.words.short(l.name(id))
	}
	return f
}

// operator returns the form of a node over inputs of the given forms.
func (s *regionFinder) operator(n *algebra.Node, inputs []form) form {
	names, shapes := map[algebra.ColumnID]string{}, []string(nil)
	for i, input := range inputs {
		shapes = append(shapes, input.shape)
		for id := range n.Inputs[i].Output().All() {
			names[id] = s.words.short(strconv.Itoa(i) + input.names[id])
		}
	}
	name := naming(func(id algebra.ColumnID) string { return names[id] })
	// Items are named by what they compute, so that their order does not matter.
	define := func(items []algebra.Item) {
		for _, item := range items {
			names[item.Column] = s.words.short("item" + name.spell(item.Expr))
		}
	}
	var own string
	switch op, isAggregate := n.Op.(*algebra.Aggregate); {
	case isAggregate && op.Sets == nil:
		own = "aggregate" + set(name.spellAll(s.whole.ReadAll(op.Keys)))
		define(op.Aggregates)
	case isProject(n):
		own = "project"
		define(n.Op.(*algebra.Project).Items)
	default:
		settings, reads := n.Settings()
		own = strconv.Quote(settings) + list(name.spellAll(n.Exprs())) + list(name.spellAll(s.whole.ReadAll(reads)))
		for i, id := range n.Defines() {
			names[id] = s.words.short("defined" + strconv.Itoa(i))
		}
	}
	maps.DeleteFunc(names, func(id algebra.ColumnID, _ string) bool { return !n.Output().Has(id) })
	return form{shape: own + list(shapes), names: names}
}

func isProject(n *algebra.Node) bool {
	_, ok := n.Op.(*algebra.Project)
	return ok
}
