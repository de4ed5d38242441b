package reading

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// task is what an operator does, wherever and however it does it. Two plans' operators match if their tasks are equal.
type task struct {
	op, kind string
	// tables sums a hash for each table below, so that their order does not count.
	tables uint64
}

// operator is a node, with what it does.
type operator struct {
	draw.Placed
	task   task
	inputs []*operator
	// names are those of the tables below.
	names []string
	// reduces holds for the operators that make up a semijoin reducer.
	reduces bool
	// twin is the other plan's operator with the same task, if any.
	twin *operator
}

func (o *operator) joins() bool { return o.Op == "join" && !o.reduces }

// operators returns one for each of a plan's nodes, in reverse, so that each comes after its inputs.
func operators(nodes []draw.Placed) []*operator {
	all, stages := make([]*operator, len(nodes)), map[string]*operator{}
	for i, n := range nodes {
		all[i] = &operator{Placed: n}
		if n.Parent >= 0 {
			all[n.Parent].inputs = append(all[n.Parent].inputs, all[i])
		}
		if n.ID != "" && n.Op != "ref" {
			stages[n.ID] = all[i]
		}
	}
	slices.Reverse(all)
	for _, o := range all {
		o.identify(stages)
	}
	return all
}

func (o *operator) identify(stages map[string]*operator) {
	if o.task.op != "" {
		return
	}
	o.task = task{op: o.Op, kind: o.Kind}
	o.reduces = o.Reducer != ""
	sources := o.inputs
	switch {
	case o.Op == "ref" && stages[o.ID] != nil:
		sources = []*operator{stages[o.ID]}
	case o.Op == "join" && o.reduces:
		// The keys only thin the rows out: their tables are joined further up.
		sources = o.inputs[:1]
	}
	if o.reduces {
		o.task.kind = "reducer"
	}
	if len(sources) == 0 {
		name := draw.FragmentName(cmp.Or(o.Table, o.Alias, o.Op), o.Fragment)
		o.names, o.task.tables = []string{name}, scattered(name+"\x00"+o.Alias)
	}
	for _, source := range sources {
		source.identify(stages)
		o.names, o.task.tables = append(o.names, source.names...), o.task.tables+source.task.tables
	}
}

// scattered hashes a name twice, as FNV alone leaves the sums of t1 + t4 and t2 + t3 alike.
func scattered(name string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	hash.Write(hash.Sum(nil))
	return hash.Sum64()
}

// match pairs the operators of two plans, first those that are wholly alike, and otherwise from the scans upwards.
func match(before, after []*operator) {
	waiting := map[task][]*operator{}
	for _, o := range before {
		waiting[o.task] = append(waiting[o.task], o)
	}
	for _, alike := range []func(a, b *operator) bool{
		func(a, b *operator) bool { return a.Detail == b.Detail && a.Site == b.Site },
		func(a, b *operator) bool { return a.Detail == b.Detail },
		func(_, _ *operator) bool { return true },
	} {
		for _, o := range after {
			candidates := waiting[o.task]
			if i := slices.IndexFunc(candidates, func(c *operator) bool { return c.twin == nil && alike(c, o) }); i >= 0 && o.twin == nil {
				o.twin, candidates[i].twin = candidates[i], o
			}
		}
	}
}

// swapped reports whether a join's twin has the same two inputs the other way round.
func (o *operator) swapped() bool {
	return o.joins() && len(o.inputs) == 2 && len(o.twin.inputs) == 2 &&
		o.inputs[0].task.tables != o.inputs[1].task.tables && o.inputs[0].task.tables == o.twin.inputs[1].task.tables
}

// tables names the tables below: "orders", or "(customer, orders)".
func (o *operator) tables() string {
	const most = 4
	if len(o.names) == 1 {
		return o.names[0]
	}
	if len(o.names) > most {
		return "(" + listed(o.names, most-1) + ")"
	}
	return "(" + strings.Join(o.names, ", ") + ")"
}

// noun reads like "the scan of orders".
func (o *operator) noun() string {
	if o.reduces {
		return "the semijoin’s step on " + o.tables()
	}
	return "the " + o.Op + " of " + o.tables()
}

func method(n *api.Node) string {
	if n.Index != "" {
		return n.Method + " on " + n.Index
	}
	return n.Method
}
