package planner

import (
	"context"
	"hash/fnv"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/pareto"
	"github.com/planfront/planfront/core/internal/opt/search"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

const (
	// errorSamples is the number of worlds in which plans are compared, and pessimism the percentile that is reported.
	errorSamples = 50
	pessimism    = 0.9
)

// robustness returns, for each of the first few plans, how far some other one beats it on every objective when estimates are off.
func (p *prepared) robustness(ctx context.Context, plans []*search.Path, first int) []float64 {
	t, objectives, seed := p.translation, p.common.Objectives, p.scenario.Search.Seed
	behind := make([][]float64, first)
	w, twins, costs := world{translation: t, byNode: map[*search.Path]*twin{}}, make([]*twin, len(plans)), make([]api.Cost, len(plans))
	for i, root := range plans {
		twins[i] = w.twinOf(root)
	}
	for sample := range uint64(errorSamples) {
		if ctx.Err() != nil {
			return nil
		}
		w.seed = uint64(seed)*errorSamples + sample
		for _, n := range w.twins {
			w.resize(n)
		}
		for i, root := range twins {
			costs[i] = cost.Named(root.Cost(t.problem.Model))
		}
		for i, own := range costs[:first] {
			worst := 1.0
			for _, other := range costs {
				worst = max(worst, lead(other, own, objectives))
			}
			behind[i] = append(behind[i], worst)
		}
	}
	figures := make([]float64, first)
	for i, factors := range behind {
		slices.Sort(factors)
		figures[i] = factors[int(pessimism*errorSamples)-1]
	}
	return figures
}

// lead returns the least factor by which a is ahead of b, over the objectives on which they differ.
func lead(a, b api.Cost, objectives []api.Objective) float64 {
	least := math.Inf(1)
	for _, objective := range objectives {
		if x, y := a.Of(objective), b.Of(objective); pareto.Less(min(x, y), max(x, y)) {
			least = min(least, y/x)
		}
	}
	if math.IsInf(least, 1) {
		return 1
	}
	return least
}

// world is one sample of estimation errors. Each filter, join condition and
// grouping is off by its own factor, which is the same in every plan.
type world struct {
	*translation
	seed uint64
	// twins lists inputs before their consumers. They are resized from one sample to the next.
	twins  []*twin
	byNode map[*search.Path]*twin
}

// twin is a plan's node with the rows that it has in a world, and its demands scaled to match.
type twin struct {
	search.Path
	of *search.Path
	// sources identifies the estimates that the node makes, and measured is set on a join whose rows are known.
	sources  []uint64
	measured bool
}

func (w *world) twinOf(n *search.Path) *twin {
	if t := w.byNode[n]; t != nil {
		return t
	}
	t := &twin{Path: *n, of: n}
	t.Inputs = make([]*search.Path, len(n.Inputs))
	for i, input := range n.Inputs {
		t.Inputs[i] = &w.twinOf(input).Path
	}
	for _, text := range w.estimatedIn(n) {
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(text)) // a hash never fails
		t.sources = append(t.sources, hash.Sum64())
	}
	if o := w.origin(n); o.role == joining {
		_, t.measured = o.block.estimates.Predicted(n.Tables)
	}
	w.twins, w.byNode[n] = append(w.twins, t), t
	return t
}

// offBy returns the product of the errors of a node's own estimates. Each is a
// power of two from 1/8 to 8, from six coin flips, which every host computes alike.
func (w *world) offBy(t *twin) float64 {
	const flips = 6
	exponent := 0
	for _, source := range t.sources {
		exponent += bits.OnesCount64(rand.NewPCG(w.seed, source).Uint64()%(1<<flips)) - flips/2
	}
	return math.Ldexp(1, exponent)
}

// estimatedIn returns a text for each thing whose effect on a node's rows is estimated rather than known.
func (w *world) estimatedIn(n *search.Path) []string {
	o := w.origin(n)
	if o.role != joining {
		_, measured := o.of.estimator.Predicted(o.node)
		if measured || o.label.Detail == "" || !slices.Contains([]string{"scan", "filter", "aggregate"}, o.label.Op) {
			return nil
		}
		return []string{o.label.Detail}
	}
	var texts []string
	for _, e := range o.block.join(n.Tables, n.LeftTables).Conditions {
		if e.Traits&algebra.Implied == 0 {
			texts = append(texts, unparse.Expr(w.query, e))
		}
	}
	return texts
}

// resize fits a twin to this world, once its inputs have been.
func (w *world) resize(t *twin) {
	// product and before/after describe how the inputs have changed.
	n, product, before, after := t.of, 1.0, 0.0, 0.0
	for i, input := range n.Inputs {
		product *= growth(input.Output, t.Inputs[i].Output)
		before, after = before+input.Output.Rows, after+t.Inputs[i].Output.Rows
	}
	t.Output.Rows = min(w.rows(t, product, (after+1)/(before+1), after), cost.MaxRows)
	work := (after + t.Output.Rows + 1) / (before + n.Output.Rows + 1)
	switch n.Method {
	case cost.TableScan:
		work = 1
	case cost.NestedLoop:
		work = product
	}
	t.Demand = scaled(n.Demand, work)
	t.Demand.Joined = n.Demand.Joined * growth(n.Output, t.Output)
	if n.Fetch != nil {
		t.Fetch = scaledFetch(n, &t.Path)
	}
}

// rows returns a node's output, given how its inputs have grown and what they now hold.
func (w *world) rows(t *twin, product, total, inputRows float64) float64 {
	o, rows := w.origin(t.of), t.of.Output.Rows
	switch {
	case t.measured:
		return rows
	case o.role == joining:
		return rows * product * w.offBy(t)
	case o.role == reading:
		s, _ := asScan(o.node)
		return min(rows*w.offBy(t), max(rows, sizeOf(s.Scan).Rows))
	case o.label.Op == "aggregate" && rows > 1:
		return min(rows*w.offBy(t), max(inputRows, 1))
	case o.label.Op == "aggregate", o.label.Op == "limit", t.Method == cost.TopN:
		return rows
	}
	return rows * total * w.offBy(t)
}

func growth(before, after cost.Flow) float64 {
	if before.Rows == 0 {
		return 1
	}
	return after.Rows / before.Rows
}

func scaled(d cost.Demand, factor float64) cost.Demand {
	return cost.Demand{CPU: d.CPU * factor, Disk: d.Disk * factor, Held: d.Held * factor, Spills: d.Spills * factor, Joined: d.Joined * factor}
}

func scaledFetch(n, twin *search.Path) *search.Fetch {
	f := *n.Fetch
	kept := growth(n.Inputs[1-f.Input].Output, twin.Inputs[1-f.Input].Output)
	f.Keys.Rows *= kept
	f.Matches.Rows = min(f.Matches.Rows*growth(n.Output, twin.Output), twin.Inputs[f.Input].Output.Rows)
	f.Send, f.Match = scaled(f.Send, kept), scaled(f.Match, growth(n.Fetch.Matches, f.Matches))
	return &f
}
