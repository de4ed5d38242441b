package algebra

// The Names of the operators that are no symbols.
const (
	// NotDistinct is the equality that holds between NULLs too, and DistinctFrom its negation.
	NotDistinct  = "is not distinct from"
	DistinctFrom = "is distinct from"
	Like         = "like"
	NotLike      = "not like"
	ILike        = "ilike"
	NotILike     = "not ilike"
)

// The Names of the Postfix tests.
const (
	IsNull       = "is null"
	IsNotNull    = "is not null"
	IsTrue       = "is true"
	IsNotTrue    = "is not true"
	IsFalse      = "is false"
	IsNotFalse   = "is not false"
	IsUnknown    = "is unknown"
	IsNotUnknown = "is not unknown"
)

// IsLike reports whether the operator matches a text with a LIKE pattern.
func IsLike(operator string) bool {
	return operator == Like || operator == NotLike || operator == ILike || operator == NotILike
}

// IsComparison reports whether the operator is one of = <> < <= > >=.
func IsComparison(operator string) bool { return Negator(operator) != "" }

// IsOrdering reports whether the operator is one of < <= > >=.
func IsOrdering(operator string) bool { return Commutator(operator) != operator }

// Negator returns the comparison that is true exactly when the given one is false, or "" for another operator.
func Negator(operator string) string {
	switch operator {
	case "=":
		return "<>"
	case "<>":
		return "="
	case "<":
		return ">="
	case ">=":
		return "<"
	case ">":
		return "<="
	case "<=":
		return ">"
	}
	return ""
}

// Commutator returns the comparison that holds with the operands swapped.
func Commutator(comparison string) string {
	switch comparison {
	case "<":
		return ">"
	case "<=":
		return ">="
	case ">":
		return "<"
	case ">=":
		return "<="
	}
	return comparison
}

// Holds reports whether a comparison is true of operands that cmp.Compare puts in the given order.
func Holds(comparison string, order int) bool {
	switch comparison {
	case "=":
		return order == 0
	case "<>":
		return order != 0
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	}
	return order >= 0
}
