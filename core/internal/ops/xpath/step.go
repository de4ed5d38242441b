package xpath

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/planfront/planfront/core/internal/ops/xpath/syntax"
	"github.com/planfront/planfront/core/internal/ops/xpath/tree"
)

// smallestSubtree is the size, in nodes, from which a walk to a node's descendants gets an edge of its own.
const smallestSubtree = 24

// step takes one step, with its predicates, from each of a set of nodes.
func (r *run) step(sources []tree.ID, step *syntax.Step) (nodes []tree.ID) {
	held := r.held
	r.hold(sources)
	r.spend(1 + int64(len(sources)))
	switch {
	case len(step.Ranked) == 0:
		nodes = r.satisfying(r.reach(sources, step), step.Filters)
	case step.AmongSiblings:
		nodes = r.rankAmongSiblings(r.satisfying(r.reach(sources, step), step.Filters), step.Ranked)
	default:
		nodes = r.rankAlongAxis(sources, step)
	}
	r.held = held
	return nodes
}

// reach returns the nodes that a step's axis and test give from any source.
func (r *run) reach(sources []tree.ID, step *syntax.Step) (nodes []tree.ID) {
	if len(sources) > 1 && step.Axis <= syntax.Attribute {
		return inOrder(r.walkAll(sources, step))
	}
	climbs := step.Axis == syntax.Ancestor || step.Axis == syntax.AncestorOrSelf
	descends := step.Axis == syntax.Descendant || step.Axis == syntax.DescendantOrSelf
	previous := tree.None
	for _, source := range r.covering(sources, step.Axis) {
		if descends && r.edges != nil && r.doc.Nodes[source].End-source >= smallestSubtree {
			if len(sources) == 1 {
				return r.descendants(source, step)
			}
			nodes = append(nodes, r.descendants(source, step)...)
			continue
		}
		for node := range r.walk(source, step) {
			if climbs && node < previous {
				break // the previous source has this ancestor too, and all above it
			}
			nodes = append(nodes, node)
		}
		previous = source
	}
	return inOrder(nodes)
}

// descendants follows or records an edge from any node. The edge leaves out the
// predicates, so //a[@x=1] serves //a[@x=2] and //a[1].
func (r *run) descendants(source tree.ID, step *syntax.Step) []tree.ID {
	key, written := edgeKey{source, step.Walk}, "/descendant-or-self::"
	if step.Axis == syntax.Descendant {
		written = "//"
	}
	written += step.WrittenTest
	nodes, known := r.follow(key, written)
	if !known {
		before := r.work
		nodes = slices.Collect(r.walk(source, step))
		r.record(key, written, nodes, r.work-before)
	}
	return nodes
}

// covering drops the sources whose axis lies within another's, which keeps a step linear in the document.
func (r *run) covering(sources []tree.ID, axis syntax.Axis) []tree.ID {
	if len(sources) < 2 {
		return sources
	}
	all := r.doc.Nodes
	switch axis {
	case syntax.Descendant, syntax.DescendantOrSelf:
		var outermost []tree.ID
		end := tree.Root
		for _, source := range sources {
			if source >= end || all[source].Kind == tree.Attribute {
				outermost, end = append(outermost, source), max(end, all[source].End)
			}
		}
		return outermost
	case syntax.Following:
		return []tree.ID{slices.MinFunc(sources, func(a, b tree.ID) int { return cmp.Compare(all[a].End, all[b].End) })}
	case syntax.Preceding:
		return sources[len(sources)-1:]
	case syntax.FollowingSibling:
		return r.onePerParent(slices.All(sources))
	case syntax.PrecedingSibling:
		return r.onePerParent(slices.Backward(sources))
	}
	return sources
}

func (r *run) onePerParent(sources iter.Seq2[int, tree.ID]) (first []tree.ID) {
	seen := map[tree.ID]bool{}
	for _, source := range sources {
		if node := &r.doc.Nodes[source]; node.Kind != tree.Attribute && !seen[node.Parent] {
			first, seen[node.Parent] = append(first, source), true
		}
	}
	return first
}

// rankAlongAxis counts positions from each source, in the axis's direction.
func (r *run) rankAlongAxis(sources []tree.ID, step *syntax.Step) (nodes []tree.ID) {
	wanted, held := lastWanted(step.Ranked[0]), r.held
	var candidates []tree.ID
	for _, source := range sources {
		r.hold(nodes)
		candidates = candidates[:0]
		for node := range r.walk(source, step) {
			if r.passes(node, step.Filters) {
				candidates = append(candidates, node)
				if float64(len(candidates)) >= wanted {
					break
				}
			}
		}
		nodes, r.held = append(nodes, r.satisfying(candidates, step.Ranked)...), held
		if len(nodes) > 2*len(r.doc.Nodes) {
			nodes = inOrder(nodes)
		}
	}
	return inOrder(nodes)
}

// lastWanted returns a position after which a predicate keeps nothing, as [3] and [position() < 3] have.
func lastWanted(predicate *syntax.Expr) float64 {
	bound := predicate
	if predicate.Form == syntax.Operation && (predicate.Text == "=" || predicate.Text == "<" || predicate.Text == "<=") &&
		predicate.Args[0].Key == "position()" {
		bound = predicate.Args[1]
	}
	if bound.Form == syntax.Literal && bound.Type == syntax.Number {
		return bound.Number
	}
	return math.Inf(1)
}

// rankAmongSiblings counts positions under each parent, as //a[1] does.
func (r *run) rankAmongSiblings(candidates []tree.ID, ranked []*syntax.Expr) (nodes []tree.ID) {
	byParent := make([]uint64, len(candidates))
	for i, node := range candidates {
		byParent[i] = uint64(r.doc.Nodes[node].Parent)<<32 | uint64(node)
	}
	slices.Sort(byParent)
	r.held += 3 * idBytes * int64(len(candidates))
	var siblings []tree.ID
	for i, pair := range byParent {
		siblings = append(siblings, tree.ID(uint32(pair)))
		if i+1 == len(byParent) || byParent[i+1]>>32 != pair>>32 {
			nodes, siblings = append(nodes, r.satisfying(siblings, ranked)...), siblings[:0]
		}
	}
	return inOrder(nodes)
}
