package syntax

import (
	"strconv"
	"strings"
)

// keyWriter spells a query out in full, with numbers for namespaces. Every key
// is a slice of that one text, so keys take space in proportion to the query.
type keyWriter struct{ strings.Builder }

func setKeys(root *Expr, likelyLength int) {
	var w keyWriter
	w.Grow(likelyLength)
	w.expr(root)
}

func (w *keyWriter) since(start int) string { return w.String()[start:] }

func (w *keyWriter) expr(e *Expr) {
	start := w.Len()
	switch e.Form {
	case Literal:
		w.literal(e)
	case Call:
		w.WriteString(e.Text)
		w.list(e.Args, ",")
	case Operation:
		w.list(e.Args, " "+e.Text+" ")
	case Union:
		w.list(e.Args, "|")
	case Filter:
		w.list(e.Args, "")
		w.predicates(e.Predicates)
	case Path:
		w.path(e)
	}
	e.Key = w.since(start)
}

func (w *keyWriter) literal(e *Expr) {
	if e.Type == String {
		w.WriteString(Quote(e.Text))
	} else {
		var digits [24]byte
		w.Write(strconv.AppendFloat(digits[:0], e.Number, 'g', -1, 64))
	}
}

// Quote writes a string that was read from a literal, and so lacks one kind of quote.
func Quote(text string) string {
	if strings.Contains(text, "'") {
		return `"` + text + `"`
	}
	return "'" + text + "'"
}

func (w *keyWriter) list(items []*Expr, separator string) {
	w.WriteByte('(')
	for i, item := range items {
		if i > 0 {
			w.WriteString(separator)
		}
		w.expr(item)
	}
	w.WriteByte(')')
}

func (w *keyWriter) predicates(predicates []*Expr) {
	for _, predicate := range predicates {
		w.WriteByte('[')
		w.expr(predicate)
		w.WriteByte(']')
	}
}

func (w *keyWriter) path(e *Expr) {
	start := w.Len()
	// Steps that are shared with an earlier query have their keys.
	shared := 0
	for shared < len(e.Steps) && e.Steps[shared].Prefix != "" {
		shared++
	}
	switch {
	case shared > 0:
		w.WriteString(e.Steps[shared-1].Prefix)
	case len(e.Args) > 0:
		w.list(e.Args, "")
	case e.UsesNode:
		w.WriteByte('.')
	case len(e.Steps) == 0:
		w.WriteByte('/')
	}
	for _, step := range e.Steps[shared:] {
		walk := w.Len()
		w.WriteByte('/')
		w.WriteString(step.Axis.String())
		w.WriteString("::")
		w.test(step.Test)
		step.Walk = w.since(walk)
		w.predicates(step.Filters)
		if step.AmongSiblings {
			w.WriteString("[among siblings]")
		}
		w.predicates(step.Ranked)
		step.Prefix = w.since(start)
	}
}

func (w *keyWriter) test(test Test) {
	switch test.Kind {
	case Named, InSpace:
		w.WriteString(strconv.Itoa(test.Space.Number))
		w.WriteByte(':')
		w.WriteString(test.Local)
	case Target:
		w.WriteString("processing-instruction(" + Quote(test.Local) + ")")
	default:
		w.WriteString(test.Kind.String())
	}
}

// String spells a test that names nothing.
func (k TestKind) String() string {
	return [...]string{AnyNode: "node()", AnyName: "*", AnyText: "text()", AnyComment: "comment()", AnyInstruction: "processing-instruction()", Target: ""}[k]
}
