package results

import (
	"slices"

	"github.com/planfront/planfront/core/draw"
)

// tree is how the selected plan is drawn.
type tree struct {
	// node and root index the plan's nodes: the selected one, or -1, and the one drawn on top.
	node, root int
	// folded holds the nodes that the reader has folded.
	folded map[int]bool
	look   look
	// wide gives the tree the whole width.
	wide bool
}

// look is a way to draw a plan, and the title of its button.
type look string

const (
	asTree     look = "Tree"
	asOutline  look = "Outline"
	asTimeline look = "Timeline"
)

// reset is for another plan, whose nodes have other indexes.
func (t *tree) reset() { t.node, t.root, t.folded = -1, 0, map[int]bool{} }

// selectNode unfolds the path to a node, and moves the root nearby if the picture has no room for all.
func (t *tree) selectNode(nodes []draw.Placed, index int) {
	const levelsAbove = 4
	t.node = index
	ancestors := []int{index}
	for at := nodes[index].Parent; at >= 0; at = nodes[at].Parent {
		delete(t.folded, at)
		if len(ancestors) <= levelsAbove {
			ancestors = append(ancestors, at)
		}
	}
	if len(nodes) > nodesInTree && !slices.Contains(ancestors, t.root) {
		t.root = ancestors[len(ancestors)-1]
		if t.root != 0 {
			t.root = ancestors[min(2, len(ancestors)-1)]
		}
	}
}
