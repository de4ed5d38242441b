// Package opt is the optimizer. Prepare turns a bound query into a Problem, and Search finds the
// Pareto front of its plans. Neither knows SQL text, and every operation that plans a query calls these two.
//
//	            ┌──────────────── Prepare ────────────────┐   ┌─────────────── Search ───────────────┐
//	algebra ─▶  rewrite ─▶ estimate ─▶ search.Problem  ─▶  alternatives ─▶ search ─▶ paths ─▶ physical
//	                                                                      │
//	                                                           cost, pareto, evolve
//
// Package search sees only sizes, join graphs and implementations. So this package translates
// both ways: the algebra into a search.Problem, and each path that is found into a physical.Plan.
//
// # Words
//
//   - A group is one intermediate result, such as the join of a set of tables. Its rows and width are the same in every plan.
//   - An expression is one way to make a group from others, and the memo holds the groups with their expressions.
//   - An implementation is a method for an operator, with what a run of it demands: a table scan, or one of an index.
//   - The site is the one physical property. Its enforcer is the exchange, which sends rows over the network.
//   - An operator runs only at the sites that are able to. One that needs the objects of two sites is split first.
//   - A front is the plans that no other beats on every objective. A lower bound prunes those that cannot reach it.
//   - A path is the search's light record of a plan. A physical plan is the full one, made only for the final front.
//   - A block is a tree of joins whose order is open.
//   - A reducer spends work to send fewer bytes. An alternative is another tree for the same query, searched beside its own.
//   - A CTE is a subtree that is computed once and read through Refs. A stage is one query that runs at one site.
//   - A step is the unit of work that budgets count.
//
// # Where to add
//
//   - A rewrite that is always worth making: a rule in package rewrite.
//   - A cost term: package cost. An operator's demand is chosen in implementations.go, and a scan's in scan.go.
//   - A reducer that changes the tree, as partial aggregation does: a reduction in package rewrite, which
//     alternatives.go hands to the search. One that depends on the join order, as the semijoin does, is
//     an expression in package search, and its operators are in package physical and plan_semijoin.go.
package opt
