package estimate

import (
	"slices"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// Contents says what a temporary table holds, as a tree over the columns of the query that reads it.
type Contents struct {
	Tree *algebra.Node
	// Sources holds the tree's column for each of the table's.
	Sources map[*catalog.Column]algebra.ColumnID
}

// Over is New for a query that reads temporary tables. It estimates each as the tree that
// fills it, so that a query has the same rows whether it reads the table or does the work itself.
func Over(q *algebra.Query, temporary map[*catalog.Table]Contents) *Estimator {
	e := newEstimator(q, &knownRows{})
	for n := range q.Root.Walk() {
		if scan, ok := n.Op.(*algebra.Scan); ok && temporary[scan.Table].Tree != nil {
			e.relations[n] = e.temporary(n, scan, temporary[scan.Table])
		}
	}
	e.visitAll()
	return e
}

// Filling is New for the query that fills a temporary table.
func Filling(q *algebra.Query) *Estimator {
	e := newEstimator(q, &knownRows{})
	e.relateCuts(q.Root)
	e.visitAll()
	return e
}

// relateCuts keeps the ranges that a table is grouped by from multiplying its groups. Beside the month of a
// day, "day >= x" adds one group at most, and k such conditions alone make k+1 groups rather than 2^k.
func (e *Estimator) relateCuts(tree *algebra.Node) {
	for _, n := range slices.Backward(slices.Collect(tree.Walk())) {
		op, ok := n.Op.(*algebra.Project)
		if !ok {
			continue
		}
		r := e.relation(n)
		for i, item := range op.Items {
			columns := item.Expr.Columns()
			if columns.Len() != 1 || !isCut(item.Expr) {
				continue
			}
			ofColumn := func(other algebra.Item) bool {
				return other.Expr.Columns().Len() == 1 && other.Expr.Columns().SubsetOf(columns)
			}
			lead := slices.IndexFunc(op.Items, func(other algebra.Item) bool { return ofColumn(other) && !isCondition(other.Expr) })
			if lead < 0 {
				lead = slices.IndexFunc(op.Items, func(other algebra.Item) bool { return ofColumn(other) && isCut(other.Expr) })
			}
			if lead != i {
				leader := r.column(op.Items[lead].Column)
				leader.distinct += float64(len(item.Expr.Conjuncts()))
				r.column(item.Column).dependsOn = bitset.Of(leader.same)
			}
		}
	}
}

// isCut reports whether a condition only bounds values.
func isCut(e *algebra.Expr) bool {
	return !slices.ContainsFunc(e.Conjuncts(), func(bound *algebra.Expr) bool {
		return bound.Kind != algebra.Infix || !algebra.IsOrdering(bound.Name)
	})
}

func (e *Estimator) temporary(n *algebra.Node, scan *algebra.Scan, contents Contents) *relation {
	sources := make([]algebra.ColumnID, len(scan.Columns))
	for i, id := range scan.Columns {
		sources[i] = contents.Sources[e.query.Columns[id].Stored]
	}
	if e.relations[contents.Tree] == nil {
		e.relateCuts(contents.Tree)
	}
	r := renamed(e.relation(contents.Tree), scan.Columns, sources)
	r.output, r.basis = n.Output(), tableSize
	describe := r.describe
	// A scan may read one stored column under two numbers, as for both sides of a join's equality.
	r.describe = func(id algebra.ColumnID) column {
		return describe(scan.Columns[slices.Index(sources, sources[slices.Index(scan.Columns, id)])])
	}
	return r
}
