// Package rewrite changes a query's tree without changing its answer, so that
// the search sees one large block of joins over inputs that are already small.
//
// A rule is one pass over the whole tree, and each time that it changes the tree
// is a firing. It relies only on declared constraints and types, never on
// statistics, and does nothing where it cannot prove its precondition. No rule
// moves or copies anything volatile, and none crosses the border of a recursive CTE.
//
// A reducer also keeps the answer, but sends fewer rows or columns only for some
// sizes and placements. So it offers alternative trees, among which the search chooses.
//
// To add a rewrite, declare a rule in a file named after it, with its identity,
// its precondition, an example and a case that it must leave. Give it a place in
// Apply, and cases in testdata/trees.txt. To add a reducer, declare a reducer in
// the same way, with a place in Reductions and cases in testdata/reducers.txt.
// The semijoin is the exception: it depends on the order of joins, so it is the search's own.
package rewrite
