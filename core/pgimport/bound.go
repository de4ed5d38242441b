package pgimport

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

type partitionKey struct {
	// Definition is empty for a table that is not partitioned.
	Definition string
	// Categories has each part's typcategory, or "" if the part has an order of its own.
	Categories []string
	Columns    []string
}

type partition struct {
	name
	// Bound is as in "FOR VALUES IN (1, 2)", and Condition is what it means for a row.
	Bound, Condition string
}

// boundLists returns the values in each pair of a bound's parentheses, and nothing for DEFAULT.
func boundLists(bound string) [][]string {
	var lists [][]string
	quoted, start := false, -1
	for i, r := range bound {
		quoted = quoted != (r == '\'')
		if quoted {
			continue
		}
		switch {
		case r == '(':
			lists, start = append(lists, nil), i+1
		case (r == ',' || r == ')') && start >= 0:
			lists[len(lists)-1] = append(lists[len(lists)-1], strings.TrimSpace(bound[start:i]))
			start = i + 1
		}
	}
	return lists
}

// disjoint reports whether it is certain that no row fits both bounds. A default
// partition takes whatever its own site lacks, so it may overlap any other.
func (k partitionKey) disjoint(a, b [][]string) bool {
	switch strategy, _, _ := strings.Cut(k.Definition, " "); {
	case strategy == "LIST" && len(a) == 1 && len(b) == 1:
		return !slices.ContainsFunc(a[0], func(x string) bool {
			return slices.ContainsFunc(b[0], func(y string) bool { order, known := k.compare(0, x, y); return known && order == 0 })
		})
	case strategy == "RANGE" && len(a) == 2 && len(b) == 2:
		return k.notAfter(a[1], b[0]) || k.notAfter(b[1], a[0])
	case strategy == "HASH" && len(a) == 1 && len(b) == 1:
		return hashesDiffer(a[0], b[0])
	}
	return false
}

func (k partitionKey) notAfter(a, b []string) bool {
	for i := range min(len(a), len(b)) {
		if order, known := k.compare(i, a[i], b[i]); !known || order != 0 {
			return known && order < 0
		}
	}
	return true
}

// compare orders two literals of the key's ith part, where that needs no server.
func (k partitionKey) compare(i int, a, b string) (order int, known bool) {
	extreme := map[string]int{"MINVALUE": -1, "MAXVALUE": 1}
	if a == b || extreme[a] != extreme[b] {
		return cmp.Compare(extreme[a], extreme[b]), true
	}
	if i >= len(k.Categories) {
		return 0, false
	}
	a, b = strings.Trim(a, "'"), strings.Trim(b, "'")
	switch k.Categories[i] {
	case numberCategory:
		x, errX := strconv.ParseFloat(a, 64)
		y, errY := strconv.ParseFloat(b, 64)
		// Rounding keeps the order of numbers, but can make two of them equal.
		exact := x != y || withoutZeros(a) == withoutZeros(b)
		return cmp.Compare(x, y), errX == nil && errY == nil && !math.IsNaN(x+y) && exact
	case timeCategory:
		return strings.Compare(a, b), isPlainDate(a) && isPlainDate(b)
	}
	return 0, false
}

func withoutZeros(number string) string {
	if !strings.Contains(number, ".") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

// hashesDiffer takes two bounds of the form (modulus 4, remainder 1).
func hashesDiffer(a, b []string) bool {
	modulusA, remainderA := hashBound(a)
	modulusB, remainderB := hashBound(b)
	divisor := modulusA
	for rest := modulusB; rest > 0; {
		divisor, rest = rest, divisor%rest
	}
	return modulusA > 0 && modulusB > 0 && remainderA%divisor != remainderB%divisor
}

// hashBound returns a modulus of zero for any other bound.
func hashBound(words []string) (modulus, remainder int) {
	fields := strings.Fields(strings.Join(words, " "))
	if len(fields) != 4 || fields[0] != "modulus" || fields[2] != "remainder" {
		return 0, 0
	}
	modulus, errModulus := strconv.Atoi(fields[1])
	remainder, errRemainder := strconv.Atoi(fields[3])
	if errModulus != nil || errRemainder != nil {
		return 0, 0
	}
	return modulus, remainder
}
