package search

import (
	"slices"

	"github.com/planfront/planfront/core/internal/opt/search/joins"
	"github.com/planfront/planfront/core/internal/warp"
)

// layout is the part of a complete space that no estimate has a say in.
type layout struct {
	steps []step
	// ends holds the end of each group's steps.
	ends []int32
	// joins lists the joined groups.
	joins []laidJoin
}

// laidJoin is the first of a set's splits, and their number.
type laidJoin struct {
	first  joins.Split
	splits int32
}

// Bytes implements warp.Value.
func (l *layout) Bytes() int64 {
	return bytesOf[step](cap(l.steps)) + bytesOf[int32](cap(l.ends)) + bytesOf[laidJoin](cap(l.joins))
}

// worthLayingOut reports whether a space will be complete, and take longer to lay out than to look up.
func worthLayingOut(orders []*joins.Orders) bool {
	const fewestSplits = 64
	return !slices.ContainsFunc(orders, func(o *joins.Orders) bool { return o != nil && !o.Complete }) &&
		slices.ContainsFunc(orders, func(o *joins.Orders) bool { return o != nil && len(o.Splits) >= fewestSplits })
}

// space is newSpace, for a complete one without fetches, by way of the store.
func (r *recall) space(operators []operator, orders []*joins.Orders, m *meter) (*space, error) {
	key := r.layoutKey(operators, orders)
	l, found := warp.Get[*layout](r.store, key)
	if !found {
		s := emptySpace(operators, orders)
		s.laid = make([]laidJoin, 0, cap(s.groups))
		if err := s.addAll(operators, orders, m); err != nil {
			return nil, err
		}
		l = &layout{steps: s.steps, joins: s.laid, ends: make([]int32, len(s.groups))}
		for id := range s.groups {
			l.ends[id] = s.groups[id].end
		}
		r.store.Put(key, l)
		return s, nil
	}
	s := &space{groups: make([]group, 1, groupsOf(operators, orders)), complete: true, ready: l.joins}
	if err := s.addAll(operators, orders, m); err != nil {
		return nil, err
	}
	s.steps = l.steps
	for id := nothing + 1; id < len(s.groups); id++ {
		s.groups[id].first, s.groups[id].end = l.ends[id-1], l.ends[id]
	}
	for _, join := range l.joins {
		r.reusedSteps += int64(join.splits)
	}
	return s, nil
}

// addReadyJoins is addJoins for a block whose steps a layout has.
func (b *blockBuilder) addReadyJoins(m *meter) error {
	for range len(b.orders.Sets) - len(b.probed) {
		join := &b.ready[0]
		b.owed, b.ready = 1+int(join.splits), b.ready[1:]
		b.groupOf[join.first.Set] = b.add(b.joinOf(&join.first))
		if err := m.spend(int64(b.owed)); err != nil {
			return err
		}
	}
	return nil
}

// outline is what an operator's steps depend on.
type outline struct {
	inputs            []int
	ways              int
	instead, atClient bool
	graph             warp.Digest
	deep              bool
	// lookups holds, by table, index and key, the tables that the key's conditions need.
	lookups [][][][]joins.Set
}

func (r *recall) layoutKey(operators []operator, orders []*joins.Orders) warp.Key {
	shapes := make([]outline, len(operators))
	for i, op := range operators {
		shapes[i] = outline{inputs: op.inputs, ways: len(op.Implementations), instead: op.Instead != nil, atClient: op.AtClient}
		if op.Block != nil {
			shapes[i].graph, shapes[i].deep = r.keyOf(op.Block.Graph).Digest(), orders[i].Deep
			for _, lookups := range op.Block.Lookups {
				shapes[i].lookups = append(shapes[i].lookups, needsOf(op.Block.Graph, lookups))
			}
		}
	}
	return warp.KeyOf("layout", shapes)
}

func needsOf(graph *joins.Graph, lookups []Lookup) (needs [][][]joins.Set) {
	for _, lookup := range lookups {
		keys := make([][]joins.Set, len(lookup.Keys))
		for i, conditions := range lookup.Keys {
			for _, c := range conditions {
				keys[i] = append(keys[i], graph.Needs(c))
			}
			slices.SortFunc(keys[i], slices.Compare)
		}
		needs = append(needs, keys)
	}
	return needs
}
