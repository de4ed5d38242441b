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

// limiter bounds, from the tokens alone, how deep the syntax tree will be and how
// long the parser will take. WebAssembly cannot recover from a stack overflow,
// and the parser cannot be interrupted, so both must be known beforehand.
//
// Brackets, CASE and operators count against Limits.Nesting. Lists, AND and OR
// make siblings and are free. Joins and set operations chain, and count against
// Limits.Tables.
type limiter struct {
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

func newLimiter(limits api.Limits) *limiter {
	const usualDepth = 8
	return &limiter{limits: limits, groups: make([]group, 1, usualDepth)}
}

func (l *limiter) restart(origin int) {
	*l = limiter{limits: l.limits, groups: append(l.groups[:0], group{start: origin}), origin: origin}
}

func (l *limiter) top() *group { return &l.groups[len(l.groups)-1] }

func (l *limiter) add(t token) {
	if l.excess != nil {
		return
	}
	l.count(t)
	top := l.top()
	switch {
	case t.kind == opening, t.keyword == kwCase:
		l.open(t)
	case t.kind == closing:
		for l.top().isCase {
			l.close()
		}
		l.close()
	case t.keyword == kwEnd && top.isCase:
		l.close()
	case t.kind == operator, t.keyword == kwOperator:
		top.operators++
	case t.kind == dot:
		top.dots++
		if top.dots > 2 {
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
		l.chain(t)
	case t.kind == endOfStatement:
		top.endExpression()
		top.work += l.failureAt(t.start)
		l.joins = 0
	}
	l.checkDepth(t.start)
	l.previous = t
}

func (l *limiter) count(t token) {
	top := l.top()
	switch {
	case top.items == 0:
		top.isQuery = t.keyword == kwQueryStart
	case top.items == 1 && top.leadWork > 0:
		top.trialFails = t.kind != closing && t.keyword != kwSetOperation && t.keyword != kwQueryTail
	}
	if (t.kind == word || t.kind == literal) && l.previous.kind != dot {
		top.dots = 0
	}
	top.items++
	top.work++
	// A syntax tree takes hundreds of bytes a token, so no statement of a schema may have more than a query can.
	l.tokens++
	if l.tokens > int64(l.limits.SQLBytes) {
		l.exceed(l.origin, fmt.Sprintf("the statement has more words and signs than a query may have bytes; the limit sql_bytes is %d", l.limits.SQLBytes))
	}
}

func (l *limiter) open(t token) {
	inner := group{start: t.start, isCase: t.keyword == kwCase, readTwice: l.previous.keyword == kwTwoForms}
	if l.previous.kind == opening {
		inner.work = int64(len(l.groups) / lookaheadsPerWork)
	}
	l.groups = append(l.groups, inner)
}

func (l *limiter) close() {
	if len(l.groups) == 1 {
		return
	}
	inner := *l.top()
	l.groups = l.groups[:len(l.groups)-1]
	outer := l.top()
	inner.endExpression()
	outer.innerDepth = max(outer.innerDepth, inner.depth+1)

	trial, work := inner.cost(l.failureAt(inner.start))
	outer.work += work
	if inner.isQuery && outer.items == 1 {
		outer.isQuery, outer.leadTrial, outer.leadWork = true, trial, work
	}
	l.checkWork(work, inner.start)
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

func (l *limiter) failureAt(offset int) int64 {
	return failureWork + int64(offset-l.origin)/bytesPerWork
}

func (l *limiter) chain(t token) {
	l.top().endExpression()
	l.joins++
	if l.joins >= int64(l.limits.Tables) {
		l.exceed(t.start, fmt.Sprintf("too many joins and set operations; the limit tables is %d", l.limits.Tables))
	}
}

func (l *limiter) checkDepth(offset int) {
	if top := l.top(); len(l.groups)-1+top.operators+top.innerDepth > l.limits.Nesting {
		l.exceed(offset, fmt.Sprintf("brackets and operators nest too deeply; the limit nesting is %d", l.limits.Nesting))
	}
}

func (l *limiter) checkWork(work int64, offset int) {
	if work > l.tokens+spareWork {
		l.exceed(offset, `this nesting of "((SELECT" or of SUBSTRING calls would take too long to parse; `+
			"name the inner parts in a WITH clause")
	}
}

func (l *limiter) exceed(offset int, message string) {
	if l.excess == nil {
		l.excess = &failure{offset: offset, message: message}
	}
}

// finish returns the first limit that the tokens exceeded, or nil.
func (l *limiter) finish() *failure {
	for len(l.groups) > 1 && l.excess == nil {
		l.close()
	}
	l.checkWork(l.top().work, l.origin)
	return l.excess
}
