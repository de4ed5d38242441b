package bind

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/sql/parse"
)

// Rewrites trust the type of an expression, so it is left unknown unless it is certain.

var (
	integer = catalog.Type{Name: "int4"}
	numeric = catalog.Type{Name: "numeric"}
	text    = catalog.Type{Name: "text"}
)

// numericRank orders the number types so that each converts to the later ones. It is -1 for others.
func numericRank(t catalog.Type) int {
	if t.Array {
		return -1
	}
	return slices.Index([]string{"int2", "int4", "int8", "numeric", "float4", "float8"}, t.Name)
}

func isString(e *algebra.Expr) bool {
	return e.Untyped() || !e.Type.Array && listed(e.Type.Name, " text varchar bpchar ")
}

// isScalar reports whether t, or its element, is certain not to be a composite type.
func isScalar(t catalog.Type) bool {
	return listed(t.Name, " bool int2 int4 int8 numeric float4 float8 money text varchar bpchar bytea uuid json jsonb xml inet"+
		" date time timetz timestamp timestamptz interval oid tid ")
}

func arrayOf(element catalog.Type) catalog.Type {
	element.Array = element.Known()
	return element
}

func elementOf(array catalog.Type) catalog.Type {
	array.Array = false
	return array
}

// commonType is the type that CASE, COALESCE, VALUES and UNION give their operands.
func commonType(exprs ...*algebra.Expr) catalog.Type {
	var common catalog.Type
	for _, e := range exprs {
		switch t := e.Type; {
		case e.Untyped():
		case !t.Known():
			return catalog.Type{}
		case !common.Known(), numericRank(common) >= 0 && numericRank(t) > numericRank(common):
			common = t
		case t.Name == common.Name && t.Array == common.Array && t.Collation == common.Collation:
		case numericRank(t) < 0 || numericRank(common) < 0:
			return catalog.Type{}
		}
	}
	if !common.Known() && len(exprs) > 0 {
		return text
	}
	if slices.ContainsFunc(exprs, func(e *algebra.Expr) bool { return e.Type != common }) {
		common.Length, common.Scale = 0, 0
	}
	return common
}

func arithmeticType(left *algebra.Expr, operator string, right *algebra.Expr) catalog.Type {
	l, r := left.Type, right.Type
	switch {
	case numericRank(l) >= 0 && numericRank(r) >= 0:
		wider := commonType(left, right).Name
		if wider == "float4" && l.Name != r.Name {
			wider = "float8"
		}
		return catalog.Type{Name: wider}
	case l.Array || r.Array || operator != "+" && operator != "-":
	case l.Name == "date" && r.Name == "int4", strings.HasPrefix(l.Name, "timestamp") && r.Name == "interval":
		return catalog.Type{Name: l.Name}
	case l.Name == "date" && r.Name == "interval":
		return catalog.Type{Name: "timestamp"}
	case l.Name == "date" && r.Name == "date":
		return integer
	}
	return catalog.Type{}
}

func castTo(e *algebra.Expr, to catalog.Type, sql string) *algebra.Expr {
	cast := &algebra.Expr{Kind: algebra.Cast, Traits: algebra.Strict, Name: sql, Args: []*algebra.Expr{e}, Type: to}
	if isString(cast) {
		cast.Type.Collation = e.Type.Collation
	}
	return cast
}

// typeSQL spells a type so that it means what the query's spelling did.
func (b *binder) typeSQL(t *ast.TypeName) string {
	path := parse.Strings(t.GetNames())
	name := quote.Path(path...)
	if bare := path[len(path)-1]; len(path) == 2 && path[0] == "pg_catalog" {
		name = builtinTypeSQL(bare)
	}
	modifiers := make([]string, len(t.GetTypmods()))
	for i, modifier := range t.GetTypmods() {
		if modifiers[i] = quote.Name(bareName(modifier)); modifier.GetAConst() != nil {
			modifiers[i] = b.constantSQL(modifier, &scope{})
		} else if bareName(modifier) == "" {
			b.fail(t.GetLocation(), api.InvalidQuery, "a type modifier must be a constant or a name")
		}
	}
	if name == "interval" && len(modifiers) > 0 {
		name, modifiers = name+intervalFields(modifiers[0]), modifiers[1:]
	}
	if len(modifiers) > 0 {
		name += "(" + strings.Join(modifiers, ", ") + ")"
	}
	return name + strings.Repeat("[]", len(t.GetArrayBounds()))
}

func builtinTypeSQL(name string) string {
	if isScalar(catalog.Type{Name: name}) {
		return name
	}
	// Bare, bit and char would be keywords that mean a length of 1.
	return quote.Name(name)
}

// intervalFields spells the bit mask that the parser makes of "year", "day to second" and so on.
func intervalFields(mask string) string {
	const all = 0x7fff
	bits, _ := strconv.Atoi(mask)
	var fields []string
	for i, bit := range []int{2, 1, 3, 10, 11, 12} {
		if bits != all && bits&(1<<bit) != 0 {
			fields = append(fields, []string{"year", "month", "day", "hour", "minute", "second"}[i])
		}
	}
	switch len(fields) {
	case 0:
		return ""
	case 1:
		return " " + fields[0]
	}
	return " " + fields[0] + " to " + fields[len(fields)-1]
}
