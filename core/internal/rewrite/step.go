package rewrite

import "github.com/planfront/planfront/core/internal/algebra"

// Step records one rule's work on the whole query.
type Step struct {
	Rule string
	// Reason says why the rule applied, given a way to write expressions.
	Reason        func(show func(*algebra.Expr) string) string
	Before, After *algebra.Node
}
