package xpath

import (
	"math"
	"strconv"

	"github.com/planfront/planfront/core/internal/ops/xpath/syntax"
	"github.com/planfront/planfront/core/internal/ops/xpath/tree"
)

// focus is what XPath calls the context: a node, and its position among so many.
type focus struct {
	node           tree.ID
	position, size int
}

// frame is one evaluation of a program. Walks share one, whose operand is their sources.
type frame struct {
	*run
	program *program
	focus   focus
	// sets holds the operands that are node sets, once they are asked for.
	sets      []*[]tree.ID
	bytesRead int64
}

// scalar is a value other than a node set. Its expression's type says which field is set.
type scalar struct {
	truth  bool
	number float64
	text   string
}

// value computes an expression that is not a node set.
func (r *run) value(e *syntax.Expr, at focus) scalar {
	switch {
	case e.Form == syntax.Literal:
		return scalar{number: e.Number, text: e.Text}
	case e.Form == syntax.Call && e.Text == "position":
		return scalar{number: float64(at.position)}
	case e.Form == syntax.Call && e.Text == "last":
		return scalar{number: float64(at.size)}
	case !e.Constant():
		return r.evaluate(r.programOf(e), at)
	}
	r.spend(int64(len(e.Key) / bytesPerStep))
	known, ok := r.constantValues[e.Key]
	if !ok {
		known = r.evaluate(r.programOf(e), at)
		r.keep(int64(len(known.text)))
		r.constantValues[e.Key] = known
	}
	return known
}

func (r *run) evaluate(p *program, at focus) (value scalar) {
	r.spend(p.cost)
	held, f := r.held, r.push(p, at)
	switch result := p.compiled.Evaluate(r.newNavigator(navigator{frame: f, at: at.node})).(type) {
	case bool:
		value.truth = result
	case float64:
		value.number = result
	case string:
		value.text = result
	}
	clear(f.sets)
	r.held, r.depth = held, r.depth-1
	return value
}

// push reuses the frame of the last evaluation at this depth.
func (r *run) push(p *program, at focus) *frame {
	if r.depth == len(r.frames) {
		r.frames = append(r.frames, &frame{run: r})
	}
	f := r.frames[r.depth]
	r.depth++
	f.program, f.focus, f.bytesRead = p, at, 0
	f.sets = append(f.sets[:0], make([]*[]tree.ID, len(p.operands))...)
	return f
}

// read charges for text that the library is given, and returns it.
func (f *frame) read(text string) string {
	if len(text) >= bytesPerStep {
		f.readLong(int64(len(text)))
	}
	return text
}

func (f *frame) readLong(length int64) {
	f.spend(length * f.program.passes / bytesPerStep)
	f.bytesRead += length
	f.needRoom(f.bytesRead * f.program.growth)
}

func (f *frame) operandNodes(index int32) []tree.ID {
	if f.sets[index] == nil {
		nodes := f.nodes(f.program.operands[index].expr, f.focus.node)
		f.hold(nodes)
		f.sets[index] = &nodes
	}
	return *f.sets[index]
}

// operandText spells a value so that the library reads it back exactly.
func (f *frame) operandText(index int32) string {
	o := f.program.operands[index]
	if o.exists {
		return strconv.FormatBool(f.exists(o.expr, f.focus.node))
	}
	value := f.value(o.expr, f.focus)
	switch {
	case o.expr.Type != syntax.Number:
		return value.format(o.expr.Type)
	case math.IsInf(value.number, 1):
		return "1e999"
	case math.IsInf(value.number, -1):
		return "-1e999"
	}
	return strconv.FormatFloat(value.number, 'f', -1, 64)
}

// format is XPath's string().
func (s scalar) format(t syntax.Type) string {
	switch {
	case t == syntax.String:
		return s.text
	case t == syntax.Boolean:
		return strconv.FormatBool(s.truth)
	case math.IsInf(s.number, 1):
		return "Infinity"
	case math.IsInf(s.number, -1):
		return "-Infinity"
	case s.number == 0:
		return "0"
	}
	return strconv.FormatFloat(s.number, 'f', -1, 64)
}

// holds reports whether a predicate keeps a node.
func (r *run) holds(predicate *syntax.Expr, at focus) bool {
	r.spend(1)
	switch predicate.Type {
	case syntax.NodeSet:
		return r.exists(predicate, at.node)
	case syntax.Number:
		return r.value(predicate, at).number == float64(at.position)
	case syntax.String:
		return r.value(predicate, at).text != ""
	}
	return r.value(predicate, at).truth
}

// satisfying returns the nodes that pass each predicate in turn. Positions count in the order given.
func (r *run) satisfying(nodes []tree.ID, predicates []*syntax.Expr) []tree.ID {
	held := r.held
	for _, predicate := range predicates {
		r.hold(nodes)
		var kept []tree.ID
		for i, node := range nodes {
			if r.holds(predicate, focus{node, i + 1, len(nodes)}) {
				kept = append(kept, node)
			}
		}
		nodes, r.held = kept, held
	}
	return nodes
}
