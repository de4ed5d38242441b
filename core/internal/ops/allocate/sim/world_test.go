package sim

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/catalog/routing"
	"github.com/planfront/planfront/core/internal/ops/allocate/grid"
)

const (
	worldNodes = 10
	shapes     = 3
)

// world is a random query on a random grid, with its answer by nested loops.
type world struct {
	*rand.Rand
	layout   *grid.Layout
	job      grid.Job
	data     Data
	replicas int
	want     []Row
}

// relation is what some pipelines yield between them.
type relation struct {
	pipelines []int
	rows      []Row
}

func newWorld(seed uint64, replicas int) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 0)), data: Data{Tables: map[int][]Row{}, Keys: map[int][2]int{}}, replicas: replicas}
	var result relation
	switch seed % shapes {
	case 0: // left-deep, with a broadcast
		result = w.join(w.table(), w.join(w.table(), w.join(w.table(), w.table(), false), true), false)
	case 1: // bushy
		result = w.join(w.join(w.table(), w.table(), false), w.join(w.table(), w.table(), false), false)
	default: // a pipeline that is read twice
		shared := w.pipeline(w.join(w.table(), w.table(), false))
		result = w.join(shared, w.join(w.table(), shared, false), false)
	}
	w.pipeline(result)
	w.job[len(w.job)-1].Replicas, w.want = []grid.Node{0}, result.rows
	slices.SortFunc(w.want, slices.Compare)

	w.layout = grid.NewLayout(w.grid(), w.job)
	for pipeline := range w.job[:len(w.job)-1] {
		if !w.job[pipeline].Pinned() {
			w.layout.Allocation[pipeline] = w.layout.Workers(w.nodes(1 + w.IntN(3))...)
		}
		for i, worker := range w.layout.Allocation[pipeline] {
			w.layout.Allocation[pipeline][i].Standby = w.layout.Replacement(pipeline, worker, func(grid.Node) bool { return true })
		}
	}
	return w
}

// nodes picks some other than the client.
func (w *world) nodes(count int) (nodes []grid.Node) {
	for _, n := range w.Perm(worldNodes - 1)[:count] {
		nodes = append(nodes, grid.Node(n+1))
	}
	return nodes
}

// grid is a tree, so that most routes take several hops.
func (w *world) grid() *grid.Grid {
	g := &grid.Grid{}
	var links []routing.Link
	for n := range grid.Node(worldNodes) {
		g.Sites = append(g.Sites, catalog.Site{Speed: 0.5 + 2*w.Float64(), MemoryBytes: 1e9, DiskBytesPerSecond: 1e8})
		g.FailuresPerSecond = append(g.FailuresPerSecond, 0.002*w.Float64())
		if n > 0 {
			to, route := grid.Node(w.IntN(int(n))), catalog.Route{Connected: true, BytesPerSecond: 1e7 + 1e8*w.Float64(), RoundTripSeconds: 0.05 * w.Float64()}
			links = append(links, routing.Link{From: n, To: to, Route: route}, routing.Link{From: to, To: n, Route: route})
		}
	}
	g.Graph = routing.New(worldNodes, links, catalog.Route{})
	return g
}

// table has two fragments, and so few values that many of its rows are equal.
func (w *world) table() (table relation) {
	for range 2 {
		var rows []Row
		for range 6 + w.IntN(4) {
			rows = append(rows, Row{w.IntN(7), w.IntN(7)})
		}
		rows = append(rows, rows[0], rows[0])
		replicas := w.nodes(w.replicas)
		table.pipelines, table.rows = append(table.pipelines, len(w.job)), append(table.rows, rows...)
		w.data.Tables[len(w.job)], w.job = rows, append(w.job, grid.Pipeline{Planned: replicas[0], Replicas: replicas})
	}
	return table
}

func (w *world) pipeline(inputs ...relation) relation {
	pipeline := grid.Pipeline{Held: 1e7}
	for _, input := range inputs {
		phase := grid.Phase{CPU: 4 * w.Float64(), RoundTrips: 6}
		for _, from := range input.pipelines {
			phase.Edges = append(phase.Edges, grid.Edge{From: from, Bytes: 1e7 + 3e7*w.Float64(), CPU: w.Float64()})
		}
		pipeline.Phases = append(pipeline.Phases, phase)
	}
	w.job = append(w.job, pipeline)
	return relation{[]int{len(w.job) - 1}, inputs[0].rows}
}

func (w *world) join(build, probe relation, broadcast bool) relation {
	keys := [2]int{w.IntN(len(build.rows[0])), w.IntN(len(probe.rows[0]))}
	joined := relation{pipelines: w.pipeline(build, probe).pipelines}
	w.data.Keys[joined.pipelines[0]], w.job[joined.pipelines[0]].Phases[0].Broadcast = keys, broadcast
	for _, p := range probe.rows {
		for _, b := range build.rows {
			if b[keys[0]] == p[keys[1]] {
				joined.rows = append(joined.rows, slices.Concat(p, b))
			}
		}
	}
	return joined
}

func (w *world) options(recovery Recovery, failures ...Failure) Options {
	return Options{Recovery: recovery, Failures: failures, Heartbeat: 0.25, CheckpointEvery: 0.5, Data: &w.data, Trace: true}
}

// check runs the query. It must give just the rows of the nested loops, or
// name base data whose every replica has crashed.
func (w *world) check(t *testing.T, options Options) *Run {
	t.Helper()
	run, err := Simulate(t.Context(), w.layout, options)
	if err != nil {
		t.Fatalf("with %+v: %v", options.Failures, err)
	}
	if run.Stop != nil {
		lives := func(n grid.Node) bool {
			return !slices.ContainsFunc(options.Failures, func(f Failure) bool { return f.Node == n && !f.Suspected && f.At <= run.Seconds })
		}
		if pipeline := w.job[run.Stop.Pipeline]; run.Stop.Cause != api.DataLost || !pipeline.Pinned() || slices.ContainsFunc(pipeline.Replicas, lives) {
			t.Fatalf("with %+v: the query stopped for %+v", options.Failures, *run.Stop)
		}
		return run
	}
	slices.SortFunc(run.Rows, slices.Compare)
	if !slices.EqualFunc(run.Rows, w.want, slices.Equal) {
		t.Fatalf("with %+v: got %d rows, which differ from the %d of nested loops", options.Failures, len(run.Rows), len(w.want))
	}
	return run
}
