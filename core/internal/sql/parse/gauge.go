package parse

import (
	"fmt"

	"github.com/planfront/planfront/core/api"
)

// The parser's work is counted in tokens read.
const (
	// spareWork is what backtracking may add to one reading of the text: about half a second.
	spareWork = 2 << 20
	// A failed attempt unwinds the stack and counts the characters before it.
	failureWork, bytesPerWork = 16, 128
	// At each parenthesis of a run the parser looks ahead to the run's end.
	lookaheadsPerWork = 16
)

// gauge bounds, from the tokens alone, how deep the syntax tree will be and how
// long the parser will take. WebAssembly cannot recover from a stack overflow,
// and the parser cannot be interrupted, so both must be known beforehand.
//
// Brackets, CASE and operators count against Limits.Nesting. Lists, AND and OR
// make siblings and are free. Joins and set operations chain, and count against
// Limits.Tables.
type gauge struct {
	limits api.Limits
	// groups are the open brackets and CASEs; the first stands for the text itself.
	groups   []group
	previous token
	// origin is the offset at which the parser will start.
	origin        int
	tokens, joins int64
	excess        *failure
}

// group is the text between a pair of brackets, or between CASE and END.
type group struct {
	start  int
	isCase bool

	// operators and innerDepth describe the current expression, depth the finished ones.
	operators, innerDepth, depth int
	// betweens counts the BETWEENs that still wait for their AND.
	betweens int
	// dots counts those of the current name. Past a table's and a schema's, each selects a field.
	dots int

	// items counts the tokens and inner groups so far.
	items int
	work  int64
	// isQuery is set when only parentheses stand before a SELECT. The parser tries
	// such a group as a query first, and starts again if it is an expression or a join.
	isQuery bool
	// leadTrial and leadWork are for trying and for parsing a first item that isQuery.
	leadTrial, leadWork int64
	// trialFails is set when what follows that item cannot continue a query.
	trialFails bool
	readTwice  bool
}

func newGauge(limits api.Limits) *gauge {
	const usualDepth = 8
	return &gauge{limits: limits, groups: make([]group, 1, usualDepth)}
}

func (g *gauge) restart(origin int) {
	*g = gauge{limits: g.limits, groups: append(g.groups[:0], group{start: origin}), origin: origin}
}

func (g *gauge) top() *group { return &g.groups[len(g.groups)-1] }

func (g *gauge) add(t token) {
	if g.excess != nil {
		return
	}
	g.count(t)
	top := g.top()
	switch {
	case t.kind == opening, t.keyword == kwCase:
		g.open(t)
	case t.kind == closing:
		for g.top().isCase {
			g.close()
		}
		g.close()
	case t.keyword == kwEnd && top.isCase:
		g.close()
	case t.kind == operator, t.keyword == kwOperator:
		top.operators++
	case t.kind == dot:
		if top.dots++; top.dots > 2 {
			top.operators++
		}
	case t.keyword == kwBetween:
		top.operators++
		top.betweens++
	case t.keyword == kwAnd && top.betweens > 0:
		top.betweens--
	case t.kind == comma, t.keyword == kwAnd, t.keyword == kwSeparator:
		top.endExpression()
	case t.keyword == kwJoin, t.keyword == kwSetOperation:
		g.chain(t)
	case t.kind == endOfStatement:
		top.endExpression()
		top.work += g.failureAt(t.start)
		g.joins = 0
	}
	g.checkDepth(t.start)
	g.previous = t
}

func (g *gauge) count(t token) {
	top := g.top()
	switch {
	case top.items == 0:
		top.isQuery = t.keyword == kwQueryStart
	case top.items == 1 && top.leadWork > 0:
		top.trialFails = t.kind != closing && t.keyword != kwSetOperation && t.keyword != kwQueryTail
	}
	if (t.kind == word || t.kind == literal) && g.previous.kind != dot {
		top.dots = 0
	}
	top.items++
	top.work++
	// A syntax tree takes hundreds of bytes a token, so no statement of a schema may have more than a query can.
	if g.tokens++; g.tokens > int64(g.limits.SQLBytes) {
		g.exceed(g.origin, fmt.Sprintf("the statement has more words and signs than a query may have bytes; the limit sql_bytes is %d", g.limits.SQLBytes))
	}
}

func (g *gauge) open(t token) {
	inner := group{start: t.start, isCase: t.keyword == kwCase, readTwice: g.previous.keyword == kwTwoForms}
	if g.previous.kind == opening {
		inner.work = int64(len(g.groups) / lookaheadsPerWork)
	}
	g.groups = append(g.groups, inner)
}

func (g *gauge) close() {
	if len(g.groups) == 1 {
		return
	}
	inner := *g.top()
	g.groups = g.groups[:len(g.groups)-1]
	outer := g.top()
	inner.endExpression()
	outer.innerDepth = max(outer.innerDepth, inner.depth+1)

	trial, work := inner.cost(g.failureAt(inner.start))
	outer.work += work
	if inner.isQuery && outer.items == 1 {
		outer.isQuery, outer.leadTrial, outer.leadWork = true, trial, work
	}
	g.checkWork(work, inner.start)
}

// cost returns the work of trying the group as a query, and of parsing it.
func (g *group) cost(failure int64) (trial, work int64) {
	trial, work = g.work, g.work
	if g.leadWork > 0 {
		trial = g.leadTrial
		if !g.trialFails {
			trial += g.work - g.leadWork
		}
		// Even a trial that should succeed is repeated after a syntax error.
		work += g.leadTrial + failure
	}
	if g.readTwice {
		work = 2*work + failure
	}
	return trial, work
}

func (g *group) endExpression() {
	g.depth = max(g.depth, g.operators+g.innerDepth)
	g.operators, g.innerDepth, g.betweens = 0, 0, 0
}

func (g *gauge) failureAt(offset int) int64 {
	return failureWork + int64(offset-g.origin)/bytesPerWork
}

func (g *gauge) chain(t token) {
	g.top().endExpression()
	if g.joins++; g.joins >= int64(g.limits.Tables) {
		g.exceed(t.start, fmt.Sprintf("too many joins and set operations; the limit tables is %d", g.limits.Tables))
	}
}

func (g *gauge) checkDepth(offset int) {
	if top := g.top(); len(g.groups)-1+top.operators+top.innerDepth > g.limits.Nesting {
		g.exceed(offset, fmt.Sprintf("brackets and operators nest too deeply; the limit nesting is %d", g.limits.Nesting))
	}
}

func (g *gauge) checkWork(work int64, offset int) {
	if work > g.tokens+spareWork {
		g.exceed(offset, `this nesting of "((SELECT" or of SUBSTRING calls would take too long to parse; `+
			"name the inner parts in a WITH clause")
	}
}

func (g *gauge) exceed(offset int, message string) {
	if g.excess == nil {
		g.excess = &failure{offset: offset, message: message}
	}
}

// finish returns the first limit that the tokens exceeded, or nil.
func (g *gauge) finish() *failure {
	for len(g.groups) > 1 && g.excess == nil {
		g.close()
	}
	g.checkWork(g.top().work, g.origin)
	return g.excess
}
