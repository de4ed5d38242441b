package workload

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
)

// mostSpare bounds the parents that one region gains.
const mostSpare = 6

// parentScan is a scan of a foreign key's parent, with the query that has it.
type parentScan struct {
	*algebra.Scan
	of *algebra.Query
}

// addParents lets queries share a join that only some of them have. A NOT NULL foreign key gives each row
// exactly one parent, so joining the parent changes no row of a query that does not read it:
//
//	select p.category, sum(s.amount) from sale s join product p on p.id = s.product_id group by 1
//	select s.day, sum(s.amount) from sale s group by 1   -- can read "sale join product, grouped" too
//
// Each region gains, as spare leaves, the parents that it lacks and another region joins.
func addParents(queries []*query, words dictionary) {
	joined := map[*catalog.ForeignKey]parentScan{}
	eachKey := func(f func(r *region, child int, key *catalog.ForeignKey)) {
		for _, q := range queries {
			for _, r := range q.regions {
				for child := 0; child < len(r.leaves); child++ {
					if scan := r.wholeTable(child); scan != nil {
						for i := range scan.Table.ForeignKeys {
							f(r, child, &scan.Table.ForeignKeys[i])
						}
					}
				}
			}
		}
	}
	eachKey(func(r *region, child int, key *catalog.ForeignKey) {
		if parent := r.parent(child, key); parent != nil && all(key.Columns, func(c *catalog.Column) bool { return c.NotNull }) {
			joined[key] = parentScan{parent, r.query.whole}
		}
	})
	eachKey(func(r *region, child int, key *catalog.ForeignKey) {
		present := slices.Contains(r.tables(r.everything()|r.spare), key.Parent)
		if joined[key].Scan != nil && !present && r.wholeTable(child).Table.AlwaysMatches(*key) && r.spare.len() < mostSpare && len(r.leaves) < mostLeaves {
			r.addParent(child, key, joined[key], words)
		}
	})
}

// wholeTable returns the scan of an inner leaf that can be shared and reads all its table, or nil.
func (r *region) wholeTable(i int) *algebra.Scan {
	l := r.leaves[i]
	if scan, ok := l.tree.Op.(*algebra.Scan); ok && l.shareable && l.kind == algebra.Inner && !scan.Only {
		return scan
	}
	return nil
}

// parent returns the scan that the region joins to a leaf along a foreign key, or nil.
func (r *region) parent(child int, key *catalog.ForeignKey) *algebra.Scan {
	is := func(e *algebra.Expr, leaf int, stored *catalog.Column) bool {
		return r.leafOf[e.Column] == leaf && r.query.whole.Columns[e.Column].Stored == stored
	}
	for i := range r.leaves {
		scan := r.wholeTable(i)
		if scan == nil || scan.Table != key.Parent || len(key.Columns) != len(key.ParentColumns) {
			continue
		}
		matched := 0
		for k, own := range key.Columns {
			if slices.ContainsFunc(r.conditions, func(c condition) bool {
				return c.link && rewrite.Equates(c.Expr) &&
					(is(c.Args[0], child, own) && is(c.Args[1], i, key.ParentColumns[k]) || is(c.Args[1], child, own) && is(c.Args[0], i, key.ParentColumns[k]))
			}) {
				matched++
			}
		}
		if matched == len(key.Columns) {
			return scan
		}
	}
	return nil
}

func (r *region) addParent(child int, key *catalog.ForeignKey, model parentScan, words dictionary) {
	parent, scan := len(r.leaves), *model.Scan
	scan.Columns, scan.Mention = nil, 0
	r.query.whole.ImportFragments(model.of, scan.Table)
	r.leaves, r.spare = append(r.leaves, &leaf{tree: algebra.New(&scan), kind: algebra.Inner, shareable: true}), r.spare.with(parent)
	for k, own := range key.Columns {
		equality := algebra.Compare(r.read(parent, key.ParentColumns[k], words), "=", r.read(child, own, words))
		r.conditions = append(r.conditions, condition{Expr: equality, reads: leafSet(0).with(child).with(parent), shareable: true, link: true})
	}
}

// read returns a column of a leaf's table, which it adds to the leaf's scan if need be.
func (r *region) read(i int, stored *catalog.Column, words dictionary) *algebra.Expr {
	q, l := r.query.whole, r.leaves[i]
	scan := *l.tree.Op.(*algebra.Scan)
	if at := slices.IndexFunc(scan.Columns, func(id algebra.ColumnID) bool { return q.Columns[id].Stored == stored }); at >= 0 {
		return q.Read(scan.Columns[at])
	}
	id := q.AddColumn(algebra.Column{Relation: scan.Alias, Name: stored.Name, Type: stored.Type, Table: scan.Table, Stored: stored})
	scan.Columns = append(slices.Clip(scan.Columns), id)
	l.tree, l.form, r.leafOf[id] = algebra.New(&scan), scanForm(q, &scan, words), i
	return q.Read(id)
}

// needsEveryLeaf reports whether each leaf of a pattern is more than a spare one in some of its uses.
func needsEveryLeaf(uses []*use) bool {
	var needed leafSet
	for _, u := range uses {
		for i := range (u.leaves &^ u.region.spare).all() {
			needed = needed.with(u.positions[i])
		}
	}
	return needed.len() == uses[0].leaves.len()
}
