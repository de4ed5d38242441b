package bind

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// undeclared stands for the columns of a relation that nothing lists. They
// come into being as the query names them.
type undeclared struct {
	// relation and alias name the owner, for messages and guesses.
	relation, alias string
	// has reports whether the query has already shown that the column exists.
	has    func(name string) bool
	column func(name string) *algebra.Expr
	// inexact is set when the whole row is not what "*" gives, as after USING.
	inexact bool
}

func hasRest(fields []field) bool {
	return slices.ContainsFunc(fields, func(f field) bool { return f.rest != nil })
}

// undeclaredColumns adds to an open table, and to this scan of it, each column that the query names.
func (b *binder) undeclaredColumns(scan *algebra.Scan) *undeclared {
	t := scan.Table
	return &undeclared{
		relation: t.Name.String(), alias: scan.Alias,
		has: func(name string) bool { return t.Column(name) != nil },
		column: func(name string) *algebra.Expr {
			stored := t.Column(name)
			if stored == nil {
				stored = &catalog.Column{Name: name, Width: catalog.Type{}.Width()}
				t.Columns = append(t.Columns, stored)
			}
			return b.scanColumn(scan, name, stored)
		},
	}
}

// fieldsOf stands for the fields of a composite value.
func fieldsOf(row *algebra.Expr, owner string) *undeclared {
	return &undeclared{
		relation: owner, alias: owner,
		has:    func(string) bool { return false },
		column: func(name string) *algebra.Expr { return selectField(row, name) },
	}
}

func selectField(row *algebra.Expr, name string) *algebra.Expr {
	return &algebra.Expr{Kind: algebra.FieldSelect, Traits: algebra.Strict, Args: []*algebra.Expr{row}, Detail: algebra.FieldNames{name}}
}

// scanColumn returns a column of a scan, adding it if the scan does not read it
// yet. With nothing stored it is the whole row.
func (b *binder) scanColumn(scan *algebra.Scan, name string, stored *catalog.Column) *algebra.Expr {
	for _, id := range scan.Columns {
		if c := b.q.Columns[id]; c.Name == name && c.WholeRow() == (stored == nil) {
			return b.q.Read(id)
		}
	}
	b.grew = true
	return b.addScanColumn(scan, name, stored)
}

func (b *binder) addScanColumn(scan *algebra.Scan, name string, stored *catalog.Column) *algebra.Expr {
	c := algebra.Column{Relation: scan.Alias, Name: name, Table: scan.Table, Stored: stored}
	if stored != nil {
		c.Type = stored.Type
	}
	id := b.q.AddColumn(c)
	scan.Columns = append(scan.Columns, id)
	return b.q.Read(id)
}

// systemColumn returns one of the columns that every stored table has, or nil.
func (b *binder) systemColumn(r *relation, name string) *algebra.Expr {
	var t catalog.Type
	switch name {
	case "ctid":
		t.Name = "tid"
	case "tableoid":
		t.Name = "oid"
	case "xmin", "xmax":
		t.Name = "xid"
	case "cmin", "cmax":
		t.Name = "cid"
	}
	if r.scan == nil || !t.Known() {
		return nil
	}
	const width = 6
	return b.scanColumn(r.scan, name, &catalog.Column{Name: name, Type: t, Width: width})
}

// implicitField returns a column that the relation has without listing it, or nil.
func (b *binder) implicitField(r *relation, name string) *algebra.Expr {
	if e := b.systemColumn(r, name); e != nil {
		return e
	}
	if open := candidatesAmong(r.fields, nil); len(open) > 0 {
		return b.likeliest(open, name).rest.column(name)
	}
	return nil
}

// wholeRow returns a relation's row as one value.
func (b *binder) wholeRow(r *relation) *algebra.Expr {
	switch {
	case r.row != nil:
	case r.scan != nil:
		r.row = b.scanColumn(r.scan, r.alias, nil)
	case len(r.fields) == 1 && r.fields[0].rest != nil:
		r.row = b.exact(r.fields[0]).expr
	default:
		// The row is made next to the relation, so that an outer join can still turn it into NULL.
		item := algebra.Item{Column: b.column(r.alias, catalog.Type{}), Expr: b.record(r.fields)}
		below := *r.node
		*r.node, b.grew = *algebra.Compute(&below, item), true
		r.row = b.q.Read(item.Column)
	}
	return r.row
}

// record builds a row whose fields have names, which ROW(...) cannot.
func (b *binder) record(fields []field) *algebra.Expr {
	values, names := make([]*algebra.Expr, len(fields)), make(algebra.FieldNames, len(fields))
	for i, f := range fields {
		values[i], names[i] = b.single(f).expr, f.name
	}
	return &algebra.Expr{Kind: algebra.Record, Args: values, Detail: names}
}

// exact returns f for a use that takes all the columns it stands for.
func (b *binder) exact(f field) field {
	if f.rest != nil && f.rest.inexact {
		return b.single(f)
	}
	return f
}

// single returns f for a use that takes it as one column.
func (b *binder) single(f field) field {
	if f.rest != nil {
		b.approximate("the columns of %s are unknown", f.rest.relation)
	}
	return f
}

// candidate is a relation that may have a column.
type candidate struct {
	rest  *undeclared
	level *level
}

func (s *scope) candidates() []candidate {
	var open []candidate
	for _, r := range s.relations {
		if !r.joined {
			open = append(open, candidatesAmong(r.fields, s.level)...)
		}
	}
	return open
}

func candidatesAmong(fields []field, at *level) []candidate {
	var open []candidate
	for _, f := range fields {
		if f.rest != nil {
			open = append(open, candidate{f.rest, at})
		}
	}
	return open
}

// likeliest picks the owner of a column: the first one, unless the column's
// prefix abbreviates another's name, as in "l_tax" or "order_total".
func (b *binder) likeliest(open []candidate, name string) candidate {
	if len(open) > 1 {
		b.approximate("it is unknown which table has the column %q", name)
	}
	prefix, _, _ := strings.Cut(name, "_")
	best, fits := open[0], false
	for _, c := range open {
		shorter := len(c.rest.relation) < len(best.rest.relation)
		if (prefix == c.rest.alias || abbreviates(prefix, c.rest.relation)) && (!fits || shorter) {
			best, fits = c, true
		}
	}
	return best
}

// abbreviates reports whether short is word's first letter and some of the others, in order.
func abbreviates(short, word string) bool {
	if short == "" || word == "" || short[0] != word[0] {
		return false
	}
	for _, letter := range short {
		var found bool
		_, word, found = strings.Cut(word, string(letter))
		if !found {
			return false
		}
	}
	return true
}

// renamed returns the fields with the leading ones given other names.
func (b *binder) renamed(fields []field, names []string, location int32) []field {
	if len(names) == 0 {
		return fields
	}
	fields = slices.Clone(fields)
	for i, name := range names {
		if i >= len(fields) {
			b.invalid(location, "%d column names are given for %d columns", len(names), len(fields))
		}
		if f := b.single(fields[i]); f.rest != nil {
			fields = slices.Insert(fields, i, field{expr: f.rest.column(name)})
		}
		fields[i].name, fields[i].loose = name, false
	}
	return fields
}
