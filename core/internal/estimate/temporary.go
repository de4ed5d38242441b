package estimate

import (
	"slices"

	"github.com/planfront/planfront/core/internal/algebra"
	"github.com/planfront/planfront/core/internal/catalog"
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
	e := blank(q, &knownRows{})
	for n := range q.Root.Walk() {
		if scan, ok := n.Op.(*algebra.Scan); ok && temporary[scan.Table].Tree != nil {
			e.relations[n] = e.temporary(n, scan, temporary[scan.Table])
		}
	}
	e.visitAll()
	return e
}

func (e *Estimator) temporary(n *algebra.Node, scan *algebra.Scan, contents Contents) *relation {
	sources := make([]algebra.ColumnID, len(scan.Columns))
	for i, id := range scan.Columns {
		sources[i] = contents.Sources[e.query.Columns[id].Stored]
	}
	r := renamed(e.relation(contents.Tree), scan.Columns, sources)
	r.output, r.evidence = n.Output(), tableSize
	describe := r.describe
	// A scan may read one stored column under two numbers, as for both sides of a join's equality.
	r.describe = func(id algebra.ColumnID) column {
		return describe(scan.Columns[slices.Index(sources, sources[slices.Index(scan.Columns, id)])])
	}
	return r
}
