// Package unparse writes operator trees out: as SQL that PostgreSQL runs, and as
// labels that people read. It is the only code that spells the algebra.
//
// A printer writes expressions and the clauses made of them, with the fewest
// parentheses that precedence allows. A writer builds statements from the leaves
// up: it adds each operator to the SELECT of its input while SQL's order of
// evaluation permits, and else makes that a derived table.
package unparse
