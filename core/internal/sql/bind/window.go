package bind

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/suggest"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// windowCall returns the column that will hold a window function's value.
func (b *binder) windowCall(call *algebra.Expr, over *ast.WindowDef, location int32, s *scope) *algebra.Expr {
	level := s.level
	if level.barred != "" {
		b.invalid(location, "window functions are not allowed in %s", level.barred)
	}
	f := b.window(over, level.namedWindows, s)
	f.Expr = call
	candidate := algebra.New(&algebra.Window{Functions: []algebra.WindowFunction{f}})
	var h algebra.Hash
	for _, e := range candidate.Exprs() {
		h = h.With(uint64(e.Hash()))
	}
	if i := level.windowIndex.Find(h, func(i int) bool { return b.sameWindow(f, level.windows[i]) }); i >= 0 {
		return b.q.Read(level.windows[i].Column)
	}
	if candidate.Reads().Intersects(level.computed) && slices.ContainsFunc(level.windows, func(other algebra.WindowFunction) bool { return candidate.Reads().Has(other.Column) }) {
		b.invalid(location, "a window function cannot hold another one")
	}
	level.windowIndex.Add(h, len(level.windows))
	f.Item = b.item(call.Name, call)
	level.windows = append(level.windows, f)
	level.computed.Add(f.Column)
	return b.q.Read(f.Column)
}

func (b *binder) sameWindow(f, g algebra.WindowFunction) bool {
	sameKey := func(x, y algebra.SortKey) bool { return x.Direction == y.Direction && b.q.Equivalent(x.Expr, y.Expr) }
	return b.q.Equivalent(f.Expr, g.Expr) && f.Frame == g.Frame &&
		slices.EqualFunc(f.Partition, g.Partition, b.q.Equivalent) && slices.EqualFunc(f.Order, g.Order, sameKey)
}

// window binds an OVER clause, which may name or extend one of the named windows.
func (b *binder) window(over *ast.WindowDef, named []*ast.Node, s *scope) algebra.WindowFunction {
	if over.GetName() != "" {
		over, named = b.namedWindow(over.GetName(), over.GetLocation(), named)
	}
	var f algebra.WindowFunction
	for def := over; ; def, named = b.namedWindow(def.GetRefname(), def.GetLocation(), named) {
		f.Partition = append(f.Partition, b.exprs(def.GetPartitionClause(), s)...)
		f.Order = append(f.Order, b.sortKeys(def.GetOrderClause(), s)...)
		if def.GetRefname() == "" {
			f.Frame = b.frame(over, s)
			return f
		}
	}
}

// namedWindow also returns the windows before it, which are those it may extend.
func (b *binder) namedWindow(name string, location int32, named []*ast.Node) (*ast.WindowDef, []*ast.Node) {
	var names []string
	for i, node := range named {
		if names = append(names, node.GetWindowDef().GetName()); names[i] == name {
			return node.GetWindowDef(), named[:i]
		}
	}
	b.raise(location, suggest.Unknown(api.InvalidQuery, "window", name, names))
	return nil, nil
}

// The bits of WindowDef.FrameOptions. Each bit for the frame's start is followed by that for its end.
const (
	frameGiven         = 0x1
	frameRows          = 0x4
	frameGroups        = 0x8
	unboundedPreceding = 0x20
	unboundedFollowing = 0x80
	currentRow         = 0x200
	offsetPreceding    = 0x800
	excludeCurrentRow  = 0x8000
	excludeGroup       = 0x10000
	excludeTies        = 0x20000
)

func (b *binder) frame(def *ast.WindowDef, s *scope) string {
	options := def.GetFrameOptions()
	if options&frameGiven == 0 {
		return ""
	}
	unit := "range"
	if options&frameRows != 0 {
		unit = "rows"
	} else if options&frameGroups != 0 {
		unit = "groups"
	}
	words := []string{unit, "between", b.frameEdge(options, def.GetStartOffset(), s), "and", b.frameEdge(options>>1, def.GetEndOffset(), s)}
	switch {
	case options&excludeCurrentRow != 0:
		words = append(words, "exclude current row")
	case options&excludeGroup != 0:
		words = append(words, "exclude group")
	case options&excludeTies != 0:
		words = append(words, "exclude ties")
	}
	return strings.Join(words, " ")
}

func (b *binder) frameEdge(options int32, offset *ast.Node, s *scope) string {
	switch {
	case options&unboundedPreceding != 0:
		return "unbounded preceding"
	case options&unboundedFollowing != 0:
		return "unbounded following"
	case options&currentRow != 0:
		return "current row"
	case options&offsetPreceding != 0:
		return b.constantSQL(offset, s) + " preceding"
	}
	return b.constantSQL(offset, s) + " following"
}
