package bind

import (
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// context is what gives a parameter its type at one place in the query.
type context struct {
	// key is the same for two contexts only if the type is.
	key string
	// cast is one to that type, or nil if it is not certain which it is.
	cast *algebra.Expr
}

// typeContext is that which asks for a built-in type.
func typeContext(t catalog.Type) context {
	name := builtinType(t.Name)
	if t.Array {
		name.Dimensions = 1
	}
	return castContext(t, name)
}

// castContext leaves the modifiers out, as a parameter's type has none.
func castContext(t catalog.Type, name *algebra.TypeName) context {
	bare := &algebra.TypeName{Name: name.Name, Dimensions: min(name.Dimensions, 1)}
	return context{algebra.Key(bare), &algebra.Expr{Type: catalog.Type{Name: t.Name, Array: t.Array}, Detail: bare}}
}

func (p *parameters) probing() bool { return p != nil && p.probes != nil }

// expect notes the type that a clause asks of e.
func (p *parameters) expect(e *algebra.Expr, t catalog.Type) {
	if p.probing() && p.probes[e] != nil {
		p.probes[e].contexts = append(p.probes[e].contexts, typeContext(t))
	}
}

// note gives the mentions among an expression's arguments their contexts.
func (p *parameters) note(e *algebra.Expr) {
	if !p.probing() {
		return
	}
	if e.Kind == algebra.Infix && algebra.IsComparison(e.Name) && e.Args[0].IsRow() && e.Args[1].IsRow() {
		for i := range min(len(e.Args[0].Args), len(e.Args[1].Args)) {
			p.note(algebra.Compare(e.Args[0].Args[i], e.Name, e.Args[1].Args[i]))
		}
	}
	// The type of their arguments depends on more than themselves.
	if e.IsRow() || e.Kind == algebra.ArrayConstructor || e.Kind == algebra.Nested {
		return
	}
	var args []*algebra.Expr
	var found context
	inList := false
	for i, arg := range e.Args {
		m := p.probes[arg]
		if m == nil {
			continue
		}
		if args == nil {
			args = p.asAnalyzed(e.Args)
		}
		// A list may have thousands, and all are of one type.
		if !inList {
			found = contextOf(e, slices.Replace(slices.Clone(args), i, i+1, open), i)
		}
		m.contexts, inList = append(m.contexts, found), e.Kind == algebra.In && i > 0
	}
}

// open stands for a parameter that has no type yet.
var open = &algebra.Expr{Kind: algebra.Null}

func (p *parameters) asAnalyzed(args []*algebra.Expr) []*algebra.Expr {
	args = slices.Clone(args)
	for i, arg := range args {
		if m := p.probes[arg]; m != nil && m.decides && !m.repeated {
			args[i] = open
		}
	}
	return args
}

// contextOf returns that of an expression's argument i.
func contextOf(e *algebra.Expr, args []*algebra.Expr, i int) context {
	if e.Kind == algebra.Cast {
		return castContext(e.Type, e.Detail.(*algebra.TypeName))
	}
	t := inferredType(e, args, i)
	switch {
	case algebra.Groupable(t):
		return typeContext(t)
	case t.Known():
		return context{key: fmt.Sprint("beside ", t.Name, t.Array)}
	}
	// The same operation on the same types resolves in the same way.
	h := (&algebra.Expr{Kind: e.Kind, Name: e.Name, Detail: e.Detail}).Hash()
	for _, arg := range args {
		if arg.Untyped() || arg.Type.Known() {
			arg = &algebra.Expr{Kind: algebra.Cast, Name: fmt.Sprint(arg.Type.Name, arg.Type.Array)}
		}
		h = h.With(uint64(arg.Hash()))
	}
	return context{key: fmt.Sprint(i, h)}
}

// inferredType returns the type that PostgreSQL gives the untyped argument i, where that is certain.
func inferredType(e *algebra.Expr, args []*algebra.Expr, i int) (t catalog.Type) {
	other := args[len(args)-1]
	if i > 0 {
		other = args[0]
	}
	switch isOperator := e.Kind == algebra.Infix; {
	case e.Kind == algebra.And, e.Kind == algebra.Or, e.Kind == algebra.Not, e.Kind == algebra.Case && i%2 == 0 && i < len(args)-1:
		return algebra.Bool
	case e.Kind == algebra.Case:
		return commonType((&algebra.Expr{Kind: algebra.Case, Args: args}).Results()...)
	case e.Kind == algebra.In && i > 0 && algebra.ColumnsOf(args[1:]...).Empty() && !other.Type.Array,
		e.Kind == algebra.Call && listed(e.Name, " coalesce greatest least "):
		return commonType(args...)
	case isOperator && (algebra.IsComparison(e.Name) || e.Name == algebra.NotDistinct || e.Name == algebra.DistinctFrom), e.Kind == algebra.Call && e.Name == "nullif":
		return comparedType(other)
	case (e.Kind == algebra.AnyElement || e.Kind == algebra.AllElements) && algebra.IsComparison(e.Name) && other.Type.Known() && other.Type.Array == (i == 0):
		t = comparedType(&algebra.Expr{Type: catalog.Type{Name: other.Type.Name}})
		t.Array = i == 1
	case isOperator && listed(e.Name, " + - * / % ") && other.Type.Numeric():
		return other.Type
	case isOperator && listed(e.Name, " || like not like ilike not ilike ~ !~ ~* !~* ") && isString(other),
		e.Kind == algebra.Call && len(args) == 1 && listed(e.Name, " lower upper btrim length "):
		return text
	}
	return t
}

// comparedType is that of an untyped value which is compared with another. Two types borrow their operators.
func comparedType(other *algebra.Expr) catalog.Type {
	switch t := other.Type; {
	case other.Untyped(), t.Name == "varchar" && !t.Array:
		return text
	case t.Name == "cidr" && !t.Array:
		return catalog.Type{Name: "inet"}
	}
	return other.Type
}
