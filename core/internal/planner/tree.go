package planner

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/pareto"
	"github.com/planfront/planfront/core/internal/opt/search"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

// treeWriter turns plans into the trees of a result.
type treeWriter struct {
	*translation
	// described saves labelling a node again, as the plans of a front share most of theirs.
	described map[*search.Path]api.Node
	// shown holds the stages that the current tree has spelled out.
	shown map[*search.Path]shownStage
	// waitsFor holds the node that each one of the current tree must wait longest for.
	waitsFor map[*api.Node]*api.Node
}

type shownStage struct {
	node *api.Node
	// ready is when its rows can be read.
	ready float64
}

func newTreeWriter(t *translation) *treeWriter {
	return &treeWriter{translation: t, described: map[*search.Path]api.Node{}, shown: map[*search.Path]shownStage{}, waitsFor: map[*api.Node]*api.Node{}}
}

func (w *treeWriter) tree(root *search.Path) *api.Node {
	clear(w.shown)
	clear(w.waitsFor)
	tree := w.node(root, root.Site)
	var delivery cost.Vector
	w.problem.Model.Deliver(&delivery, &root.Output, root.Site)
	tree.End += delivery[cost.Latency]
	for n := tree; n != nil; n = w.waitsFor[n] {
		n.Critical = true
	}
	keepTopWarps(tree, false)
	w.addRelays(tree, w.problem.Model.Client())
	return tree
}

// addRelays names the sites that each transfer passes, in a tree whose rows go to the given site.
func (w *treeWriter) addRelays(n *api.Node, to catalog.SiteID) {
	at := catalog.SiteID(slices.IndexFunc(w.network.Sites, func(site catalog.Site) bool { return site.Name == n.Site }))
	for _, relay := range w.problem.Model.Route(at, to).Via {
		n.Via = append(n.Via, w.siteName(relay))
	}
	for _, input := range n.Inputs {
		w.addRelays(input, at)
	}
}

// node writes the tree of a plan node whose rows go to the given site.
func (w *treeWriter) node(n *search.Path, to catalog.SiteID) *api.Node {
	described, known := w.described[n]
	if !known {
		described = w.describe(n)
		w.described[n] = described
	}
	node, own := &described, w.seconds(&n.Demand, n.Output, n.Site, to)
	if len(n.Inputs) == 1 && n.Inputs[0].Shared {
		node.End = w.readStage(node, n.Inputs[0]) + own
		return node
	}
	for i, input := range n.Inputs {
		at := n.Site
		if n.Fetch != nil && n.Fetch.Input == i {
			at = n.Fetch.Site
		}
		node.Inputs = append(node.Inputs, w.node(input, at))
	}
	if n.Fetch != nil {
		w.spellFetch(n, node.Inputs)
	}
	return w.schedule(node, own, node.Inputs...)
}

// seconds returns the time to meet a demand at one site and send the output to another.
func (w *treeWriter) seconds(d *cost.Demand, out cost.Flow, at, to catalog.SiteID) float64 {
	var run, transfer cost.Vector
	w.problem.Model.Run(&run, d, out.Runs, at)
	w.problem.Model.Transfer(&transfer, &out, at, to)
	return run[cost.Latency] + transfer[cost.Latency]
}

// schedule starts a node when the last of some others has ended.
func (w *treeWriter) schedule(n *api.Node, seconds float64, after ...*api.Node) *api.Node {
	for _, earlier := range after {
		if w.waitsFor[n] == nil || pareto.Less(n.Start, earlier.End) {
			w.waitsFor[n] = earlier
		}
		n.Start = max(n.Start, earlier.End)
	}
	n.End = n.Start + seconds
	return n
}

// readStage makes the first reader of a stage stand for the stage itself, and
// later ones refer to it. It returns when the stage's rows are ready.
func (w *treeWriter) readStage(reader *api.Node, stage *search.Path) float64 {
	if first, shown := w.shown[stage]; shown {
		reader.ID, reader.Start, w.waitsFor[reader] = first.node.ID, first.ready, first.node
		return first.ready
	}
	reader.Op, reader.Method, reader.Inputs = "stage", string(stage.Method), []*api.Node{w.node(stage.Inputs[0], stage.Site)}
	w.show(stage, w.schedule(reader, w.seconds(&stage.Demand, stage.Output, stage.Site, stage.Site), reader.Inputs...))
	return reader.End
}

func (w *treeWriter) show(stage *search.Path, node *api.Node) {
	node.ID = strconv.Itoa(len(w.shown) + 1)
	w.shown[stage] = shownStage{node, node.End}
}

// spellFetch puts one input of a join under a stage, and the other under a semijoin with that stage's keys.
func (w *treeWriter) spellFetch(n *search.Path, inputs []*api.Node) {
	f, r := n.Fetch, w.origin(n).block.reduction(n)
	kept, reduced := inputs[r.kept], inputs[f.Input]
	stored := w.schedule(&api.Node{
		Label: api.Label{Op: "stage", Alias: keptName}, Method: string(cost.Materialize),
		Site: w.siteName(n.Site), Rows: kept.Rows, Bytes: kept.Bytes, Estimate: kept.Estimate, Inputs: []*api.Node{kept},
	}, 0, kept, reduced)
	w.show(n, stored)
	ref := w.schedule(new(*stored), 0, stored)
	ref.Op, ref.Method, ref.Inputs = "ref", string(cost.Streaming), nil
	// A stage is spelled out where the tree first meets it.
	first, second := stored, ref
	if r.kept == 1 {
		first, second = ref, stored
	}
	inputs[r.kept] = first
	label, method, basis := unparse.Label(w.query, algebra.New(r.sender(r.keys))), cost.Hash, "the distinct values of the join's keys"
	if !r.distinct {
		label = api.Label{Op: "project", Detail: unparse.Expr(w.query, algebra.Row(w.query.ReadAll(r.keys)...))}
		method, basis = cost.Streaming, "the keys of all rows, as their type is not known to allow DISTINCT"
	}
	keys := w.schedule(&api.Node{
		Label: label, Method: string(method), Site: stored.Site,
		Rows: f.Keys.Rows, Bytes: f.Keys.TotalBytes(), Estimate: basis, Inputs: []*api.Node{second},
	}, w.seconds(&f.Send, f.Keys, n.Site, f.Site), second)
	inputs[f.Input] = w.schedule(&api.Node{
		Label: unparse.Label(w.query, algebra.New(&algebra.Join{Kind: algebra.Semi, Conditions: r.equalities})), Method: string(f.Method),
		Site: w.siteName(f.Site), Rows: f.Matches.Rows, Bytes: f.Matches.TotalBytes(),
		Estimate: "the share of rows that find their key", Inputs: []*api.Node{reduced, keys},
	}, w.seconds(&f.Match, f.Matches, f.Site, n.Site), keys)
}

func (w *treeWriter) describe(n *search.Path) api.Node {
	o := w.origin(n)
	node := api.Node{
		Label: o.label, Method: string(n.Method), Index: n.Index, Site: w.siteName(n.Site),
		Rows: n.Output.TotalRows(), Bytes: n.Output.TotalBytes(), Warp: n.Warp,
	}
	predicted, replaced := 0.0, false
	switch {
	case o.role == joining:
		node.Label = unparse.Label(w.query, algebra.New(o.block.join(n.Tables, n.LeftTables)))
		node.Estimate = o.block.estimates.Basis(n.Tables)
		predicted, replaced = o.block.estimates.Predicted(n.Tables)
	case n.Method == cost.TopN:
		node.Estimate = "the limit above"
	default:
		node.Estimate = o.of.estimator.Basis(o.node)
		predicted, replaced = o.of.estimator.Predicted(o.node)
	}
	if node.Label = unparse.Shortened(node.Label); replaced {
		node.Predicted = new(predicted * n.Output.Runs)
	}
	if n.Output.Runs > 1 {
		node.Estimate += fmt.Sprintf("; the total of %.4g runs", n.Output.Runs)
	}
	return node
}
