// Package syntax parses and checks XPath 1.0, so that a query can be split
// between whole steps and each part given a key that ignores its spelling.
// The evaluator's own parser cannot serve: it exports no syntax tree, and its errors have no place.
package syntax

// Type is the type of an expression, which XPath 1.0 fixes before it runs.
type Type uint8

// The types.
const (
	NodeSet Type = iota
	Boolean
	Number
	String
)

func (t Type) String() string { return [...]string{"node-set", "boolean", "number", "string"}[t] }

// Form says which fields of an Expr are set.
type Form uint8

// The forms of expression.
const (
	// Literal is the string Text, or the number Number.
	Literal Form = iota
	// Call applies the function Text to Args.
	Call
	// Operation applies the operator Text to two Args.
	Operation
	// Union joins all its Args.
	Union
	// Filter applies Predicates to Args[0], counting in document order.
	Filter
	// Path takes Steps from Args[0] if it has one. Otherwise it starts at the
	// context node if it UsesNode, and else at the root.
	Path
)

// Expr is an expression. Outside predicates the context node is the root, so
// nothing there uses the context.
type Expr struct {
	Form       Form
	Type       Type
	Text       string
	Number     float64
	Args       []*Expr
	Predicates []*Expr
	Steps      []*Step

	// UsesNode and UsesPosition say what the value depends on besides the document.
	UsesNode, UsesPosition bool
	// Key is the same for all spellings of the expression. Written is this one.
	Key, Written string

	height int
}

// Constant reports whether the value is the same for every context.
func (e *Expr) Constant() bool { return !e.UsesNode && !e.UsesPosition }

// ranks reports whether a predicate looks at a node's position.
func (e *Expr) ranks() bool { return e.Type == Number || e.UsesPosition }

// Step is one step of a path, with its predicates.
type Step struct {
	Axis Axis
	Test Test
	// Filters are the first predicates, up to one that looks at positions. Ranked are the rest.
	Filters, Ranked []*Expr
	// AmongSiblings marks //a[1]: the step goes to descendants, but counts positions under each parent.
	AmongSiblings bool

	// Prefix is the key of the path up to and with this step, and Written its spelling.
	Prefix, Written string
	// Walk is the key of a path of just this axis and test, and WrittenTest the test's spelling.
	Walk, WrittenTest string
}

// Axis is the direction of a step.
type Axis uint8

// The axes. The namespace axis is refused.
const (
	Child Axis = iota
	Attribute
	Self
	Parent
	Descendant
	DescendantOrSelf
	Ancestor
	AncestorOrSelf
	Following
	FollowingSibling
	Preceding
	PrecedingSibling
)

var axisNames = []string{"child", "attribute", "self", "parent", "descendant", "descendant-or-self",
	"ancestor", "ancestor-or-self", "following", "following-sibling", "preceding", "preceding-sibling"}

func (a Axis) String() string { return axisNames[a] }

// Test is a node test.
type Test struct {
	Kind TestKind
	// Space is the namespace of a Named or InSpace test.
	Space Space
	// Local is the name in a Named test, or the target in a Target test.
	Local string
}

// TestKind is the form of a node test.
type TestKind uint8

// The forms of node test.
const (
	AnyNode        TestKind = iota // node()
	AnyName                        // *
	InSpace                        // p:*
	Named                          // a, p:a
	AnyText                        // text()
	AnyComment                     // comment()
	AnyInstruction                 // processing-instruction()
	Target                         // processing-instruction('a')
)

// Space is a namespace, with the number that stands for it in keys.
type Space struct {
	URI    string
	Number int
}
