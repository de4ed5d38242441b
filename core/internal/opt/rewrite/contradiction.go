package rewrite

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// contradictory reports whether the conditions can be seen never to hold together.
//
// The literals that a column is compared with cut its values into ranges, within
// which no comparison changes. So it tries one value of each range, and NULL.
func contradictory(conditions []*algebra.Expr) bool {
	whole := algebra.AllOf(conditions...)
	size, work := whole.Size(), 0
	for id := range whole.Columns().All() {
		work += size
		if work > mostWork {
			return false
		}
		t := assignment{column: id}
		for part := range whole.Walk() {
			_, literals := t.comparison(part)
			t.cuts = append(t.cuts, literals...)
		}
		slices.SortFunc(t.cuts, compareLiterals)
		t.cuts = slices.Compact(t.cuts)
		possible := work+2*len(t.cuts)*size > mostWork
		for t.value = null; t.value <= 2*len(t.cuts) && !possible; t.value++ {
			possible, _ = t.outcomes(whole)
			work += size
		}
		if !possible {
			return true
		}
	}
	return false
}

// mostWork bounds the parts of the conditions that are looked at, once for each range of each column.
const mostWork = 2_000_000

// assignment gives one column a value, and knows nothing of the others.
type assignment struct {
	column algebra.ColumnID
	cuts   []literal
	// value is 2i+1 for cut i, an even number for the ranges around the cuts, or null.
	value int
}

const null = -1

// outcomes reports whether e may be true, and whether it may be false.
func (t *assignment) outcomes(e *algebra.Expr) (mayBeTrue, mayBeFalse bool) {
	switch {
	case e.Kind == algebra.Not:
		mayBeFalse, mayBeTrue = t.outcomes(e.Args[0])
		return mayBeTrue, mayBeFalse
	case e.Kind == algebra.And, e.Kind == algebra.Or:
		allTrue, allFalse := true, true
		for _, arg := range e.Args {
			holds, fails := t.outcomes(arg)
			allTrue, allFalse, mayBeTrue, mayBeFalse = allTrue && holds, allFalse && fails, mayBeTrue || holds, mayBeFalse || fails
		}
		if e.Kind == algebra.And {
			return allTrue, mayBeFalse
		}
		return mayBeTrue, allFalse
	case e.Kind == algebra.Postfix && (e.Name == algebra.IsNull || e.Name == algebra.IsNotNull) && t.isColumn(e.Args[0]):
		holds := (t.value == null) == (e.Name == algebra.IsNull)
		return holds, !holds
	}
	operator, literals := t.comparison(e)
	if literals == nil {
		return true, true
	}
	holds := slices.ContainsFunc(literals, func(l literal) bool {
		cut, _ := slices.BinarySearchFunc(t.cuts, l, compareLiterals)
		return algebra.Holds(operator, cmp.Compare(t.value, 2*cut+1))
	})
	return holds && t.value != null, !holds && t.value != null
}

// isColumn sees through the cast that PostgreSQL prints around a varchar.
func (t *assignment) isColumn(e *algebra.Expr) bool {
	if e.Kind == algebra.Cast && e.Type.Name == "text" && family(e.Args[0].Type) == family(e.Type) {
		e = e.Args[0]
	}
	return isColumn(e) && e.Column == t.column && family(e.Type) != ""
}

// comparison reads e as "column operator any of literals". The literals are nil if it is not that.
func (t *assignment) comparison(e *algebra.Expr) (operator string, literals []literal) {
	var column *algebra.Expr
	var values []*algebra.Expr
	switch {
	case e.Kind == algebra.In:
		operator, column, values = "=", e.Args[0], e.Args[1:]
	case e.Kind == algebra.AnyElement && e.Name == "=":
		operator, column, values = "=", e.Args[0], arrayElements(e.Args[1])
	case isComparison(e) && t.isColumn(e.Args[0]):
		operator, column, values = e.Name, e.Args[0], e.Args[1:]
	case isComparison(e):
		operator, column, values = algebra.Commutator(e.Name), e.Args[1], e.Args[:1]
	default:
		return "", nil
	}
	// The order of text depends on the collation.
	if !t.isColumn(column) || algebra.IsOrdering(operator) && isText(column) {
		return "", nil
	}
	for _, value := range values {
		l, ok := literalFor(column, value)
		if !ok {
			return "", nil
		}
		literals = append(literals, l)
	}
	return operator, literals
}

func isText(e *algebra.Expr) bool { return family(e.Type) == "text " || family(e.Type) == "bpchar " }

func arrayElements(e *algebra.Expr) []*algebra.Expr {
	if e.Kind == algebra.Cast && e.Type.Name == "text" && e.Type.Array {
		e = e.Args[0]
	}
	if e.Kind == algebra.ArrayConstructor {
		return e.Args
	}
	return nil
}

// literal is a constant in a form that compares as its column's type does.
type literal struct {
	number float64
	text   string
}

func compareLiterals(a, b literal) int {
	return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.text, b.text))
}

// literalFor reads the constants whose value is certain, whatever a session's settings.
func literalFor(column, e *algebra.Expr) (literal, bool) {
	isDate := e.Type.Name == "date" && column.Type.Name == "timestamp"
	// A cast to a length, or of a number to an integer, may round or cut the value.
	for e.Kind == algebra.Cast && e.Type.Length == 0 && (comparesAsItself(column, e) || isDate) && (e.Args[0].Untyped() || !e.Type.Integer() && !isDate) {
		e = e.Args[0]
	}
	if e.Kind != algebra.Constant || !comparesAsItself(column, e) {
		return literal{}, false
	}
	// Up to this many digits, different decimals are different floats.
	const exactDigits = 15
	switch family(column.Type) {
	case "number":
		number, err := strconv.ParseFloat(e.Name, 64)
		return literal{number: number}, err == nil && len(e.Name) <= exactDigits && strings.Trim(e.Name, "-.0123456789") == ""
	case "text ":
		return literal{text: e.Name}, true
	case "bpchar ":
		return literal{text: strings.TrimRight(e.Name, " ")}, true
	case "date ":
		return moment(e.Name, time.DateOnly)
	case "timestamp ":
		if midnight, ok := moment(e.Name, time.DateOnly); ok || isDate {
			return midnight, ok
		}
		return moment(e.Name, time.DateTime)
	case "timestamptz ":
		return moment(e.Name, time.DateTime+"-07")
	}
	return literal{}, false
}

func moment(text, layout string) (literal, bool) {
	t, err := time.Parse(layout, text)
	return literal{number: float64(t.Unix())}, err == nil && t.Nanosecond() == 0
}
