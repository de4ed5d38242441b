package planner

import (
	"cmp"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/cost"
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
}

// habits returns phrases for what a plan does, the most telling first: its
// transfers, then its joins and index scans. There is always at least one.
func habits(root *api.Node, client string) []string {
	var o observer
	o.visit(root, client)
	largestFirst := func(a, b habit) int { return cmp.Compare(b.bytes, a.bytes) }
	slices.SortStableFunc(o.transfers, largestFirst)
	slices.SortStableFunc(o.local, largestFirst)
	if len(o.transfers) == 0 {
		o.transfers = []habit{{phrase: "runs entirely at " + client}}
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
	}
	if len(n.Inputs) == 0 {
		o.tables = append(o.tables, cmp.Or(n.Table, n.Alias, n.Op))
	}
	tables := listed(o.tables[first:], namedTables)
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

// shipping says what is done to rows before they cross the network.
func shipping(n *api.Node, tables, to string) string {
	verb := reduction(n)
	if verb == "" {
		return "ships " + tables + " from " + n.Site + " to " + to
	}
	return verb + " " + tables + " at " + n.Site + " before shipping to " + to
}

// reduction returns a verb for the last notable operator at n's site, or "".
func reduction(n *api.Node) string {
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
		return reduction(n.Inputs[0])
	}
	return ""
}
