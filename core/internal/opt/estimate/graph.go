package estimate

import (
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// equalityGraph collects the equalities between the leaves of a region.
type equalityGraph struct {
	block *Block
	scope *scope
	// all holds every member and link, before they are split into classes.
	all class
	// columns describes each member.
	columns  []*column
	memberOf map[algebra.ColumnID]int
}

// add reports whether e is an equality between two leaves.
func (g *equalityGraph) add(e *algebra.Expr) bool {
	if e.Kind != algebra.Infix || e.Name != "=" || e.Args[0].IsRow() {
		return false
	}
	first, second := g.leafOf(e.Args[0]), g.leafOf(e.Args[1])
	if first < 0 || second < 0 || first == second {
		return false
	}
	a, b := g.member(first, e.Args[0]), g.member(second, e.Args[1])
	if a == b {
		return true
	}
	g.scope.basis = 0
	divisor := g.scope.equate(g.columns[a], g.columns[b])
	g.all.links = append(g.all.links, link{a, b, divisor, e.Traits&algebra.Implied != 0, g.scope.basis})
	return true
}

// leafOf returns the only leaf that e reads, or -1.
func (g *equalityGraph) leafOf(e *algebra.Expr) int {
	if leaf, ok := g.block.leafOf[e.Column]; ok && e.Kind == algebra.ColumnRef {
		return leaf
	}
	if leaves := slices.Collect(g.block.leavesOf(e.Columns()).All()); len(leaves) == 1 {
		return leaves[0]
	}
	return -1
}

func (g *equalityGraph) member(leaf int, e *algebra.Expr) int {
	c := g.scope.describe(e)
	if i, ok := g.memberOf[c.same]; ok && c.same >= 0 {
		return i
	}
	g.memberOf[c.same] = len(g.columns)
	g.columns = append(g.columns, c)
	g.all.members = append(g.all.members, member{leaf: leaf, filled: 1 - c.nulls})
	return len(g.columns) - 1
}

// classes returns the classes of equal columns and the corrections for composite
// keys, and tells the block which columns are now equal.
func (g *equalityGraph) classes() []*class {
	classes, classOf := g.all.components()
	equal := make([][]*column, len(classes))
	for i, c := range g.columns {
		equal[classOf[i]] = append(equal[classOf[i]], c)
		g.block.leafOfMember[c] = g.all.members[i].leaf
	}
	for i, c := range g.columns {
		if c.same >= 0 {
			g.block.equated[c.same] = equal[classOf[i]]
		}
	}
	return append(classes, g.keyCorrections(classOf)...)
}

// leafPair is the equalities between two leaves, one for each class.
type leafPair struct {
	leaves      [2]int
	left, right []*column
	divisors    []float64
	classes     []int
}

// keyedPairs returns the pairs of leaves that are joined on columns of composite keys.
func (g *equalityGraph) keyedPairs(classOf []int) []*leafPair {
	var pairs []*leafPair
	byLeaves := map[[2]int]*leafPair{}
	for _, l := range g.all.links {
		if len(g.columns[l.a].keys)+len(g.columns[l.b].keys) == 0 {
			continue
		}
		if g.all.members[l.a].leaf > g.all.members[l.b].leaf {
			l.a, l.b = l.b, l.a
		}
		leaves := [2]int{g.all.members[l.a].leaf, g.all.members[l.b].leaf}
		p := byLeaves[leaves]
		if p == nil {
			p = &leafPair{leaves: leaves}
			byLeaves[leaves], pairs = p, append(pairs, p)
		}
		if !slices.Contains(p.classes, classOf[l.a]) {
			p.left, p.right = append(p.left, g.columns[l.a]), append(p.right, g.columns[l.b])
			p.divisors, p.classes = append(p.divisors, l.divisor), append(p.classes, classOf[l.a])
		}
	}
	return pairs
}

// keyCorrections returns classes whose members are leaves joined on the same
// composite key. Three such leaves make three pairs, of which only two may count.
func (g *equalityGraph) keyCorrections(classOf []int) []*class {
	var corrections []*class
	byKey := map[string]*class{}
	for _, p := range g.keyedPairs(classOf) {
		correction, used := keyCorrection(p.left, p.right, p.divisors)
		if used == nil {
			continue
		}
		for i, position := range used {
			used[i] = p.classes[position]
		}
		slices.Sort(used)
		name := fmt.Sprint(used)
		c := byKey[name]
		if c == nil {
			c = &class{}
			byKey[name], corrections = c, append(corrections, c)
		}
		c.links = append(c.links, link{a: c.leafMember(p.leaves[0]), b: c.leafMember(p.leaves[1]), divisor: correction, basis: keys})
	}
	return corrections
}

func (c *class) leafMember(leaf int) int {
	if i := slices.IndexFunc(c.members, func(m member) bool { return m.leaf == leaf }); i >= 0 {
		return i
	}
	c.members = append(c.members, member{leaf: leaf, filled: 1})
	return len(c.members) - 1
}
