package bind

import (
	"github.com/sqlc-dev/oliphant/ast"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// orderKey is a key of ORDER BY, as an index into the selection's targets.
type orderKey struct {
	target    int
	direction algebra.Direction
}

func (s *selection) orderBy() []orderKey {
	distinct := s.stmt.GetDistinctClause()
	var keys []orderKey
	for _, node := range s.stmt.GetSortClause() {
		by := node.GetSortBy()
		key := orderKey{s.target(by.GetNode(), "ORDER BY"), s.direction(by)}
		if key.target >= s.listed && len(distinct) > 0 && distinct[0].GetNode() == nil && !hasRest(s.targets) {
			s.invalid(exprLocation(by.GetNode()), "with SELECT DISTINCT, ORDER BY can use only what is selected")
		}
		keys = append(keys, key)
	}
	return keys
}

func (s *selection) distinctOn() []int {
	var targets []int
	for _, node := range s.stmt.GetDistinctClause() {
		if node.GetNode() != nil {
			targets = append(targets, s.target(node, "DISTINCT ON"))
		}
	}
	return targets
}

// target returns the target that a key of ORDER BY or DISTINCT ON means, adding one if need be.
func (s *selection) target(key *ast.Node, clause string) int {
	if i, found := s.listedTarget(key, clause); found {
		return i
	}
	e := s.expr(key, s.scope)
	if s.targetIndex == nil {
		for i, f := range s.targets {
			s.targetIndex.Add(f.expr.Hash(), i)
		}
	}
	if i := s.targetIndex.Find(e.Hash(), func(i int) bool { return s.q.Equivalent(s.targets[i].expr, e) }); i >= 0 {
		return i
	}
	s.checkTargets(len(s.targets) - s.listed + 1)
	s.targetIndex.Add(e.Hash(), len(s.targets))
	s.targets = append(s.targets, field{name: s.columnName(key), expr: e})
	return len(s.targets) - 1
}

// listedTarget resolves a key that is a position in the select list, or a name in it.
func (s *selection) listedTarget(key *ast.Node, clause string) (index int, found bool) {
	listed := s.targets[:s.listed]
	if literal := key.GetAConst(); literal != nil {
		position := int(literal.GetIval().GetIval())
		if position >= 1 && hasRest(listed[:min(position, len(listed))]) {
			s.approximate("it is unknown which column %s %d means", clause, position)
			return 0, true
		}
		if position < 1 || position > len(listed) {
			s.invalid(literal.GetLocation(), "a constant in %s must be a position in the select list, from 1 to %d", clause, len(listed))
		}
		return position - 1, true
	}
	name := bareName(key)
	for i, f := range listed {
		if name == "" || !f.is(name) {
			continue
		}
		if found && !s.q.Equivalent(f.expr, listed[index].expr) {
			s.fail(exprLocation(key), api.AmbiguousColumn, "%s %q is ambiguous: the select list has two columns of that name", clause, name)
		}
		if !found {
			index, found = i, true
		}
	}
	return index, found
}

// bareName returns the name that node is, or "".
func bareName(node *ast.Node) string {
	if parts := node.GetColumnRef().GetFields(); len(parts) == 1 {
		return parts[0].GetString_().GetSval()
	}
	return ""
}

func (b *binder) sortKeys(nodes []*ast.Node, s *scope) []algebra.SortKey {
	var keys []algebra.SortKey
	for _, node := range nodes {
		keys = append(keys, algebra.SortKey{Expr: b.expr(node.GetSortBy().GetNode(), s), Direction: b.direction(node.GetSortBy())})
	}
	return keys
}

func (b *binder) direction(by *ast.SortBy) algebra.Direction {
	d := algebra.Direction{Descending: by.GetSortbyDir() == ast.SortByDir_SORTBY_DESC, Using: b.operatorName(by.GetUseOp(), by.GetLocation())}
	switch by.GetSortbyNulls() {
	case ast.SortByNulls_SORTBY_NULLS_FIRST:
		d.Nulls = algebra.NullsFirst
	case ast.SortByNulls_SORTBY_NULLS_LAST:
		d.Nulls = algebra.NullsLast
	}
	return d
}
