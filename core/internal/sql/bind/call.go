package bind

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/sql/parse"
)

func (b *binder) call(c *ast.FuncCall, s *scope) *algebra.Expr {
	path := parse.Strings(c.GetFuncname())
	f := b.function(path)
	form := b.arguments(c, f.sql, s)
	call := &algebra.Expr{Kind: algebra.Call, Name: f.name, Traits: f.traits, Args: form.args, Syntax: form.syntax}
	call.Type = f.result(call.Args)
	decorated := c.GetAggStar() || c.GetAggDistinct() || c.GetAggOrder() != nil || c.GetAggFilter() != nil
	switch {
	case f.name == "extract" && len(call.Args) == 2 && isWord(call.Args[0]):
		call.Syntax = []string{"extract(", " from ", ")"}
	case f.name == f.sql && !decorated && !c.GetFuncVariadic() && !slices.ContainsFunc(c.GetArgs(), isNamed):
		call.Syntax = nil
	}
	switch {
	case c.GetOver() != nil:
		call.Traits &^= algebra.Strict
		return b.windowCall(call, c.GetOver(), c.GetLocation(), s)
	case f.aggregate || decorated:
		call.Traits &^= algebra.Strict
		return b.aggregateCall(call, c.GetLocation(), s)
	case f.unknown:
		b.unknownCalls[call] = true
		b.warn("function %s is unknown, so it is treated as volatile and never moved", f.sql)
	}
	return call
}

func isNamed(arg *ast.Node) bool { return arg.GetNamedArgExpr() != nil }

// isWord reports whether e is a string that EXTRACT's own syntax accepts.
func isWord(e *algebra.Expr) bool {
	return e.Kind == algebra.Constant && e.Untyped() && quote.Name(e.Name) == e.Name
}

// arguments spells the whole call but for its OVER clause.
func (b *binder) arguments(c *ast.FuncCall, name string, s *scope) *spelling {
	form := new(spelling).text(name + "(")
	if c.GetAggStar() {
		form.text("*")
	}
	if c.GetAggDistinct() {
		form.text("distinct ")
	}
	for i, arg := range c.GetArgs() {
		if form.comma(i); c.GetFuncVariadic() && i == len(c.GetArgs())-1 {
			form.text("variadic ")
		}
		if named := arg.GetNamedArgExpr(); named != nil {
			form.text(quote.Name(named.GetName()) + " => ")
			arg = named.GetArg()
		}
		form.arg(b.expr(arg, s))
	}
	if order := b.sortKeys(c.GetAggOrder(), s); c.GetAggWithinGroup() {
		form.text(") within group (order by ").sortKeys(order)
	} else if order != nil {
		form.text(" order by ").sortKeys(order)
	}
	if filter := c.GetAggFilter(); filter != nil {
		form.text(") filter (where ").arg(b.expr(filter, s))
	}
	return form.text(")")
}

// function is what binding knows about a function.
type function struct {
	// name is a built-in function's bare name, and else sql.
	name string
	// sql is how a call spells it.
	sql                string
	traits             algebra.Traits
	aggregate, unknown bool
	result             resultType
}

func (b *binder) function(path []string) function {
	name := pathName(path)
	builtin, isBuiltin := builtinFunction(name.Object)
	isBuiltin = isBuiltin && (name.Schema == "" || name.Schema == "pg_catalog")
	declared := b.catalog.Function(name)
	if isBuiltin && declared == nil {
		builtin.name, builtin.sql = name.Object, name.Object
		if quote.Name(name.Object) != name.Object && !listed(name.Object, " left right substring overlay ") {
			builtin.sql = "pg_catalog." + name.Object
		}
		return builtin
	}
	f := function{name: quote.Path(path...), sql: quote.Path(path...), result: unknownResult}
	if declared == nil {
		f.traits, f.unknown = algebra.Volatile|algebra.OrderSensitive, true
		return f
	}
	// The call may also mean a built-in function of the same name.
	f.aggregate, f.traits = declared.Aggregate || isBuiltin && builtin.aggregate, algebra.MayFail|algebra.OrderSensitive
	if isBuiltin {
		f.traits |= builtin.traits &^ algebra.Strict
	} else if declared.Strict {
		f.traits |= algebra.Strict
	}
	if declared.Volatile {
		f.traits |= algebra.Volatile
	}
	if declared.ReturnsSet {
		f.traits = f.traits&^algebra.Strict | algebra.Volatile | algebra.ReturnsSet
	}
	return f
}
