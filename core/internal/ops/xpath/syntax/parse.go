package syntax

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/textutil"
)

const (
	// LongestQuery is in bytes.
	LongestQuery = 64 << 10
	// deepestBrackets keeps the stack within what WebAssembly allows: a level of
	// predicates takes some thirty calls, here and in the library.
	deepestBrackets = 100
)

// Namespaces gives prefixes their meaning.
type Namespaces interface {
	// Lookup returns a prefix's namespace.
	Lookup(prefix string) (Space, bool)
	// Prefixes lists the known prefixes.
	Prefixes() []string
	// OfElement and OfAttribute return the namespace of a name without a prefix.
	OfElement(local string) Space
	OfAttribute() Space
}

type parser struct {
	scanner
	namespaces Namespaces
	nesting    int
	// brackets counts the open brackets of any kind, and predicates the square ones.
	brackets, predicates int
	// begun is a path, parsed earlier, that the query starts with.
	begun *Expr
}

// Parse reads a query whose expressions nest at most nesting deep. If it extends
// one of the earlier queries, which are given by their text, it shares that one's steps.
func Parse(text string, namespaces Namespaces, nesting int, earlier map[string]*Expr) (*Expr, *api.Error) {
	p := parser{scanner: scanner{text: text}, namespaces: namespaces, nesting: nesting}
	if len(text) > LongestQuery {
		p.fail(api.LimitExceeded, 0, "the query has %d bytes, more than the limit of %d", len(text), LongestQuery)
	} else if at := textutil.FirstNonText(text); at >= 0 {
		p.fail(api.SyntaxError, at, textutil.NonText)
	} else {
		p.begun = extended(text, earlier)
	}
	p.take(0)
	root := p.operations(0)
	if p.rest() != "" {
		p.expected("an operator or the end of the query")
	}
	if p.err != nil {
		return nil, p.err
	}
	setKeys(root, len(text)+14*(1+strings.Count(text, "/")+strings.Count(text, "[")))
	return root, nil
}

// extended returns an earlier query that is just a path, and that text goes on from with a few more steps.
func extended(text string, earlier map[string]*Expr) *Expr {
	const mostSlashes = 3
	for range mostSlashes {
		text = text[:max(strings.LastIndexByte(text, '/'), 0)]
		if e := earlier[text]; e != nil && e.Form == Path && len(e.Steps) > 0 && e.Written == text {
			return e
		}
	}
	return nil
}

// finish derives what an expression takes from its parts.
func (p *parser) finish(e *Expr, start int) *Expr {
	e.Written = p.since(start)
	for _, arg := range e.Args {
		e.UsesNode, e.UsesPosition = e.UsesNode || arg.UsesNode, e.UsesPosition || arg.UsesPosition
		e.height = max(e.height, arg.height+1)
	}
	e.height = max(e.height, len(e.Steps), tallest(e.Predicates))
	for _, step := range e.Steps {
		e.height = max(e.height, tallest(step.Filters), tallest(step.Ranked))
	}
	if e.height > p.nesting {
		p.fail(api.LimitExceeded, start, "the query chains more than %d operators or steps", p.nesting)
	}
	return e
}

func tallest(predicates []*Expr) (height int) {
	for _, predicate := range predicates {
		height = max(height, predicate.height+1)
	}
	return height
}

// bracketed parses an expression inside brackets, which are already open.
func (p *parser) bracketed() *Expr {
	p.brackets++
	if p.brackets > min(p.nesting, deepestBrackets) {
		p.fail(api.LimitExceeded, p.at, "the query's brackets are nested more than %d deep", p.brackets-1)
	}
	e := p.operations(0)
	p.brackets--
	return e
}

// additive is the precedence of + and -. Weaker operators give booleans.
const additive = 5

// operator returns the next operator and its precedence, or 0.
func (p *parser) operator() (string, int) {
	switch word := name(p.rest()); word {
	case "or":
		return word, 1
	case "and":
		return word, 2
	case "div", "mod":
		return word, additive + 1
	}
	for _, symbol := range [...]struct {
		text       string
		precedence int
	}{{"=", 3}, {"!=", 3}, {"<=", 4}, {">=", 4}, {"<", 4}, {">", 4}, {"+", additive}, {"-", additive}, {"*", additive + 1}} {
		if p.sees(symbol.text) {
			return symbol.text, symbol.precedence
		}
	}
	return "", 0
}

// operations parses operands joined by operators that bind more tightly than above.
func (p *parser) operations(above int) *Expr {
	start := p.at
	left := p.signed()
	for {
		operator, precedence := p.operator()
		if precedence <= above {
			return left
		}
		p.take(len(operator))
		result := Boolean
		if precedence >= additive {
			result = Number
		}
		left = p.finish(&Expr{Form: Operation, Type: result, Text: operator, Args: []*Expr{left, p.operations(precedence)}}, start)
	}
}

// signed reads any number of minus signs as one multiplication.
func (p *parser) signed() *Expr {
	start, sign := p.at, 1.0
	if !p.sees("-") {
		return p.union()
	}
	for p.accept("-") {
		sign = -sign
	}
	factor := &Expr{Form: Literal, Type: Number, Number: sign}
	return p.finish(&Expr{Form: Operation, Type: Number, Text: "*", Args: []*Expr{p.union(), factor}}, start)
}

func (p *parser) union() *Expr {
	start := p.at
	first := p.path()
	if !p.sees("|") {
		return first
	}
	sets := []*Expr{p.nodeSet(first, start, "|")}
	for p.accept("|") {
		next := p.at
		sets = append(sets, p.nodeSet(p.path(), next, "|"))
	}
	return p.finish(&Expr{Form: Union, Args: sets}, start)
}

// nodeSet refuses an expression of any other type.
func (p *parser) nodeSet(e *Expr, start int, user string) *Expr {
	if e.Type != NodeSet {
		p.fail(api.InvalidQuery, start, "%s needs nodes, but %s is a %s", user, textutil.Excerpt(e.Written), e.Type)
	}
	return e
}

// primary parses a literal, a call or an expression in parentheses. It returns nil before a step.
func (p *parser) primary() *Expr {
	start := p.at
	if length := numberLength(p.rest()); length > 0 {
		value, _ := strconv.ParseFloat(p.take(length), 64) // too large a number is infinite
		return p.finish(&Expr{Form: Literal, Type: Number, Number: value}, start)
	}
	switch {
	case p.seesString():
		return p.finish(&Expr{Form: Literal, Type: String, Text: p.stringLiteral()}, start)
	case p.accept("("):
		inner := p.bracketed()
		p.require(")")
		return inner
	case p.sees("$"):
		p.fail(api.Unsupported, start, "variables are not supported; write the value in the query")
	}
	function := p.nameBefore("(")
	if _, isType := typeTests[function]; function != "" && !isType {
		return p.call(function)
	}
	return nil
}

func (p *parser) filtered() *Expr {
	start := p.at
	e := p.primary()
	if e == nil || !p.sees("[") {
		return e
	}
	return p.finish(&Expr{Form: Filter, Args: []*Expr{p.nodeSet(e, start, "a predicate")}, Predicates: p.predicateList()}, start)
}

func (p *parser) predicateList() (list []*Expr) {
	p.predicates++
	for p.accept("[") {
		list = append(list, p.bracketed())
		p.require("]")
	}
	p.predicates--
	return slices.Clip(list)
}
