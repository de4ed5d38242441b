package estimate

import (
	"cmp"
	"slices"
)

// class is columns that equalities make equal. Of a = b, b = c and a = c only
// two remove rows, so an estimate counts a spanning forest of the links that its leaves have.
type class struct {
	members []member
	// links are in the order in which the forest takes them.
	links []link
}

type member struct {
	leaf int
	// filled is the share of values that are not NULL.
	filled float64
	// parent and linked are the scratch space of divide. The parent of an absent member is negative.
	parent int
	linked bool
}

// link is an equality between two members.
type link struct {
	a, b    int
	divisor float64
	implied bool
	basis   basis
}

// sortLinks puts written equalities first, so that the implied ones change no
// estimate that the written ones decide, and then those that keep the most rows.
func (c *class) sortLinks() {
	slices.SortStableFunc(c.links, func(x, y link) int {
		switch {
		case x.implied == y.implied:
			return cmp.Compare(x.divisor, y.divisor)
		case x.implied:
			return 1
		}
		return -1
	})
}

// divide applies the class's equalities among the leaves, by Kruskal's algorithm.
func (c *class) divide(t *tally, leaves leafSet) {
	trees := 0
	for i := range c.members {
		m := &c.members[i]
		m.parent, m.linked = -1, false
		if leaves.Has(m.leaf) {
			m.parent = i
			trees++
		}
	}
	for i := 0; i < len(c.links) && trees > 1; i++ {
		l := &c.links[i]
		if c.members[l.a].parent < 0 || c.members[l.b].parent < 0 {
			continue
		}
		if a, b := c.root(l.a), c.root(l.b); a != b {
			c.members[b].parent = a
			trees--
			t.over(l.divisor)
			t.basis |= l.basis
			c.members[l.a].dropNulls(t)
			c.members[l.b].dropNulls(t)
		}
	}
}

func (c *class) root(i int) int {
	for c.members[i].parent != i {
		grandparent := c.members[c.members[i].parent].parent
		c.members[i].parent, i = grandparent, grandparent
	}
	return i
}

// dropNulls counts a member's NULLs once, however many links it has.
func (m *member) dropNulls(t *tally) {
	if m.filled < 1 && !m.linked {
		m.linked = true
		t.times(m.filled)
		t.basis |= nullFractions
	}
}

// components splits the class into those that its links connect. It also
// returns, for each member, the number of its component.
func (c *class) components() (classes []*class, classOf []int) {
	for i := range c.members {
		c.members[i].parent = i
	}
	for _, l := range c.links {
		a, b := c.root(l.a), c.root(l.b)
		c.members[max(a, b)].parent = min(a, b)
	}
	classOf, position := make([]int, len(c.members)), make([]int, len(c.members))
	for i, m := range c.members {
		if root := c.root(i); root == i {
			classOf[i], classes = len(classes), append(classes, &class{})
		} else {
			classOf[i] = classOf[root]
		}
		component := classes[classOf[i]]
		position[i], component.members = len(component.members), append(component.members, m)
	}
	for _, l := range c.links {
		component := classes[classOf[l.a]]
		l.a, l.b = position[l.a], position[l.b]
		component.links = append(component.links, l)
	}
	return classes, classOf
}
