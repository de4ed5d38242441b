package algebra

import (
	"fmt"
	"strings"
)

// Fingerprint returns a text that two trees share only when they are the same
// but for aliases and the numbers of the columns they define. It also returns
// those columns, in an order that such trees share.
func (q *Query) Fingerprint(n *Node) (string, []ColumnID) {
	f := fingerprinter{query: q, numbers: map[ColumnID]int{}}
	f.node(n)
	return f.text.String(), f.defined
}

// Equivalent is Equal that also sees through the column numbers of subqueries.
func (q *Query) Equivalent(a, b *Expr) bool {
	if a.Kind != b.Kind || !a.HasSubquery() {
		return Equal(a, b)
	}
	fingerprint := func(e *Expr) string {
		f := fingerprinter{query: q, numbers: map[ColumnID]int{}}
		f.expr(e)
		return f.text.String()
	}
	return fingerprint(a) == fingerprint(b)
}

type fingerprinter struct {
	query   *Query
	text    strings.Builder
	numbers map[ColumnID]int
	defined []ColumnID
}

func (f *fingerprinter) node(n *Node) {
	f.text.WriteByte('(')
	for _, input := range n.Inputs {
		f.node(input)
	}
	// The mapper writes out expressions and columns, and leaves the operator's other fields.
	rest := n.Op.mapped(mapper{expr: f.expr, read: f.read, define: f.define})
	switch op := rest.(type) {
	case *Scan:
		op.Alias, op.Mention = "", 0
	case *Ref:
		op.Alias = ""
	}
	f.text.WriteString(settings(n.Op, rest) + ")")
}

func (f *fingerprinter) expr(e *Expr) *Expr {
	if e.Kind == ColumnRef {
		f.read(e.Column)
		return nil
	}
	fmt.Fprintf(&f.text, "[%d%q%q%s", e.Kind, e.Name, Key(e.Detail), e.Type.Name)
	for _, arg := range e.Args {
		f.expr(arg)
	}
	if e.Kind == Nested {
		f.text.WriteString(string(e.Subquery.Kind))
		f.node(e.Subquery.Root)
		each(e.Subquery.Columns, f.read)
	}
	f.text.WriteByte(']')
	return nil
}

func (f *fingerprinter) read(id ColumnID) ColumnID {
	if number, ok := f.numbers[id]; ok {
		fmt.Fprintf(&f.text, "#%d", number)
	} else {
		fmt.Fprintf(&f.text, "free%d", id)
	}
	return 0
}

func (f *fingerprinter) define(id ColumnID) ColumnID {
	f.numbers[id] = len(f.defined)
	f.defined = append(f.defined, id)
	if stored := f.query.Columns[id].Stored; stored != nil {
		fmt.Fprintf(&f.text, "%q", stored.Name)
	}
	f.text.WriteByte('+')
	return 0
}
