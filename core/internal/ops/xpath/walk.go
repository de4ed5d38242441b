package xpath

import (
	"iter"

	library "github.com/antchfx/xpath"

	"github.com/planfront/planfront/core/internal/ops/xpath/syntax"
	"github.com/planfront/planfront/core/internal/ops/xpath/tree"
)

// walkKey names a compiled step.
type walkKey struct {
	// step is the step's Walk, and axis may replace its own.
	step string
	axis syntax.Axis
	// fromOperand holds if it starts at each node of an operand, not at the cursor.
	fromOperand bool
}

// walk yields the nodes that the library finds on a step's axis from one node, in the axis's direction.
func (r *run) walk(from tree.ID, step *syntax.Step) iter.Seq[tree.ID] {
	return func(yield func(tree.ID) bool) {
		if r.leadsNowhere(from, step.Axis) {
			return
		}
		// An element's children follow its attributes, but the library skips them.
		if node := &r.doc.Nodes[from]; node.Kind == tree.Attribute && step.Axis == syntax.Following {
			finished := r.selectEach(walkKey{step: step.Walk, axis: syntax.Descendant}, step.Test, node.Parent, yield)
			if !finished {
				return
			}
		}
		r.selectEach(walkKey{step: step.Walk, axis: step.Axis}, step.Test, from, yield)
	}
}

func (r *run) leadsNowhere(from tree.ID, axis syntax.Axis) bool {
	node := &r.doc.Nodes[from]
	if axis == syntax.Attribute {
		return node.Child == from+1
	}
	return node.Child == node.End && (axis == syntax.Child || axis == syntax.Descendant)
}

// walkAll takes a step to children or attributes from many nodes in one call of the library.
func (r *run) walkAll(sources []tree.ID, step *syntax.Step) (nodes []tree.ID) {
	r.walking.sets[0] = &sources
	r.selectEach(walkKey{step.Walk, step.Axis, true}, step.Test, tree.Root, func(node tree.ID) bool {
		nodes = append(nodes, node)
		return true
	})
	return nodes
}

func (r *run) selectEach(key walkKey, test syntax.Test, from tree.ID, yield func(tree.ID) bool) (finished bool) {
	r.spend(walkCost)
	cursor := r.newNavigator(navigator{frame: &r.walking, at: from})
	for found := r.compileWalk(key, test).Select(cursor); found.MoveNext(); {
		r.spend(1)
		if r.matches(cursor.at, test) && !yield(cursor.at) {
			return false
		}
	}
	return true
}

func (r *run) compileWalk(key walkKey, test syntax.Test) *library.Expr {
	compiled := r.walks[key]
	if compiled == nil {
		text := r.stepText(key.axis, test)
		if key.fromOperand {
			text = "/*/node()/" + text
		}
		compiled = r.compileShared(text)
		r.walks[key] = compiled
	}
	return compiled
}

// matches completes the tests that stepText widens.
func (r *run) matches(node tree.ID, test syntax.Test) bool {
	switch test.Kind {
	case syntax.Named:
		return !r.unreadable[test.Local] || r.doc.Name(node).Local == test.Local && r.doc.Name(node).Space == test.Space.URI
	case syntax.InSpace:
		return r.doc.Name(node).Space == test.Space.URI
	case syntax.AnyInstruction, syntax.Target:
		return r.doc.Nodes[node].Kind == tree.Instruction && (test.Kind != syntax.Target || r.doc.Name(node).Local == test.Local)
	}
	return true
}
