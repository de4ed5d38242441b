package workload

import (
	"context"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/estimate"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
)

// read is a reading of a candidate that has been given a site.
type read struct {
	*reading
	task *task
}

// reader rewrites a query to read temporary tables.
type reader struct {
	*algebra.Query
	mayFail bool
	// reads is keyed by the node that they replace: a region's root, or its grouping.
	reads     map[*algebra.Node][]read
	temporary map[*catalog.Table]estimate.Contents
}

// reading returns the query with some of its uses replaced, ready to be planned.
func (q *query) reading(ctx context.Context, reads []read) (*reader, error) {
	r := &reader{Query: q.whole.Clone(), mayFail: q.mayFail, reads: map[*algebra.Node][]read{}, temporary: map[*catalog.Table]estimate.Contents{}}
	for _, one := range reads {
		top := one.region.root
		if slices.ContainsFunc(reads, func(other read) bool { return other.region == one.region && other.of.grouped }) {
			top = one.region.grouping
		}
		r.reads[top] = append(r.reads[top], one)
	}
	r.Root = r.tree(r.Root)
	return r, rewrite.Finish(ctx, r.Query)
}

func (r *reader) tree(n *algebra.Node) *algebra.Node {
	reads := r.reads[n]
	if reads == nil {
		return n.MapChildren(r.tree)
	}
	// An aggregate can be both a region's only leaf and another's grouping, but their uses clash.
	tree := r.region(reads[0].region, reads)
	if i := slices.IndexFunc(reads, func(one read) bool { return one.of.grouped }); i >= 0 {
		return reads[i].split.Over(tree)
	}
	return tree
}

// region joins the temporary tables with the leaves that they do not replace.
func (r *reader) region(of *region, reads []read) *algebra.Node {
	conditions := r.remaining(of, reads)
	var inputs []input
	left := of.everything()
	for _, one := range reads {
		var tree *algebra.Node
		tree, conditions = r.filtered(one, conditions)
		inputs, left = append(inputs, input{tree: tree, leaves: one.leaves, kind: algebra.Inner}), left&^one.leaves
	}
	for i := range left.all() {
		inputs = append(inputs, of.input(i, r.tree(of.leaves[i].tree)))
	}
	return join(inputs, conditions)
}

// remaining returns the conditions that no reading takes. Of "x = a.k" and "x = b.k" it keeps one, if a table holds "a.k = b.k".
func (r *reader) remaining(of *region, reads []read) (kept []condition) {
	name := naming(func(id algebra.ColumnID) string {
		for i, one := range reads {
			if one.leaves.has(of.leafOf[id]) {
				return strconv.Itoa(i) + ":" + one.key(id)
			}
		}
		return strconv.Itoa(int(id))
	})
	seen := map[string]int{}
	for _, c := range of.conditions {
		switch {
		case c.reads&of.spare != 0, slices.ContainsFunc(reads, func(one read) bool { return one.takes(c) }):
			continue
		case c.HasSubquery():
			c.Expr = algebra.Where(algebra.New(&algebra.Values{}), c.Expr).MapSubqueries(func(s *algebra.Subquery) *algebra.Node { return r.tree(s.Root) }).Exprs()[0]
		case c.shareable:
			text := name.spell(c.Expr)
			if i, repeats := seen[text]; repeats {
				kept[i].Expr = stated(kept[i].Expr)
				continue
			}
			seen[text] = len(kept)
		}
		kept = append(kept, c)
	}
	return kept
}

// filtered returns a use's rows, and the conditions that are left to test.
//
// Conditions that were tested on different tables now meet in one WHERE, which PostgreSQL tests in
// any order. So where one could fail, those that may guard it come first, behind an OFFSET 0.
func (r *reader) filtered(one read, conditions []condition) (_ *algebra.Node, left []condition) {
	tree, own := r.scan(one)
	if !r.mayFail {
		return algebra.Where(tree, own...), conditions
	}
	var onOneTable []*algebra.Expr
	for _, c := range conditions {
		if c.reads.len() == 1 && c.reads.within(one.leaves) && one.region.leaves[slices.Collect(c.reads.all())[0]].kind == algebra.Inner {
			onOneTable = append(onOneTable, c.Expr)
		} else {
			left = append(left, c)
		}
	}
	tree = fenced(tree, own)
	if (one.leaves &^ one.region.spare).len() == 1 {
		return algebra.Where(tree, onOneTable...), left
	}
	return fenced(tree, onOneTable), left
}

func fenced(tree *algebra.Node, conditions []*algebra.Expr) *algebra.Node {
	if len(conditions) == 0 {
		return tree
	}
	return algebra.New(&algebra.Limit{Offset: algebra.Integer(0)}, algebra.Where(tree, conditions...))
}

// scan reads a temporary table into the query's own columns. It also returns the conditions that select the use's rows.
func (r *reader) scan(one read) (*algebra.Node, []*algebra.Expr) {
	table, outputs := one.task.table, one.of.definition.Outputs
	if _, described := r.temporary[table]; !described {
		tree, renamed := r.Import(one.of.definition, one.of.unfiltered)
		r.temporary[table] = estimate.Contents{Tree: tree, Sources: map[*catalog.Column]algebra.ColumnID{}}
		for i, output := range outputs {
			r.temporary[table].Sources[table.Columns[i]] = renamed[output.Column]
		}
	}
	scan := &algebra.Scan{Table: table, Schema: temporarySchema, Alias: table.Name.Object}
	load := func(s source) {
		stored := table.Columns[slices.IndexFunc(outputs, func(o algebra.Output) bool { return o.Column == s.from })]
		r.Columns[s.column] = algebra.Column{Relation: scan.Alias, Name: stored.Name, Type: r.Columns[s.column].Type, Table: table, Stored: stored}
		scan.Columns = append(scan.Columns, s.column)
	}
	for _, s := range one.sources {
		load(s)
	}
	conditions := exprsOf(one.residual)
	for _, flag := range one.flags {
		id := r.AddColumn(algebra.Column{Type: algebra.Bool})
		load(source{id, flag})
		conditions = append(conditions, r.Read(id))
	}
	return algebra.New(scan), conditions
}
