package xpath

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	library "github.com/antchfx/xpath"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/ops/xpath/syntax"
	"github.com/planfront/planfront/core/internal/ops/xpath/tree"
)

// deepestProgram stays well within the nesting that the library accepts.
const deepestProgram = 40

// program is an expression as the library computes it.
//
// The library has no variables, so the parts that are computed here reach it as
// operands: children of a made-up root, whose value or children the navigator
// works out when the library first asks. For example,
//
//	count(b[1] | c) > position() + @n
//
// is compiled as
//
//	count(/v1/node()) > number(/v2) + attribute::n
type program struct {
	compiled *library.Expr
	operands []operand
	// cost is the work of one evaluation, apart from its steps and the text that it reads.
	cost int64
	// passes is how often the text may be scanned, and growth how many bytes may be allocated for each one read.
	passes, growth int64
}

type operand struct {
	name string
	expr *syntax.Expr
	// exists holds if only the truth of a node set is wanted.
	exists bool
}

type programWriter struct {
	strings.Builder
	*run
	program *program
}

func (r *run) programOf(e *syntax.Expr) *program {
	if known := r.programs[e]; known != nil {
		return known
	}
	w := programWriter{run: r, program: &program{passes: 1}}
	w.Grow(len(e.Key) + 8)
	w.expr(e, 0)
	if e.Type == syntax.NodeSet {
		w.WriteString(" or 0") // its truth, without the copy that boolean() makes
	}
	if len(w.program.operands) == 0 {
		w.program.compiled = r.compileShared(w.String())
	} else {
		w.program.compiled = r.compile(w.String())
	}
	w.program.cost = 1 + int64(w.Len())*w.program.passes/bytesPerStep
	r.programs[e] = w.program
	return w.program
}

// compileShared compiles a text once for all its uses. A compiled expression has
// state while it is evaluated, so this is only for those that nothing can run
// inside: programs without operands, and steps, which Select copies.
func (r *run) compileShared(text string) *library.Expr {
	if r.compiled[text] == nil {
		r.compiled[text] = r.compile(text)
	}
	return r.compiled[text]
}

func (r *run) compile(text string) *library.Expr {
	compiled, err := library.CompileWithNS(text, r.namespaces.forLibrary)
	if err != nil {
		r.abort(api.Unsupported, "the XPath library cannot read this query: %.200s", err)
	}
	r.cachedBytes += len(text)
	return compiled
}

func (w *programWriter) expr(e *syntax.Expr, depth int) {
	switch {
	case e.Form == syntax.Literal:
		w.literal(e)
	case w.isPlain(e):
		w.plainPath(e)
	case e.Type == syntax.NodeSet, e.Form == syntax.Call && (e.Text == "position" || e.Text == "last"):
		w.operand(e, false)
	case depth > deepestProgram, depth > 0 && e.Constant() && readsDocument(e):
		w.operand(e, false)
	case e.Form == syntax.Call:
		w.call(e, depth)
	case depth == 0:
		w.operation(e, depth)
	default:
		w.WriteByte('(')
		w.operation(e, depth)
		w.WriteByte(')')
	}
}

func (w *programWriter) operation(e *syntax.Expr, depth int) {
	w.argument(e, 0, depth)
	w.WriteString(" " + e.Text + " ")
	w.argument(e, 1, depth)
}

func readsDocument(e *syntax.Expr) bool {
	return e.Type == syntax.NodeSet || slices.ContainsFunc(e.Args, readsDocument)
}

func (w *programWriter) literal(e *syntax.Expr) {
	switch {
	case e.Type == syntax.String:
		w.WriteString(syntax.Quote(e.Text))
	case math.IsInf(e.Number, 1):
		w.WriteString("(1 div 0)")
	default:
		w.WriteString(strconv.FormatFloat(e.Number, 'f', -1, 64))
	}
}

func (w *programWriter) call(e *syntax.Expr, depth int) {
	switch p := w.program; e.Text {
	case "translate":
		if e.Args[1].Form != syntax.Literal || e.Args[2].Form != syntax.Literal {
			p.growth, p.passes = 200, p.passes+10*bytesPerStep // it builds a trie for each call
		}
		p.passes += 8
	case "concat", "substring", "normalize-space":
		p.growth, p.passes = max(p.growth, 6), p.passes+1
	}
	w.WriteString(e.Text + "(")
	for i := range e.Args {
		if i > 0 {
			w.WriteByte(',')
		}
		w.argument(e, i, depth)
	}
	w.WriteByte(')')
}

func (w *programWriter) argument(e *syntax.Expr, index, depth int) {
	arg := e.Args[index]
	wantsTruth := e.Text == "and" || e.Text == "or" || e.Text == "not" || e.Text == "boolean"
	if wantsTruth && arg.Type == syntax.NodeSet && !w.isPlain(arg) {
		w.operand(arg, true)
	} else {
		w.expr(arg, depth+1)
	}
}

func (w *programWriter) operand(e *syntax.Expr, exists bool) {
	name := "v" + strconv.Itoa(len(w.program.operands)+1)
	w.program.operands = append(w.program.operands, operand{name, e, exists})
	switch {
	case exists || e.Type == syntax.Boolean:
		w.WriteString("(/" + name + "='true')")
	case e.Type == syntax.NodeSet:
		w.WriteString("/" + name + "/node()")
	default:
		w.WriteString(e.Type.String() + "(/" + name + ")")
	}
}

// isPlain reports whether the library may take a whole path. From one node, steps
// up and then down without predicates meet each node once, in document order.
func (r *run) isPlain(e *syntax.Expr) bool {
	if e.Form != syntax.Path || !e.UsesNode || len(e.Args) > 0 || len(e.Steps) > deepestProgram {
		return false
	}
	descends := false
	for _, step := range e.Steps {
		if step.Axis > syntax.Parent || step.Axis == syntax.Parent && descends ||
			len(step.Filters)+len(step.Ranked) > 0 || !r.libraryTests(step.Test) {
			return false
		}
		descends = descends || step.Axis != syntax.Parent
	}
	return true
}

func (w *programWriter) plainPath(e *syntax.Expr) {
	if len(e.Steps) == 0 {
		w.WriteString("self::node()")
	}
	for i, step := range e.Steps {
		if i > 0 {
			w.WriteByte('/')
		}
		w.WriteString(w.stepText(step.Axis, step.Test))
	}
}

// libraryTests reports whether the library gets a test right. It matches nothing
// with p:*, and elements with processing-instruction().
func (r *run) libraryTests(test syntax.Test) bool {
	if test.Kind == syntax.Named {
		return !r.unreadable[test.Local]
	}
	return test.Kind != syntax.InSpace && test.Kind != syntax.AnyInstruction && test.Kind != syntax.Target
}

// unreadableNames returns a document's local names that the library cannot read
// in a query, as it knows only those of XML's Fourth Edition.
func unreadableNames(doc *tree.Document) map[string]bool {
	unreadable := map[string]bool{}
	for local := range doc.LocalNames() {
		if utf8.RuneCountInString(local) == len(local) {
			continue
		}
		// Without the bracket, it would ignore the name from the first unknown character on.
		if _, err := library.Compile("(p:" + local + "_)"); err != nil {
			unreadable[local] = true
		}
	}
	return unreadable
}

// stepText spells a step for the library, with a wider test where it would get the true one wrong.
func (r *run) stepText(axis syntax.Axis, test syntax.Test) string {
	switch {
	case test.Kind == syntax.InSpace, test.Kind == syntax.Named && r.unreadable[test.Local]:
		return axis.String() + "::*"
	case !r.libraryTests(test):
		return axis.String() + "::node()"
	case test.Kind != syntax.Named:
		return axis.String() + "::" + test.Kind.String()
	case test.Space.Number == 0 || r.doc.SpacesOf(test.Local) == nil:
		// A name that the document lacks may be one that the library cannot read.
		return axis.String() + "::" + libraryPrefix(0) + ":absent"
	}
	r.namespaces.forLibrary[libraryPrefix(test.Space.Number)] = test.Space.URI
	return axis.String() + "::" + libraryPrefix(test.Space.Number) + ":" + test.Local
}
