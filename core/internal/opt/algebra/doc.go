// Package algebra is the logical form of a query: a tree of operators over
// numbered columns.
//
// Vocabulary:
//
//   - A column is a ColumnID, defined by exactly one operator of a query. Names
//     matter only to people, so moving an operator never captures a name.
//   - Operators add columns and never reorder or hide them, except for
//     Aggregate, SetOp, Recursive and the right side of a semi, anti or mark
//     join. What travels between sites is only what is still needed above.
//   - A column is free in a tree that uses it without defining it. A subquery or
//     a join's right input with free columns is correlated.
//   - A condition is one conjunct; lists of conditions are ANDed.
//
// The algebra holds meaning, never SQL: sql/bind reads that, and sql/unparse writes it.
//
// Trees are immutable once bound. A rewrite builds new nodes and shares the rest.
package algebra
