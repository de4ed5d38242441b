package bind

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/algebra"
	"github.com/planfront/planfront/core/internal/sql/parse"
	"github.com/planfront/planfront/core/internal/suggest"
)

func (b *binder) join(j *ast.JoinExpr, before *scope) (*algebra.Node, []*relation) {
	left, leftRelations := b.fromItem(j.GetLarg(), before)
	lateral := before
	if kind := j.GetJointype(); kind == ast.JoinType_JOIN_INNER || kind == ast.JoinType_JOIN_LEFT {
		lateral = before.seeing(slices.Concat(before.relations, leftRelations))
	}
	right, rightRelations := b.fromItem(j.GetRarg(), lateral)
	members := slices.Concat(leftRelations, rightRelations)

	op := &algebra.Join{Kind: algebra.Inner}
	switch j.GetJointype() {
	case ast.JoinType_JOIN_LEFT:
		op.Kind = algebra.Left
	case ast.JoinType_JOIN_RIGHT:
		op.Kind, left, right = algebra.Left, right, left
	case ast.JoinType_JOIN_FULL:
		op.Kind = algebra.Full
	}
	node := algebra.New(op, left, right)
	if j.GetQuals() != nil {
		op.Conditions = b.condition(j.GetQuals(), before.seeing(members), "JOIN conditions")
	}

	// Without merged columns or an alias, the join adds no name to its members'.
	if !j.GetIsNatural() && j.GetUsingClause() == nil && j.GetAlias() == nil {
		return node, members
	}
	using := &usingJoin{binder: b, kind: j.GetJointype(), left: visibleFields(leftRelations), right: visibleFields(rightRelations)}
	for _, name := range using.names(j) {
		op.Conditions = append(op.Conditions, using.merge(name, firstLocation(j.GetRarg())))
	}
	whole := &relation{table: table{node, slices.Concat(using.merged, using.left, using.right)}}
	if j.GetAlias() != nil {
		return node, []*relation{b.aliased(whole, j.GetAlias(), nowhere)}
	}
	for _, r := range members {
		r.joined = true
	}
	if alias := j.GetJoinUsingAlias(); alias != nil {
		members = append(members, &relation{table: table{node, using.merged}, alias: alias.GetAliasname(), joined: true})
	}
	return node, append(members, whole)
}

// firstLocation returns where a FROM item starts, as joins have no location of their own.
func firstLocation(item *ast.Node) int32 {
	for item.GetJoinExpr() != nil {
		item = item.GetJoinExpr().GetLarg()
	}
	if ref := item.GetRangeVar(); ref != nil {
		return ref.GetLocation()
	}
	return queryLocation(item.GetRangeSubselect().GetSubquery().GetSelectStmt())
}

// usingJoin moves the columns that USING or NATURAL names from both sides into merged.
type usingJoin struct {
	*binder
	kind                ast.JoinType
	left, right, merged []field
}

func (u *usingJoin) names(j *ast.JoinExpr) []string {
	if !j.GetIsNatural() {
		return parse.Strings(j.GetUsingClause())
	}
	for _, f := range u.right {
		u.single(f)
	}
	var common []string
	for _, f := range u.left {
		if slices.ContainsFunc(u.right, func(other field) bool { return other.is(u.single(f).name) }) {
			common = append(common, f.name)
		}
	}
	return common
}

// merge returns the join's condition on one name.
func (u *usingJoin) merge(name string, location int32) *algebra.Expr {
	l, r := u.take(&u.left, name, location), u.take(&u.right, name, location)
	if !l.Type.Known() || !r.Type.Known() {
		u.approximate("the type that USING gives %q is unknown", name)
	}
	u.merged = append(u.merged, field{name: name, expr: u.mergedValue(l, r)})
	return algebra.Compare(l, "=", r)
}

func (u *usingJoin) take(side *[]field, name string, location int32) *algebra.Expr {
	e := u.fieldOf(*side, name, location, nil)
	if open := candidatesAmong(*side, nil); e == nil && len(open) > 0 {
		e = u.likeliest(open, name).rest.column(name)
	}
	if e == nil {
		err := suggest.Unknown(api.UnknownColumn, "column", name, fieldNames(&relation{table: table{fields: *side}}))
		err.Message = "one side of USING has an " + err.Message
		u.raise(location, err)
	}
	*side = slices.DeleteFunc(*side, func(f field) bool { return f.is(name) })
	for i, f := range *side {
		if f.rest != nil {
			rest := *f.rest
			rest.inexact, rest.has = true, func(other string) bool { return other != name && f.rest.has(other) }
			(*side)[i].rest = &rest
		}
	}
	return e
}

// mergedValue is the preserved side's column if that already has the type common to both.
func (u *usingJoin) mergedValue(l, r *algebra.Expr) *algebra.Expr {
	if u.kind == ast.JoinType_JOIN_RIGHT {
		l, r = r, l
	}
	common := commonType(l, r)
	switch {
	case u.kind == ast.JoinType_JOIN_FULL:
	case l.Type.Name == r.Type.Name, common.Known() && l.Type.Name == common.Name:
		return l
	case u.kind == ast.JoinType_JOIN_INNER && common.Known() && r.Type.Name == common.Name:
		return r
	}
	merged := algebra.Coalesce(l, r)
	if u.kind == ast.JoinType_JOIN_RIGHT {
		// The value is the preserved side's, but the side written first leads the choice of type, as ELSE does.
		merged = algebra.Spell("case", "case when true then ? else ? end", l, r)
	}
	merged.Type = common
	return merged
}
