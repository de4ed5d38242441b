package planner

import (
	"math"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/catalog/routing"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/search"
)

// draft is a stage in the making.
type draft struct {
	site catalog.SiteID
	// labels end with that of the stage's own operator.
	labels   []api.Label
	demand   cost.Demand
	confined search.Sites
	replicas search.Sites
	data     api.Label
	// inputs become the phases.
	inputs []stream
	// workers is the most that the work can be split among, or zero for one.
	workers int
	// building is the CPU time of the first phase, if that is not in proportion to its bytes.
	building  float64
	broadcast bool
}

func (d *draft) take(label api.Label, demand cost.Demand, runs float64, confined search.Sites) {
	d.labels, d.confined = append(d.labels, label), search.Both(d.confined, confined)
	d.demand.CPU += demand.CPU * runs
	d.demand.Disk += demand.Disk * runs
	d.demand.Held, d.demand.Spills = max(d.demand.Held, demand.Held), max(d.demand.Spills, demand.Spills)
}

func (d *draft) pin(replicas []catalog.SiteID) {
	if replicas != nil {
		d.replicas = search.Both(d.replicas, bitset.Of(replicas...))
	}
}

// split decides whether several workers can share a node's work and still give its rows.
func (w *jobWriter) split(n *search.Path, d *draft) {
	o := w.origin(n)
	switch {
	case len(d.labels) > 1 || len(d.inputs) == 0 || o.role == nesting:
		return
	case o.role == staging:
		d.workers = math.MaxInt
		return
	case o.role == joining:
		b, left, right := o.block, n.LeftTables, n.Tables.Without(n.LeftTables)
		d.splitJoin(n, b.join(n.Tables, left), func(e *algebra.Expr) bool {
			x, y := b.tablesOf(e.Args[0]), b.tablesOf(e.Args[1])
			return !x.Empty() && !y.Empty() && (x.SubsetOf(left) && y.SubsetOf(right) || x.SubsetOf(right) && y.SubsetOf(left))
		})
		return
	}
	switch op := o.node.Op.(type) {
	case *algebra.Filter, *algebra.Project:
		// Each worker needs the whole of each subquery.
		if len(d.inputs) > 1 {
			d.inputs, d.workers, d.broadcast = []stream{slices.Concat(d.inputs[1:]...), d.inputs[0]}, math.MaxInt, true
		}
	case *algebra.Join:
		if len(d.inputs) == 2 {
			d.splitJoin(n, op, func(e *algebra.Expr) bool {
				_, _, ok := e.Sides(o.node.Inputs[0].Output(), o.node.Inputs[1].Output())
				return ok
			})
		}
	case *algebra.Aggregate:
		if len(d.inputs) == 1 && len(op.Keys) > 0 && op.Sets == nil {
			d.workers = int(min(n.Output.Rows, math.MaxInt32))
		}
	case *algebra.SetOp:
		d.workers = int(min(n.Output.Rows, math.MaxInt32))
	}
}

// splitJoin partitions both inputs by a key. Without one, each worker gets all of the input that it holds.
//
//	a.x = b.x               -- partitioned
//	a.x < b.x               -- b is broadcast
//	a.x not in (select ...) -- broadcast too, as a NULL there concerns every worker
func (d *draft) splitJoin(n *search.Path, op *algebra.Join, across func(*algebra.Expr) bool) {
	keyed := slices.ContainsFunc(op.Conditions, func(e *algebra.Expr) bool { return e.Equality() == e && !e.Has(algebra.Volatile) && across(e) })
	flows := []cost.Flow{n.Inputs[0].Output, n.Inputs[1].Output}
	if n.Fetch != nil {
		flows[n.Fetch.Input] = n.Fetch.Matches
	}
	// A left row without a match must be at just one worker.
	if !keyed && op.Kind != algebra.Inner || !cost.Smaller(&flows[0], &flows[1]) {
		slices.Reverse(flows)
		slices.Reverse(d.inputs)
	}
	d.building = cost.Building(flows[0], n.Method)
	if keyed || op.Kind != algebra.Full {
		d.workers, d.broadcast = math.MaxInt, !keyed
	}
}

// addStage finishes a draft, and returns its output.
func (w *jobWriter) addStage(d *draft, out cost.Flow, confined search.Sites) stream {
	index := len(w.stages)
	stage := grid.Pipeline{Planned: w.nodes[d.site], MostWorkers: max(1, d.workers), Held: d.demand.Held, Spills: d.demand.Spills, Disk: d.demand.Disk}
	sent := strand{grid.Edge{From: index, Bytes: out.TotalBytes()}, confined}
	if len(d.inputs) == 0 {
		if sent.CPU, sent.Disk = d.demand.CPU, d.demand.Disk; d.replicas == nil {
			d.replicas = bitset.Of(d.site, w.network.Client) // it reads no table
		}
	}
	for site := range d.replicas.All() {
		stage.Replicas = append(stage.Replicas, w.nodes[site])
	}
	for i, cpu := range d.phaseSeconds() {
		stage.Phases = append(stage.Phases, w.phase(cpu, d.inputs[i]))
		stage.Phases[i].Broadcast = d.broadcast && i == 0
		for _, s := range d.inputs[i] {
			d.confined = search.Both(d.confined, s.confined)
		}
	}
	stage.Zone = w.zone(d.confined)
	for _, label := range d.labels {
		w.operators = append(w.operators, operator{Label: label, stages: []int{index}, parts: []float64{1}})
	}
	w.stages, w.heads, w.data = append(w.stages, stage), append(w.heads, len(w.operators)-1), append(w.data, d.data)
	return stream{sent}
}

// phaseSeconds divides the draft's CPU time among its inputs.
func (d *draft) phaseSeconds() []float64 {
	if building := min(d.building, d.demand.CPU); building > 0 {
		return []float64{building, d.demand.CPU - building}
	}
	seconds, total := make([]float64, len(d.inputs)), slices.Concat(d.inputs...).bytes()
	for i, input := range d.inputs {
		if seconds[i] = d.demand.CPU / float64(len(d.inputs)); total > 0 {
			seconds[i] = d.demand.CPU * (input.bytes() / total)
		}
	}
	return seconds
}

func (w *jobWriter) phase(cpu float64, in stream) grid.Phase {
	phase := grid.Phase{CPU: cpu, RoundTrips: cost.TransferRoundTrips}
	for _, s := range in {
		s.Zone = w.zone(s.confined)
		phase.Edges = append(phase.Edges, s.Edge)
	}
	return phase
}

// siteMap leads from the sites that a query was planned on to the whole grid.
type siteMap struct {
	graph *routing.Graph
	// nodes is indexed by site, and likes by node.
	nodes, likes []grid.Node
}

func newSiteMap(planned *catalog.Network, g *grid.Grid, likes []grid.Node) siteMap {
	m := siteMap{graph: g.Graph, likes: likes}
	for n, site := range g.Sites {
		if len(m.nodes) < len(planned.Sites) && planned.Sites[len(m.nodes)].Name == site.Name {
			m.nodes = append(m.nodes, grid.Node(n))
		}
	}
	return m
}

// zone returns the nodes that are like some sites in what they may hold.
func (m *siteMap) zone(sites search.Sites) *routing.Zone {
	if sites == nil {
		return nil
	}
	allowed, nodes := bitset.Set[grid.Node]{}, bitset.Set[grid.Node]{}
	for site := range sites.All() {
		allowed.Add(m.likes[m.nodes[site]])
	}
	for n, like := range m.likes {
		if allowed.Has(like) {
			nodes.Add(grid.Node(n))
		}
	}
	return m.graph.Zone(nodes)
}
