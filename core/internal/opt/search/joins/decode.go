package joins

import (
	"cmp"
	"slices"
)

// Decoder turns any ranking of a graph's links into a legal order, as Kruskal's
// algorithm does: the first link that can join two parts always goes next. Every
// order comes from some ranking, so a genetic search can change rankings freely.
type Decoder struct {
	graph    *Graph
	leftDeep bool
	// deadEnds marks the links from which a left-deep tree could not be finished.
	deadEnds []bool
}

// NewDecoder returns a decoder. With leftDeep, each join adds one table wherever the graph allows that.
func (g *Graph) NewDecoder(leftDeep bool) *Decoder {
	return &Decoder{graph: g, leftDeep: leftDeep, deadEnds: make([]bool, len(g.links))}
}

// Links counts the links to rank.
func (d *Decoder) Links() int { return len(d.graph.links) }

// Decode returns the order in which links of lower rank go first, and the link
// behind each of its splits. It calls spend with its steps, and stops on an error from it.
func (d *Decoder) Decode(rank func(link int) uint32, spend func(steps int64) error) (*Orders, []int, error) {
	ranked := make([]int, d.Links())
	for link := range ranked {
		ranked[link] = link
	}
	slices.SortFunc(ranked, func(a, b int) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), a-b) })
	for _, start := range ranked {
		if !d.leftDeep || d.deadEnds[start] {
			continue
		}
		f := d.newForest(ranked)
		for grown := f.follow(start, false); grown; {
			grown = f.grow(true)
		}
		if err := spend(f.steps); f.whole() || err != nil {
			return f.Orders, f.links, err
		}
		d.deadEnds[start] = true
	}
	f := d.newForest(ranked)
	for !f.whole() {
		// Conflicts can leave parts that no legal join combines.
		if grown := d.leftDeep && f.grow(true) || f.grow(false); !grown {
			f.useFallback()
		}
	}
	return f.Orders, f.links, spend(f.steps)
}

// forest is one order under construction. Its parts are the sets of its Orders, and Root is the latest.
type forest struct {
	*Orders
	graph *Graph
	// above holds, for each set, a later one that contains it, or the set itself while it is a part.
	above []int32
	// waiting are the links that may yet join two parts, and links those that have.
	waiting, links []int
	steps          int64
}

func (d *Decoder) newForest(ranked []int) *forest {
	g := d.graph
	f := &forest{
		Orders: g.newOrders(2 * g.tables), graph: g, above: firstIDs(2 * g.tables), waiting: slices.Clone(ranked), links: make([]int, 0, g.tables),
		steps: int64(g.tables + 4*len(ranked)),
	}
	f.Splits, f.Deep = make([]Split, 0, g.tables), d.leftDeep
	return f
}

func (f *forest) whole() bool { return len(f.Splits) == f.graph.tables-1 }

// partOf returns the part that holds the first of some tables.
func (f *forest) partOf(tables Set) int32 {
	set := int32(tables.First())
	for f.above[set] != set {
		f.above[set] = f.above[f.above[set]]
		set = f.above[set]
	}
	return set
}

// grow follows the first waiting link that it can, and reports whether there was one.
func (f *forest) grow(leftDeep bool) bool {
	for i := 0; i < len(f.waiting); {
		link := f.waiting[i]
		ends := &f.graph.links[link]
		f.steps++
		inside := f.partOf(ends.left) == f.partOf(ends.right)
		if !inside && !f.follow(link, leftDeep) {
			i++
			continue
		}
		// The links passed over are usually far fewer than those to come, so they are the ones to move.
		copy(f.waiting[1:], f.waiting[:i])
		f.waiting = f.waiting[1:]
		if !inside {
			return true
		}
	}
	return false
}

// follow joins the parts at the ends of a link, if that is legal and, for leftDeep, adds one table to the latest part.
func (f *forest) follow(link int, leftDeep bool) bool {
	ends := &f.graph.links[link]
	a, b := f.partOf(ends.left), f.partOf(ends.right)
	if leftDeep && max(a, b) != f.Root || !ends.left.SubsetOf(f.Sets[a]) || !ends.right.SubsetOf(f.Sets[b]) {
		return false
	}
	split, legal := f.split(a, b)
	if !legal || leftDeep && int(split.Right) >= f.graph.tables {
		return false
	}
	f.add(split, link)
	return true
}

// split puts the older part on the right where it may go on either side, so a table goes there.
func (f *forest) split(a, b int32) (Split, bool) {
	a, b = max(a, b), min(a, b)
	f.steps += int64(len(f.Sets[a]))
	return f.graph.split(f.Sets[a], f.Sets[b], a, b)
}

func (f *forest) add(split Split, link int) {
	f.Root = int32(len(f.Sets))
	split.Set, f.above[split.Left], f.above[split.Right] = f.Root, f.Root, f.Root
	f.Sets = append(f.Sets, f.Sets[split.Left].Union(f.Sets[split.Right]))
	f.Splits, f.links = append(f.Splits, split), append(f.links, link)
}

// useFallback replaces all joins with those of the graph's fallback order. There are at least as many links.
func (f *forest) useFallback() {
	f.Sets, f.Splits, f.links = f.Sets[:f.graph.tables], f.Splits[:0], f.links[:0]
	for i, m := range f.graph.fallback {
		split, _ := f.split(int32(m.left), int32(m.right))
		f.add(split, i)
	}
}
