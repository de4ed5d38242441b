package rewrite

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// "=" is not identity in SQL: 1.0 = 1.00, yet they print differently, and two
// bigints can equal one float. These tests say when a rule may treat it as such.

// family names the types among which comparisons are exact and transitive. It is "" for any other type.
func family(t catalog.Type) string {
	switch {
	case t.Array:
	case t.Integer(), t.Name == "numeric":
		return "number"
	case t.Name == "text", t.Name == "varchar":
		return "text " + t.Collation
	case slices.Contains([]string{"bool", "bpchar", "bytea", "date", "float4", "float8", "interval", "time", "timestamp", "timestamptz", "uuid"}, t.Name):
		return t.Name + " " + t.Collation
	}
	return ""
}

// equalIsIdentical reports whether no expression can tell equal values of the type apart.
func equalIsIdentical(t catalog.Type) bool {
	switch t.Name {
	case "numeric", "bpchar":
		return t.Length > 0 && t.Collation == "" && !t.Array
	case "float4", "float8", "interval":
		return false
	}
	return family(t) != "" && t.Collation == ""
}

// comparesAsItself reports whether the values of e that equal one value of other all equal each other.
func comparesAsItself(e, other *algebra.Expr) bool {
	return other.Untyped() || family(e.Type) != "" && family(e.Type) == family(other.Type)
}

// groupsAsCompared is comparesAsItself that also accepts two columns of any one type that can be grouped. Where the
// tree is already a guess, and so gives no SQL, undeclared types count as one.
func (r *rewriter) groupsAsCompared(e, other *algebra.Expr) bool {
	return comparesAsItself(e, other) || r.stored(e) && r.stored(other) && e.Type == other.Type && (algebra.Groupable(e.Type) || r.q.Verbatim != "")
}

func (r *rewriter) stored(e *algebra.Expr) bool {
	return isColumn(e) && r.q.Columns[e.Column].Stored != nil
}

// inspected returns the columns of which e could tell equal values apart.
func inspected(e *algebra.Expr) algebra.ColumnSet {
	if isColumn(e) && equalIsIdentical(e.Type) {
		return nil
	}
	if e.Kind == algebra.Nested || len(e.Args) == 0 {
		return e.Columns()
	}
	compares := isComparison(e) || e.Kind == algebra.In || e.Kind == algebra.Postfix || e.Equality() == e
	var columns algebra.ColumnSet
	for _, arg := range e.Args {
		if !compares || !isColumn(arg) {
			columns.AddAll(inspected(arg))
		}
	}
	return columns
}
