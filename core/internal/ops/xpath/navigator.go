package xpath

import (
	library "github.com/antchfx/xpath"

	"github.com/planfront/planfront/core/internal/ops/xpath/tree"
)

// The places of a navigator outside the document. See program.
const (
	aboveOperands tree.ID = -2
	atOperand     tree.ID = -3
)

// instructionNode is a type that the library lacks, so that only node() matches it.
const instructionNode library.NodeType = -1

// navigator is the library's cursor. It counts the steps that the library takes.
type navigator struct {
	*frame
	at tree.ID
	// Among the operands, operand counts from 1, and item is the place in its node set.
	operand, item int32
}

// newNavigator allocates in batches, because the library copies its cursor at every turn.
func (r *run) newNavigator(n navigator) *navigator {
	if len(r.spare) == 0 {
		r.spare = make([]navigator, 32)
	}
	fresh := &r.spare[0]
	*fresh, r.spare = n, r.spare[1:]
	return fresh
}

func (n *navigator) Copy() library.NodeNavigator {
	n.spend(1)
	return n.newNavigator(*n)
}

func (n *navigator) MoveTo(other library.NodeNavigator) bool {
	target, ok := other.(*navigator)
	if ok {
		*n = *target
	}
	return ok
}

// Identity spares the library a walk to the root each time it compares two nodes.
func (n *navigator) Identity() uint64 { return uint64(n.at) }

var nodeTypes = [...]library.NodeType{
	tree.RootNode: library.RootNode, tree.Element: library.ElementNode, tree.Attribute: library.AttributeNode,
	tree.Text: library.TextNode, tree.Comment: library.CommentNode, tree.Instruction: instructionNode,
}

func (n *navigator) NodeType() library.NodeType {
	if n.at < 0 {
		return library.ElementNode
	}
	return nodeTypes[n.doc.Nodes[n.at].Kind]
}

func (n *navigator) LocalName() string {
	if n.at == atOperand {
		return n.program.operands[n.operand-1].name
	}
	return n.read(n.doc.Name(n.at).Local)
}

func (n *navigator) Prefix() string {
	if n.at == atOperand {
		return ""
	}
	return n.read(n.doc.Name(n.at).Prefix)
}

func (n *navigator) NamespaceURL() string { return n.read(n.doc.Name(n.at).Space) }

func (n *navigator) Value() string {
	var value string
	if n.at == atOperand {
		value = n.operandText(n.operand - 1)
	} else {
		value = n.doc.Value(n.at)
	}
	n.spend(1)
	return n.read(value)
}

// MoveToRoot leads to the operands. The library is given no other absolute path.
func (n *navigator) MoveToRoot() { n.at, n.operand = aboveOperands, 0 }

func (n *navigator) moveTo(id tree.ID) bool {
	if id == tree.None {
		return false
	}
	n.at, n.operand = id, 0
	n.visit(1)
	return true
}

func (n *navigator) MoveToParent() bool { return n.moveTo(n.doc.Nodes[n.at].Parent) }

func (n *navigator) MoveToPrevious() bool { return n.moveTo(n.doc.Nodes[n.at].Previous) }

func (n *navigator) MoveToFirst() bool {
	node := &n.doc.Nodes[n.at]
	return node.Previous != tree.None && n.moveTo(n.doc.Nodes[node.Parent].Child)
}

func (n *navigator) MoveToNextAttribute() bool {
	owner := &n.doc.Nodes[n.at]
	if owner.Kind == tree.Attribute {
		owner = &n.doc.Nodes[owner.Parent]
	}
	return n.at+1 < owner.Child && n.moveTo(n.at+1)
}

func (n *navigator) MoveToChild() bool {
	switch n.at {
	case aboveOperands:
		n.at, n.operand = atOperand, 1
		return true
	case atOperand:
		return n.moveToItem(0)
	}
	node := &n.doc.Nodes[n.at]
	return node.Child < node.End && n.moveTo(node.Child)
}

func (n *navigator) MoveToNext() bool {
	switch {
	case n.operand == 0:
		return n.moveTo(n.doc.Next(n.at))
	case n.at != atOperand:
		return n.moveToItem(n.item + 1)
	case int(n.operand) == len(n.program.operands):
		return false
	}
	n.spend(1)
	n.operand++
	return true
}

// moveToItem is no visit: the steps to an operand's nodes were counted when it was made.
func (n *navigator) moveToItem(item int32) bool {
	nodes := n.operandNodes(n.operand - 1)
	if int(item) == len(nodes) {
		return false
	}
	n.spend(1)
	n.at, n.item = nodes[item], item
	return true
}
