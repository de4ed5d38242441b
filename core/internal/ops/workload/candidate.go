package workload

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// candidate is the definition of a temporary table that serves some uses of one pattern.
type candidate struct {
	readings []*reading
	grouped  bool
	// definition has the table's columns as its outputs. It extends the first use's query.
	definition *algebra.Query
	// unfiltered is the definition's tree without the OR of the uses' filters. Each use's own
	// filters imply that OR, so an estimate must not count both.
	unfiltered *algebra.Node
}

// reading is how one use gets its rows from a candidate.
type reading struct {
	*use
	of *candidate
	// sources pairs the query's columns with the definition's.
	sources []source
	// residual are the use's filters that it must test again.
	residual []condition
	// flags are the definition's columns that say whether a group passed the use's other filters.
	flags []algebra.ColumnID
}

type source struct{ column, from algebra.ColumnID }

// mostColumns keeps a row of the widest fixed types within one of PostgreSQL's pages.
const mostColumns = 250

// definer builds a candidate.
type definer struct {
	*candidate
	first *use
	// columns holds the definition's column for each key of a use, and for each computed text.
	columns map[string]algebra.ColumnID
	// added holds, by position, the columns that only later uses read from a table.
	added map[int][]algebra.ColumnID
	// outputs are the table's columns. When it is grouped, some are computed keys or aggregates.
	outputs              []algebra.ColumnID
	computed, aggregates []algebra.Item
}

// define returns the candidate for some prepared uses, or nil if a table could not hold it.
func define(uses []*use, grouped bool) *candidate {
	first := uses[0]
	c := &candidate{grouped: grouped, definition: first.query().whole.Clone()}
	d := &definer{candidate: c, first: first, columns: map[string]algebra.ColumnID{}, added: map[int][]algebra.ColumnID{}}
	for id := range first.region.columns(first.leaves).All() {
		if key := first.key(id); key == first.name(id) {
			d.columns[key] = id
		}
	}
	common := d.sortFilters(uses)
	either := d.either()
	if grouped {
		d.group()
	} else {
		d.keepRows()
	}
	if len(d.outputs) > mostColumns {
		return nil
	}
	c.unfiltered = d.join(common)
	c.definition.Root, c.unfiltered = d.finish(algebra.Where(c.unfiltered, either...)), d.finish(c.unfiltered)
	d.nameOutputs()
	return c
}

// sortFilters gives each use a reading with the filters that not all have, and returns those that all have.
func (d *definer) sortFilters(uses []*use) (common []condition) {
	filters, havers := make([]map[string]bool, len(uses)), map[string]int{}
	for i, u := range uses {
		filters[i] = map[string]bool{}
		for _, c := range u.filters {
			if text := u.spell(c.Expr); !filters[i][text] {
				filters[i][text] = true
				havers[text]++
			}
		}
	}
	for i, u := range uses {
		r := &reading{use: u, of: d.candidate}
		for _, c := range u.filters {
			switch text := u.spell(c.Expr); {
			case havers[text] < len(uses) && filters[i][text]:
				r.residual, filters[i][text] = append(r.residual, c), false
			case havers[text] == len(uses) && i == 0:
				common = append(common, c)
			}
		}
		d.readings = append(d.readings, r)
	}
	return common
}

// either returns the condition that keeps the rows which any use wants, or none if one wants them all.
func (d *definer) either() []*algebra.Expr {
	// A use that has all the filters of another wants no further rows.
	readings := slices.Clone(d.readings)
	slices.SortStableFunc(readings, func(a, b *reading) int { return len(a.residual) - len(b.residual) })
	var terms []*algebra.Expr
	var wanted [][]string
	for _, r := range readings {
		texts := naming(r.key).spellAll(exprsOf(r.residual))
		if len(texts) == 0 {
			return nil
		}
		if !slices.ContainsFunc(wanted, func(weaker []string) bool {
			return all(weaker, func(text string) bool { return slices.Contains(texts, text) })
		}) {
			terms, wanted = append(terms, d.translate(r.use, algebra.AllOf(exprsOf(r.residual)...))), append(wanted, texts)
		}
	}
	return algebra.AnyOf(terms...).Conjuncts()
}

// column returns the definition's column for one of a use's.
func (d *definer) column(u *use, id algebra.ColumnID) algebra.ColumnID {
	key := u.key(id)
	if own, ok := d.columns[key]; ok {
		return own
	}
	// Any leaf but a scan has the same columns in every use.
	position := u.positions[u.region.leafOf[id]]
	own := d.definition.AddColumn(u.query().whole.Columns[id])
	d.columns[key], d.added[position] = own, append(d.added[position], own)
	return own
}

// translate returns a use's expression over the definition's columns.
func (d *definer) translate(u *use, e *algebra.Expr) *algebra.Expr {
	return stated(e).Transform(func(part *algebra.Expr) *algebra.Expr {
		if part.Kind == algebra.ColumnRef {
			return d.definition.Read(d.column(u, part.Column))
		}
		return part
	})
}

// stated returns a condition that counts in estimates, even if it followed from others in its query.
func stated(e *algebra.Expr) *algebra.Expr {
	own := *e
	own.Traits &^= algebra.Implied
	return &own
}

func (d *definer) output(id algebra.ColumnID) algebra.ColumnID {
	if !slices.Contains(d.outputs, id) {
		d.outputs = append(d.outputs, id)
	}
	return id
}

// pass makes the table hold some columns of a use.
func (d *definer) pass(r *reading, columns algebra.ColumnSet) {
	for id := range columns.All() {
		r.sources = append(r.sources, source{id, d.output(d.column(r.use, id))})
	}
}

func (d *definer) keepRows() {
	for _, r := range d.readings {
		d.pass(r, r.wanted.Union(algebra.ColumnsOf(exprsOf(r.residual)...)))
	}
}

// join returns the first use's leaves, joined and filtered.
func (d *definer) join(filters []condition) *algebra.Node {
	u := d.first
	var inputs []input
	for i := range u.leaves.all() {
		tree := u.region.leaves[i].tree
		if added := d.added[u.positions[i]]; added != nil {
			scan := *tree.Op.(*algebra.Scan)
			scan.Columns = slices.Concat(scan.Columns, added)
			for _, id := range added {
				d.definition.Columns[id].Relation = scan.Alias
			}
			tree = algebra.New(&scan)
		}
		inputs = append(inputs, u.region.input(i, tree))
	}
	conditions := slices.Concat(filters, u.links)
	for i := range conditions {
		if !u.region.everything().within(u.leaves) {
			conditions[i].Expr = stated(conditions[i].Expr)
		}
	}
	return join(inputs, conditions)
}

func (d *definer) finish(rows *algebra.Node) *algebra.Node {
	if !d.grouped {
		return rows
	}
	aggregate := &algebra.Aggregate{Aggregates: d.aggregates}
	aggregate.Keys = slices.DeleteFunc(slices.Clone(d.outputs), algebra.New(aggregate).Output().Has)
	return algebra.New(aggregate, algebra.Compute(rows, d.computed...))
}
