// Package xpath answers XPath 1.0 queries with github.com/antchfx/xpath, and
// adds warp edges: a path that one query has walked leads later ones straight
// to its nodes.
//
//	query ─▶ syntax ─▶ the longest known prefix ─▶ one step at a time ─▶ nodes
//	                        ▲ edges ◀───────────────────┘   │
//	                                              library ◀─┘─▶ navigator ─▶ tree
//
// The library walks every axis, tests nodes, and computes every operator and
// function. It is never given a predicate, a union or a path whose steps may
// overlap: there it miscounts positions, repeats nodes and loses their order.
// Those are joined here, from its single steps, and go back into its
// expressions as operands (see program).
//
// Every node set in this package is in document order, without duplicates, and
// never changes once made, so edges and answers share them freely.
package xpath
