// Package reading works out what the Plans view says about a result: which
// plans meet the reader's limits, where a plan's cost lies, and how two plans
// or two scenarios differ.
//
// Plans and nodes are indexed as in package draw. Texts come back printable.
package reading
