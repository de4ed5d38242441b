package planner

import (
	"cmp"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/cost"
)

// namedTables is the most tables that a phrase lists.
const namedTables = 3

// habit is one thing that a plan does, with the bytes that it concerns.
type habit struct {
	phrase string
	bytes  float64
}

// observer collects a plan's habits.
type observer struct {
	transfers, local []habit
	// tables names the tables seen so far. Those under a node are the latest.
	tables []string
	// spread is set when operators run at more than one site.
	spread bool
}

// habits returns phrases for what a plan does, the most telling first: its
// transfers, then its joins and index scans. There is always at least one.
func habits(root *api.Node, client string) []string {
	var o observer
	o.visit(root, client)
	largestFirst := func(a, b habit) int { return cmp.Compare(b.bytes, a.bytes) }
	slices.SortStableFunc(o.transfers, largestFirst)
	slices.SortStableFunc(o.local, largestFirst)
	if !o.spread {
		o.transfers = []habit{{phrase: "simply runs the query at " + root.Site}}
	}
	var phrases []string
	for _, h := range slices.Concat(o.transfers, o.local) {
		phrases = append(phrases, h.phrase)
	}
	return phrases
}

func (o *observer) visit(n *api.Node, consumer string) {
	first := len(o.tables)
	for _, input := range n.Inputs {
		o.visit(input, n.Site)
		o.spread = o.spread || input.Site != n.Site
	}
	if len(n.Inputs) == 0 && n.Alias != keptName {
		o.tables = append(o.tables, cmp.Or(n.Table, n.Alias, n.Op))
	}
	if len(o.tables) == first {
		return
	}
	tables := listed(distinct(o.tables[first:]), namedTables)
	if n.Site != consumer {
		o.transfers = append(o.transfers, habit{shipping(n, tables, consumer), n.Bytes})
	}
	switch {
	case n.Op == "join":
		o.local = append(o.local, habit{"joins " + tables + " at " + n.Site, n.Bytes})
	case n.Op == "scan" && n.Method != string(cost.TableScan):
		o.local = append(o.local, habit{"reads " + tables + " through an index at " + n.Site, n.Bytes})
	}
}

// distinct drops repeats, such as a table's fragments, as far as a phrase can show them.
func distinct(tables []string) []string {
	if len(tables) > 10*namedTables {
		return tables
	}
	var names []string
	for _, name := range tables {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// shipping says what is done to rows before they cross the network.
func shipping(n *api.Node, tables, to string) string {
	verb := lastStep(n)
	if n.Kind == "semi" && len(n.Inputs[1].Inputs) == 1 && n.Inputs[1].Inputs[0].Alias == keptName {
		return "fetches only the matching rows of " + tables + " from " + n.Site
	}
	if verb == "" {
		return "ships " + tables + " from " + n.Site + " to " + to
	}
	return verb + " " + tables + " at " + n.Site + " before shipping to " + to
}

// lastStep returns a verb for the last notable operator at n's site, or "".
func lastStep(n *api.Node) string {
	switch {
	case n.Op == "join":
		return "joins"
	case n.Op == "aggregate":
		return "aggregates"
	case n.Op == "limit", n.Method == string(cost.TopN):
		return "takes the first rows of"
	case n.Op == "filter", n.Op == "scan" && n.Detail != "":
		return "filters"
	case len(n.Inputs) > 0 && n.Inputs[0].Site == n.Site:
		return lastStep(n.Inputs[0])
	}
	return ""
}
