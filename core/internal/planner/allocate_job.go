package planner

import (
	"math"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/search"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

// job is a plan as stages on a grid, with the way back to its operators.
type job struct {
	*grid.Grid
	stages    grid.Job
	operators []operator
	// heads holds the index in operators of each stage's own, and data the scan that pins it.
	heads []int
	data  []api.Label
}

// operator is a node of the plan, and the stages whose workers run it.
type operator struct {
	api.Label
	stages []int
	// parts holds each stage's part of the operator's rows.
	parts []float64
	// rides is set when it works on rows as they are sent.
	rides bool
}

// stream is the output of a plan's node, from one stage or from the several of a union.
type stream []strand

type strand struct {
	grid.Edge
	confined search.Sites
}

type jobWriter struct {
	*translation
	job
	siteMap
	labels *treeWriter
	// searched holds the nodes of the problem by their ID.
	searched map[int]*search.Node
	shared   map[*search.Path]stream
}

func newJob(t *translation, root *search.Path, g *grid.Grid, likes []grid.Node) job {
	w := &jobWriter{
		translation: t, job: job{Grid: g}, siteMap: newSiteMap(t.network, g, likes), labels: newTreeWriter(t),
		searched: map[int]*search.Node{}, shared: map[*search.Path]stream{},
	}
	for _, n := range append([]*search.Node{t.problem.Root}, t.problem.Alternatives...) {
		w.index(n)
	}
	delivery := w.phase(0, w.stream(root))
	delivery.RoundTrips = cost.DeliveryRoundTrips
	w.stages = append(w.stages, grid.Pipeline{Phases: []grid.Phase{delivery}, Planned: g.Client, Replicas: []grid.Node{g.Client}, MostWorkers: 1})
	return w.job
}

func (w *jobWriter) index(n *search.Node) {
	if n != nil && w.searched[n.ID] == nil {
		w.searched[n.ID] = n
		for _, input := range append([]*search.Node{n.Instead}, n.Inputs...) {
			w.index(input)
		}
	}
}

func (w *jobWriter) confined(n *search.Path) search.Sites {
	if o := w.origin(n); o.role == joining {
		return o.of.confinement.of(o.block.carried(n.Tables))
	}
	return w.searched[n.Operator].Confined
}

// within reports whether a node's input must run inside it: an index that it probes, or work that it repeats.
func (w *jobWriter) within(n *search.Path, i int) bool {
	input := n.Inputs[i]
	return n.Method == cost.IndexLookup && i == 1 || !input.Shared && input.Site == n.Site && w.searched[input.Operator].Stays
}

func (w *jobWriter) stream(n *search.Path) stream {
	if known, ok := w.shared[n]; ok {
		return known
	}
	d := &draft{site: n.Site}
	if n.Fetch != nil {
		d.inputs = w.fetch(n)
		d.take(w.labels.describe(n).Label, n.Demand, n.Output.Runs, w.confined(n))
	} else {
		w.gather(d, n)
	}
	var out stream
	if w.rides(n, d) {
		out = w.ride(d.labels[0], slices.Concat(d.inputs...), d.demand.CPU, n.Output, w.confined(n))
	} else {
		w.split(n, d)
		out = w.addStage(d, n.Output, w.confined(n))
	}
	if n.Shared {
		w.shared[n] = out
	}
	return out
}

// gather adds a node to a draft, with all that runs inside it.
func (w *jobWriter) gather(d *draft, n *search.Path) {
	for i, input := range n.Inputs {
		if w.within(n, i) {
			w.gather(d, input)
		} else {
			d.inputs = append(d.inputs, w.stream(input))
		}
	}
	label := w.labels.describe(n).Label
	d.take(label, n.Demand, n.Output.Runs, w.confined(n))
	if replicas := w.searched[n.Operator].Replicas; replicas != nil && (d.replicas == nil || len(replicas) < d.replicas.Len()) {
		d.data = label
	}
	d.pin(w.searched[n.Operator].Replicas)
}

// rides reports whether a node can work on its input's rows wherever they are.
func (w *jobWriter) rides(n *search.Path, d *draft) bool {
	o := w.origin(n)
	if len(d.labels) > 1 || len(d.inputs) == 0 || n.Method != cost.Streaming {
		return false
	}
	if o.role == operating && len(o.node.Subqueries()) == 0 {
		switch o.node.Op.(type) {
		case *algebra.Filter, *algebra.Project, *algebra.Ref, *algebra.SetOp:
			return true
		}
	}
	// Anything else must see all the rows.
	all := slices.Concat(d.inputs...)
	return len(all) == 1 && w.stages[all[0].From].MostWorkers == 1
}

// ride spreads an operator's work and output over the strands of its input.
func (w *jobWriter) ride(label api.Label, in stream, cpu float64, out cost.Flow, confined search.Sites) stream {
	rider, total := operator{Label: label, rides: true}, in.bytes()
	in = slices.Clone(in)
	for i := range in {
		s, part := &in[i], 1/float64(len(in))
		if total > 0 {
			part = s.Bytes / total
		}
		s.CPU, s.Bytes, s.confined = s.CPU+cpu*part, out.TotalBytes()*part, either(s.confined, confined)
		if !slices.Contains(rider.stages, s.From) {
			rider.stages, rider.parts = append(rider.stages, s.From), append(rider.parts, 0)
		}
		rider.parts[slices.Index(rider.stages, s.From)] += part
	}
	w.operators = append(w.operators, rider)
	return in
}

// either returns the sites that one restriction or the other leaves open.
func either(a, b search.Sites) search.Sites {
	if a == nil || b == nil {
		return nil
	}
	return a.Union(b)
}

func (s stream) bytes() (total float64) {
	for _, strand := range s {
		total += strand.Bytes
	}
	return total
}

// fetch adds the stages of a semijoin reduction, and returns the inputs of its join.
func (w *jobWriter) fetch(n *search.Path) []stream {
	f, o := n.Fetch, w.origin(n)
	r := o.block.reduction(n)
	kept, reduced, keysConfined := n.Inputs[r.kept], n.Inputs[f.Input], o.of.confinement.of(bitset.Of(r.keys...))
	inputs := make([]stream, 2)

	store := &draft{site: n.Site, workers: math.MaxInt, inputs: []stream{w.stream(kept)}}
	store.take(api.Label{Op: "stage", Alias: keptName}, f.Send, 1, w.confined(kept))
	inputs[r.kept] = w.addStage(store, kept.Output, w.confined(kept))
	keys := w.ride(unparse.Label(w.query, algebra.New(&algebra.Aggregate{Keys: r.keys})), inputs[r.kept], 0, f.Keys, keysConfined)

	match := &draft{site: f.Site, inputs: []stream{keys}}
	if f.Method == cost.IndexLookup {
		w.gather(match, reduced)
	} else {
		match.inputs, match.workers, match.building = append(match.inputs, w.stream(reduced)), math.MaxInt, cost.Building(f.Keys, f.Method)
	}
	match.take(unparse.Label(w.query, algebra.New(&algebra.Join{Kind: algebra.Semi, Conditions: r.equalities})), f.Match, 1, w.confined(reduced))
	inputs[f.Input] = w.addStage(match, f.Matches, w.confined(reduced))
	return inputs
}
