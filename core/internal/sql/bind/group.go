package bind

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// aggregateCall hands a call to the innermost SELECT whose columns it reads,
// and returns the column that will hold its value.
func (b *binder) aggregateCall(call *algebra.Expr, location int32, s *scope) *algebra.Expr {
	owner, reads := s.level, call.Columns()
	for ; s != nil; s = s.parent {
		if s.level != nil && (reads.Intersects(s.level.inputs) || reads.Intersects(s.level.computed)) {
			// After a guess about columns, an outer level that takes no aggregate cannot be the one meant.
			if s.level.barred == "" || b.approximation == "" {
				owner = s.level
			}
			break
		}
	}
	switch {
	case owner.barred != "":
		b.invalid(location, "aggregates are not allowed in %s", owner.barred)
	case reads.Intersects(owner.computed):
		b.invalid(location, "an aggregate cannot hold another aggregate or a window function")
	}
	return b.addAggregate(owner, call)
}

func (b *binder) addAggregate(owner *level, call *algebra.Expr) *algebra.Expr {
	i := owner.aggregateIndex.Find(call.Hash(), func(i int) bool { return b.q.Equivalent(owner.aggregates[i].Expr, call) })
	if i < 0 {
		i, owner.aggregates = len(owner.aggregates), append(owner.aggregates, b.item(callName(call), call))
		owner.aggregateIndex.Add(call.Hash(), i)
		owner.computed.Add(owner.aggregates[i].Column)
	}
	return b.q.Read(owner.aggregates[i].Column)
}

// grouping builds a selection's Aggregate.
type grouping struct {
	*selection
	op *algebra.Aggregate
	// keys holds the expression behind each of op.Keys.
	keys     []algebra.Item
	keyIndex algebra.Index
}

// findKey returns the position of the key that is e, or -1.
func (g *grouping) findKey(e *algebra.Expr) int {
	return g.keyIndex.Find(e.Hash(), func(i int) bool { return g.q.Equivalent(g.keys[i].Expr, e) })
}

// group adds grouping and HAVING, and restates the later clauses over the groups.
func (s *selection) group() {
	level, clause := s.scope.level, s.stmt.GetGroupClause()
	var having []*algebra.Expr
	if node := s.stmt.GetHavingClause(); node != nil {
		windows := len(level.windows)
		having = []*algebra.Expr{s.expr(node, s.scope)}
		if len(level.windows) > windows {
			s.invalid(exprLocation(node), "window functions are not allowed in HAVING")
		}
	}
	if clause == nil && having == nil && level.aggregates == nil {
		return
	}
	g := &grouping{selection: s, op: &algebra.Aggregate{}}
	if sets := g.product(clause); len(sets) > 1 {
		g.op.Sets = sets
	}
	g.restateClauses()
	for _, condition := range having {
		having = keptPerGroup(g.restate(condition).Conjuncts())
	}
	var computed []algebra.Item
	for _, key := range g.keys {
		level.inputs.Add(key.Column)
		if key.Expr.Kind != algebra.ColumnRef || key.Expr.Column != key.Column {
			computed = append(computed, key)
		}
	}
	g.op.Aggregates = level.aggregates
	s.node = algebra.Where(algebra.New(g.op, algebra.Compute(s.node, computed...)), having...)
}

// keptPerGroup puts IS TRUE around each subquery of HAVING that is a whole condition and may fail. Without that, a
// plan could write it in a WHERE, where PostgreSQL makes a join of it and tests its conditions on all its rows.
func keptPerGroup(conditions []*algebra.Expr) []*algebra.Expr {
	for i, e := range conditions {
		inner := e
		for inner.Kind == algebra.Not {
			inner = inner.Args[0]
		}
		if inner.Kind == algebra.Nested && !inner.Subquery.Root.Free().Empty() && inner.Subquery.Root.Has(algebra.MayFail) {
			conditions[i] = algebra.Is(e, algebra.IsTrue)
		}
	}
	return conditions
}

func (g *grouping) restateClauses() {
	level := g.scope.level
	for i, target := range g.targets {
		g.targets[i].expr = g.restate(target.expr)
		if target.rest != nil {
			g.targets[i] = g.single(target.over(g.targets[i].expr))
		}
	}
	for i, f := range level.windows {
		// An offset may equal a key, but cannot read its column.
		frame := f.Frame
		f.Frame = algebra.Frame{}
		level.windows[i] = windowOf(f).MapExprs(g.restate).Op.(*algebra.Window).Functions[0]
		level.windows[i].Frame = frame
	}
	for i, item := range level.aggregates {
		if item.Expr.Name == "grouping" {
			level.aggregates[i].Expr = item.Expr.MapArgs(g.restate)
		}
	}
}

const (
	// mostGroupingSets is PostgreSQL's limit.
	mostGroupingSets = 4096
	// mostSetKeys bounds the keys of all the sets together, which plans spell out.
	mostSetKeys = 100_000
)

// product returns the grouping sets of a list: one for each choice of a set from every element.
func (g *grouping) product(elements []*ast.Node) [][]algebra.ColumnID {
	sets := [][]algebra.ColumnID{{}}
	for _, element := range elements {
		sets = g.crossed(sets, g.sets(element))
	}
	if !g.stmt.GetGroupDistinct() {
		return sets
	}
	var distinct [][]algebra.ColumnID
	for _, set := range sets {
		if !slices.ContainsFunc(distinct, func(other []algebra.ColumnID) bool { return slices.Equal(other, set) }) {
			distinct = append(distinct, set)
		}
	}
	return distinct
}

func (g *grouping) crossed(left, right [][]algebra.ColumnID) [][]algebra.ColumnID {
	g.checkSets(len(left)*len(right), keysIn(left)*len(right)+keysIn(right)*len(left))
	var sets [][]algebra.ColumnID
	for _, a := range left {
		for _, b := range right {
			sets = append(sets, slices.AppendSeq([]algebra.ColumnID{}, bitset.Of(slices.Concat(a, b)...).All()))
		}
	}
	return sets
}

func (g *grouping) checkSets(sets, keys int) {
	if sets > mostGroupingSets {
		g.fail(queryLocation(g.stmt), api.LimitExceeded, "GROUP BY makes more than the limit of %d grouping sets", mostGroupingSets)
	}
	if keys > mostSetKeys {
		g.fail(queryLocation(g.stmt), api.LimitExceeded, "the grouping sets have more than the limit of %d keys in all", mostSetKeys)
	}
}

func keysIn(sets [][]algebra.ColumnID) (keys int) {
	for _, set := range sets {
		keys += len(set)
	}
	return keys
}

// sets returns the grouping sets of one element of GROUP BY.
func (g *grouping) sets(element *ast.Node) [][]algebra.ColumnID {
	content := element.GetGroupingSet().GetContent()
	sets := [][]algebra.ColumnID{{}}
	switch element.GetGroupingSet().GetKind() {
	case ast.GroupingSetKind_GROUPING_SET_EMPTY:
	case ast.GroupingSetKind_GROUPING_SET_ROLLUP:
		for _, part := range content {
			sets = append(g.crossed(sets[:1], g.sets(part)), sets...)
			g.checkSets(len(sets), keysIn(sets))
		}
	case ast.GroupingSetKind_GROUPING_SET_CUBE:
		for _, part := range content {
			sets = g.crossed(sets, append(g.sets(part), nil))
		}
	case ast.GroupingSetKind_GROUPING_SET_SETS:
		sets = nil
		for _, part := range content {
			sets = append(sets, g.sets(part)...)
			g.checkSets(len(sets), keysIn(sets))
		}
	default:
		if row := element.GetRowExpr(); row.GetRowFormat() == ast.CoercionForm_COERCE_IMPLICIT_CAST {
			return g.product(row.GetArgs())
		}
		sets[0] = []algebra.ColumnID{g.key(element)}
	}
	return sets
}

// key binds one key. Unlike in ORDER BY, an input column hides an output column of the same name.
func (g *grouping) key(node *ast.Node) algebra.ColumnID {
	level := g.scope.level
	defer level.enter("GROUP BY")()
	if name := bareName(node); name == "" || g.ownColumn(name, exprLocation(node), g.scope) == nil {
		if i, found := g.listedTarget(node, "GROUP BY"); found {
			if g.targets[i].expr.Columns().Intersects(level.computed) {
				g.invalid(exprLocation(node), "aggregates and window functions are not allowed in GROUP BY")
			}
			return g.addKey(g.targets[i].name, g.targets[i].expr)
		}
	}
	return g.addKey(g.columnName(node), g.expr(node, g.scope))
}

func (g *grouping) addKey(name string, e *algebra.Expr) algebra.ColumnID {
	if i := g.findKey(e); i >= 0 {
		return g.keys[i].Column
	}
	key := algebra.Item{Column: e.Column, Expr: e}
	if e.Kind != algebra.ColumnRef || !g.scope.level.inputs.Has(e.Column) {
		g.checkTargets(len(g.keys) + 1)
		key = g.item(name, e)
	}
	g.keyIndex.Add(e.Hash(), len(g.keys))
	g.keys, g.op.Keys = append(g.keys, key), append(g.op.Keys, key.Column)
	return key.Column
}

// restate returns e in terms of the groups' keys and aggregates.
func (g *grouping) restate(e *algebra.Expr) *algebra.Expr {
	literal := e.Kind == algebra.Constant || e.Kind == algebra.Null
	// A literal is a key only where GROUP BY points at it, not wherever the same one occurs.
	if i := g.findKey(e); i >= 0 && (!literal || g.keys[i].Expr == e) {
		return g.q.Read(g.keys[i].Column)
	}
	switch {
	case e.Kind == algebra.ColumnRef && g.scope.level.inputs.Has(e.Column):
		return g.dependent(e)
	case e.Kind == algebra.Nested:
		e = e.Substitute(g.restated(e.Subquery.Root.Free()))
	case g.unknownCalls[e] && g.aggregatesUngrouped(e):
		return g.addAggregate(g.scope.level, e)
	}
	return e.MapArgs(g.restate)
}

// restated returns the replacements for columns that a subquery reads.
func (g *grouping) restated(columns algebra.ColumnSet) map[algebra.ColumnID]*algebra.Expr {
	values := map[algebra.ColumnID]*algebra.Expr{}
	for id := range columns.All() {
		if e := g.restate(g.q.Read(id)); e.Column != id {
			values[id] = e
		}
	}
	return values
}

// aggregatesUngrouped reports whether an unknown function must be an aggregate:
// nothing else inside it accounts for a column that is not a key.
func (g *grouping) aggregatesUngrouped(call *algebra.Expr) bool {
	var ungrouped func(e *algebra.Expr) bool
	ungrouped = func(e *algebra.Expr) bool {
		if g.unknownCalls[e] || g.findKey(e) >= 0 {
			return false
		}
		if e.Kind == algebra.ColumnRef {
			return g.scope.level.inputs.Has(e.Column) && !g.determined(e.Column)
		}
		return slices.ContainsFunc(e.Args, ungrouped)
	}
	return slices.ContainsFunc(call.Args, ungrouped)
}

// dependent returns a column that is not a key, which SQL allows when its table's primary key is grouped.
func (g *grouping) dependent(column *algebra.Expr) *algebra.Expr {
	c := g.q.Columns[column.Column]
	switch {
	case g.determined(column.Column):
	case c.Table != nil && c.Table.Open && (len(g.keys) > 0 || g.approximation != ""):
		g.approximate("the primary key of %s is unknown", c.Table.Name)
	default:
		g.invalid(g.scope.level.locate(column), "column %q must be in GROUP BY or inside an aggregate", c.Name)
	}
	if !algebra.Groupable(c.Type) {
		if c.Type.Array {
			// array_agg would make one array of them all.
			g.approximate("column %q is not in GROUP BY, and its type may not allow it there", c.Name)
		}
		return g.addAggregate(g.scope.level, &algebra.Expr{Kind: algebra.Call, Name: algebra.First, Args: []*algebra.Expr{column}, Type: c.Type})
	}
	for i := range g.op.Sets {
		g.op.Sets[i] = append(g.op.Sets[i], column.Column)
	}
	return g.q.Read(g.addKey(c.Name, column))
}

// determined reports whether every grouping set holds the primary key of the column's table.
func (g *grouping) determined(id algebra.ColumnID) bool {
	c := g.q.Columns[id]
	if c.Table == nil || len(c.Table.PrimaryKey) == 0 {
		return false
	}
	grouped := 0
	for _, key := range g.op.Keys {
		k := g.q.Columns[key]
		everywhere := !slices.ContainsFunc(g.op.Sets, func(set []algebra.ColumnID) bool { return !slices.Contains(set, key) })
		if everywhere && k.Relation == c.Relation && slices.Contains(c.Table.PrimaryKey, k.Stored) {
			grouped++
		}
	}
	return grouped == len(c.Table.PrimaryKey)
}
