package syntax

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/suggest"
	"github.com/planfront/planfront/core/internal/base/textutil"
)

func (p *parser) path() *Expr {
	start := p.at
	if begun := p.begun; begun != nil {
		p.begun = nil
		p.take(len(begun.Written))
		return p.moreSteps(&Expr{Form: Path, Args: begun.Args, Steps: append(make([]*Step, 0, len(begun.Steps)+1), begun.Steps...)}, start)
	}
	head := p.filtered()
	if head != nil && !p.sees("/") {
		return head
	}
	e := &Expr{Form: Path}
	switch {
	case head != nil:
		e.Args = []*Expr{p.nodeSet(head, start, "/")}
	case !p.sees("/"):
		e.UsesNode = p.predicates > 0
		p.addStep(e, start, false)
	case !p.sees("//") && !startsStep(skipSpace(p.rest()[1:])):
		p.take(1)
		return p.finish(e, start)
	}
	return p.moreSteps(e, start)
}

func (p *parser) moreSteps(path *Expr, start int) *Expr {
	for p.sees("/") {
		anyDepth := p.accept("//")
		if !anyDepth {
			p.take(1)
		}
		p.addStep(path, start, anyDepth)
	}
	return p.finish(path, start)
}

func startsStep(text string) bool {
	return text != "" && (text[0] == '.' || text[0] == '@' || text[0] == '*' || name(text) != "")
}

// addStep parses a step, and drops or merges those that only lead on to the next.
func (p *parser) addStep(path *Expr, start int, anyDepth bool) {
	if anyDepth {
		path.Steps = append(path.Steps, &Step{Axis: DescendantOrSelf, Written: p.since(start), WrittenTest: "node()"})
	}
	step := p.step()
	step.Written = p.since(start)
	last := len(path.Steps) - 1
	switch {
	case step.isEvery(Self):
		return
	case step.Axis == Child && last >= 0 && path.Steps[last].isEvery(DescendantOrSelf):
		step.Axis, step.AmongSiblings = Descendant, len(step.Ranked) > 0
		path.Steps = path.Steps[:last]
	}
	path.Steps = append(path.Steps, step)
}

// isEvery reports whether the step takes every node on the given axis.
func (s *Step) isEvery(axis Axis) bool {
	return s.Axis == axis && s.Test.Kind == AnyNode && len(s.Filters)+len(s.Ranked) == 0
}

func (p *parser) step() *Step {
	switch {
	case p.accept(".."):
		return &Step{Axis: Parent}
	case p.accept("."):
		return &Step{Axis: Self}
	}
	step := &Step{Axis: p.axis()}
	start := p.at
	step.Test = p.test(step.Axis)
	step.WrittenTest = p.since(start)
	step.Filters = p.predicateList()
	if first := slices.IndexFunc(step.Filters, (*Expr).ranks); first >= 0 {
		step.Filters, step.Ranked = step.Filters[:first], step.Filters[first:]
	}
	return step
}

func (p *parser) axis() Axis {
	if p.accept("@") {
		return Attribute
	}
	written := p.nameBefore("::")
	if written == "" {
		return Child
	}
	axis := slices.Index(axisNames, written)
	switch {
	case written == "namespace":
		p.fail(api.Unsupported, p.at, "the namespace axis is not supported; namespace-uri() gives a node's namespace")
	case axis < 0:
		p.report(suggest.Unknown(api.SyntaxError, "axis", textutil.Excerpt(written), axisNames), p.at)
	default:
		p.take(len(written))
		p.require("::")
	}
	return Axis(max(axis, 0))
}

// typeTests are the names that stand for a test before parentheses.
var typeTests = map[string]TestKind{"node": AnyNode, "text": AnyText, "comment": AnyComment, "processing-instruction": AnyInstruction}

func (p *parser) test(axis Axis) Test {
	if p.accept("*") {
		return Test{Kind: AnyName}
	}
	word := p.nameBefore("(")
	kind, isType := typeTests[word]
	if !isType {
		return p.nameTest(axis)
	}
	test := Test{Kind: kind}
	p.take(len(word))
	p.require("(")
	if test.Kind == AnyInstruction && p.seesString() {
		test = Test{Kind: Target, Local: p.stringLiteral()}
	}
	p.require(")")
	return test
}

func (p *parser) nameTest(axis Axis) Test {
	first := name(p.rest())
	if first == "" {
		p.expected("a step or a value")
		return Test{}
	}
	if !strings.HasPrefix(p.rest()[len(first):], ":") {
		p.take(len(first))
		if axis == Attribute {
			return Test{Kind: Named, Space: p.namespaces.OfAttribute(), Local: first}
		}
		return Test{Kind: Named, Space: p.namespaces.OfElement(first), Local: first}
	}
	space, known := p.namespaces.Lookup(first)
	if !known {
		p.report(suggest.Unknown(api.InvalidQuery, "namespace prefix", textutil.Excerpt(first), p.namespaces.Prefixes()), p.at)
		return Test{}
	}
	p.at += len(first + ":")
	if p.accept("*") {
		return Test{Kind: InSpace, Space: space}
	}
	local := name(p.rest())
	if local == "" {
		p.expected("a name or *")
	}
	return Test{Kind: Named, Space: space, Local: p.take(len(local))}
}
