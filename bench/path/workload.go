package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	queryCount = 500
	// One element in ten has a rare name. There are enough for each query to have its own.
	commonNames, rareNames = 8, queryCount
	deepest                = 9
)

func commonName(r *rand.Rand) string { return string(rune('a' + r.IntN(commonNames))) }

// randomDocument gives each element from two to eight children, until the nodes are
// used up. An element has one attribute, and a leaf has text too.
func randomDocument(r *rand.Rand, nodes int) string {
	var b strings.Builder
	var element func(name string, elements, depth int)
	element = func(name string, elements, depth int) {
		fmt.Fprintf(&b, `<%s k="%d">`, name, r.IntN(100))
		elements--
		if elements == 0 {
			fmt.Fprintf(&b, "t%d", r.IntN(10))
		}
		for children := 2 + r.IntN(7); elements > 0; children-- {
			size, child := elements, commonName(r)
			if depth == deepest {
				size = 1
			} else if children > 1 {
				size = 1 + r.IntN(max(1, 2*elements/children-1))
			}
			if r.IntN(10) == 0 {
				child = fmt.Sprint("r", r.IntN(rareNames))
			}
			elements -= size
			element(child, size, depth+1)
		}
		b.WriteString("</" + name + ">")
	}
	const nodesPerElement = 2.6
	element("doc", int(float64(nodes)/nodesPerElement), 1)
	return b.String()
}

// workload is a way to draw the queries.
type workload struct {
	name string
	// repeats is the share of queries that are an earlier one again, half of them with one more step.
	repeats float64
	// fresh draws a query that is no repeat.
	fresh func(r *rand.Rand, index int) string
}

func workloads() []workload {
	return []workload{{"none", 0, unshared}, {"low", 0.2, unshared}, {"high", 0.9, unshared}, {"chance", 0, independent}}
}

func (w workload) queries(r *rand.Rand) []string {
	var queries, fresh []string
	for i := range queryCount {
		if len(fresh) == 0 || r.Float64() >= w.repeats {
			fresh = append(fresh, w.fresh(r, i))
			queries = append(queries, fresh[len(fresh)-1])
			continue
		}
		queries = append(queries, fresh[r.IntN(len(fresh))]+childSteps(r, r.IntN(2)))
	}
	return queries
}

// unshared starts with a step that no other query has, so it can follow no edge.
// Half search the whole document; half go down level by level, through large node sets.
func unshared(r *rand.Rand, index int) string {
	if r.IntN(2) == 0 {
		return fmt.Sprint("//r", index, predicate(r), childSteps(r, r.IntN(3)))
	}
	return fmt.Sprintf("/doc[@k != %d]%s%s", 100+index, strings.Repeat("/*", 1+r.IntN(5)), childSteps(r, 1))
}

// independent draws from the common names alone, so queries share what they happen to.
func independent(r *rand.Rand, _ int) string {
	query := "//" + commonName(r) + predicate(r)
	if r.IntN(3) == 0 {
		query += "//" + commonName(r) + predicate(r)
	}
	return query + childSteps(r, r.IntN(3))
}

func childSteps(r *rand.Rand, count int) (steps string) {
	for range count {
		steps += "/" + commonName(r) + predicate(r)
	}
	return steps
}

func predicate(r *rand.Rand) string {
	switch r.IntN(8) {
	case 0:
		return fmt.Sprintf("[@k < %d]", r.IntN(100))
	case 1:
		return fmt.Sprintf("[%s = 't%d']", commonName(r), r.IntN(10))
	case 2:
		return "[" + commonName(r) + "]"
	case 3:
		return fmt.Sprintf("[%d]", 1+r.IntN(2))
	}
	return ""
}
