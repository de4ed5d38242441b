package rewrite

import (
	"context"
	"math/bits"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// JoinIndex is a table with one row for each row of a join, which holds a key of both tables.
type JoinIndex struct {
	TableJoin
	// Definition is the query that the join's columns belong to.
	Definition *algebra.Query
	Pairs      *catalog.Table
	// Keys holds the key of each table, and Copies the columns of Pairs that repeat it.
	Keys, Copies [2][]*catalog.Column
}

// Detour is a tree with the query's answer, in which some joins go through join indexes.
type Detour struct {
	Root *algebra.Node
	Uses []IndexUse
}

// IndexUse is one join that goes through an index.
type IndexUse struct {
	Index *JoinIndex
	// Joined holds a column of each table in the query's own tree.
	Joined algebra.ColumnSet
	// Through holds a column of each table and one of the index, in the detour.
	Through algebra.ColumnSet
	// Alias names the scan of the index, and Aliases those of the two tables.
	Alias   string
	Aliases [2]string
}

const (
	// mostDetours is enough for every combination of four uses.
	mostDetours = 15
	// mostUses is the number of uses that are considered at all.
	mostUses = mostDetours - 1
	// detourTables bounds the tables of all detours together, as each is estimated and searched anew.
	detourTables = 20 * mostDetours
)

// Detours returns the ways to run a rewritten query through join indexes, for the search to cost.
// An index stands in for those of a join's conditions that are its own, if all its others hold too.
//
// Identity: A join B on p = A join pairs on A.key join B on B.key, where pairs holds the keys of A join B on p.
// Precondition: the query's conditions include all of p, none of its others may fail, and p rejects the rows that
// an outer join pads.
//
//	a join b on a.k = b.k and a.x < b.y   -- a join pairs on ... join b on b.id = pairs.b_id and a.x < b.y
//	a left join b on a.k = b.k            -- a left join (pairs join b on ...) on a.id = pairs.a_id
//	a join b on a.k = b.k or a.x < b.y    -- has rows that an index on a.k = b.k lacks
func Detours(ctx context.Context, q *algebra.Query, indexes []*JoinIndex) []Detour {
	if len(indexes) == 0 || q.Verbatim != "" {
		return nil
	}
	r := &rewriter{ctx: ctx, q: q}
	tables := 0
	for n := range q.Root.Walk() {
		if len(n.Inputs) == 0 {
			tables++
		}
	}
	var detours []Detour
	for _, chosen := range combinations(r.indexMatches(indexes), min(max(detourTables/tables, 1), mostDetours)) {
		if detour, ok := r.detour(chosen); ok {
			detours = append(detours, detour)
		}
	}
	return detours
}

// indexMatch is an index that fits a join.
type indexMatch struct {
	index *JoinIndex
	// edge numbers the join, which can use only one index.
	edge int
	// joined holds a column of each of the index's tables.
	joined [2]algebra.ColumnID
	// replaced are the join's conditions that the index answers.
	replaced []*algebra.Expr
}

func (r *rewriter) indexMatches(indexes []*JoinIndex) []indexMatch {
	var matches []indexMatch
	for number, m := range r.joinEdges(r.q.Root) {
		for _, index := range indexes {
			match, ok := r.fit(index, m)
			if !ok {
				m.sides[0], m.sides[1] = m.sides[1], m.sides[0]
				match, ok = r.fit(index, m)
			}
			match.edge = number
			if ok {
				matches = append(matches, match)
			}
			if len(matches) == mostUses || r.ctx.Err() != nil {
				return matches
			}
		}
	}
	return matches
}

// fit matches an index with an edge whose sides are in the order of the index's tables.
func (r *rewriter) fit(index *JoinIndex, m joinEdge) (match indexMatch, ok bool) {
	if index.Tables != [2]*catalog.Table{m.sides[0].table, m.sides[1].table} {
		return match, false
	}
	own := map[algebra.ColumnID]*algebra.Expr{}
	for i, side := range m.sides {
		for id := range algebra.ColumnsOf(index.Conditions...).Intersection(index.Columns[i]).All() {
			column, read := r.columnFor(side.node.Defines(), index.Definition.Columns[id].Stored)
			if !read {
				return match, false
			}
			own[id], match.joined[i] = r.q.Read(column), column
		}
	}
	required := substituteAll(index.Conditions, own)
	known := slices.Concat(m.conditions, m.sides[0].filters, m.sides[1].filters)
	match.index = index
	match.replaced = passing(m.between, func(e *algebra.Expr) bool { return hasAlike(required, e) })
	// A padded row has no key, so the index finds no match for it. Nor may the condition.
	keyless := func(s source) bool {
		return s.padded && !algebra.AllOf(match.replaced...).RejectsNulls(s.node.Output())
	}
	// What could fail may count on the conditions that the index takes away.
	risky := func(e *algebra.Expr) bool { return r.mayFailToEvaluate(e) && !slices.Contains(match.replaced, e) }
	return match, match.replaced != nil && all(required, func(e *algebra.Expr) bool { return hasAlike(known, e) }) &&
		!slices.ContainsFunc(m.sides[:], keyless) && !slices.ContainsFunc(m.conditions, risky)
}

// combinations returns up to a number of sets of matches that each serve different joins: the smallest ones, and a largest.
func combinations(matches []indexMatch, most int) [][]indexMatch {
	var sets [][]indexMatch
	for size := 1; size <= len(matches); size++ {
		for mask := uint(1); mask < 1<<len(matches) && len(sets) < most; mask++ {
			if bits.OnesCount(mask) != size {
				continue
			}
			if set := onePerJoin(matches, mask); len(set) == size {
				sets = append(sets, set)
			}
		}
	}
	if largest := onePerJoin(matches, 1<<len(matches)-1); len(sets) == most && len(largest) > len(sets[most-1]) {
		sets[most-1] = largest
	}
	return sets
}

func onePerJoin(matches []indexMatch, mask uint) (set []indexMatch) {
	for i, m := range matches {
		if mask&(1<<i) != 0 && (set == nil || set[len(set)-1].edge != m.edge) {
			set = append(set, m)
		}
	}
	return set
}

// detour fails if an earlier match has left a later one nothing to replace.
func (r *rewriter) detour(matches []indexMatch) (d Detour, ok bool) {
	r.root, r.firings = r.q.Root, nil
	for i, m := range matches {
		var visit func(*algebra.Node) *algebra.Node
		visit = func(n *algebra.Node) *algebra.Node {
			if n.Reorderable() {
				if inputs, conditions := joinParts(n); all(m.replaced, func(e *algebra.Expr) bool { return slices.Contains(conditions, e) }) {
					joined, use := r.through(m, joinKind(n), slices.Clone(inputs), conditions)
					d.Uses = append(d.Uses, use)
					return joined
				}
			}
			return n.MapChildren(visit)
		}
		r.root = visit(r.root)
		if len(d.Uses) != i+1 {
			return d, false
		}
	}
	r.run(pruneColumns)
	d.Root = r.root
	return d, true
}

// through joins some inputs with an index in place of the conditions that it answers.
func (r *rewriter) through(m indexMatch, kind algebra.JoinKind, inputs []*algebra.Node, conditions []*algebra.Expr) (*algebra.Node, IndexUse) {
	pairs := &algebra.Scan{Table: m.index.Pairs, Schema: m.index.Pairs.Name.Schema, Alias: r.freeAlias(m.index.Pairs.Name.Object)}
	use := IndexUse{Index: m.index, Joined: bitset.Of(m.joined[:]...), Alias: pairs.Alias}
	var links [2][]*algebra.Expr
	for side, column := range m.joined {
		i := slices.IndexFunc(inputs, func(input *algebra.Node) bool { return input.Output().Has(column) })
		var key []algebra.ColumnID
		inputs[i], key = r.withKey(inputs[i], column, m.index.Keys[side])
		var on []*algebra.Expr
		for j, id := range key {
			copied := r.columnOf(pairs, m.index.Copies[side][j])
			pairs.Columns, on = append(pairs.Columns, copied), append(on, algebra.Compare(r.q.Read(id), "=", r.q.Read(copied)))
		}
		if kind == algebra.Inner {
			i = side
		}
		links[i], use.Aliases[side] = on, r.q.Columns[column].Relation
		use.Through.Add(key[0])
	}
	use.Through.Add(pairs.Columns[0])
	_, others := partition(conditions, func(e *algebra.Expr) bool { return slices.Contains(m.replaced, e) })
	if kind != algebra.Inner {
		return join(kind, inputs[0], join(algebra.Inner, algebra.New(pairs), inputs[1], links[1]...), slices.Concat(links[0], others)...), use
	}
	joined, outer := joinAll(append(inputs, algebra.New(pairs)), slices.Concat(links[0], links[1], withoutRedundant(others, m.replaced)))
	return withConditions(joined, slices.Concat(conditionsOf(joined), outer)), use
}

// freeAlias returns a name that no scan of the tree has.
func (r *rewriter) freeAlias(wanted string) string {
	alias, scans := wanted, r.root.Scans()
	taken := func(scan *algebra.Scan) bool { return scan.Alias == alias }
	for i := 2; slices.ContainsFunc(scans, taken); i++ {
		alias = wanted + "_" + strconv.Itoa(i)
	}
	return alias
}
