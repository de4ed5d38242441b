package cost_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
)

// sizes is all that the operators depend on. The inputs have one width, since a hash join
// builds on the input of fewer bytes, and more narrow rows can tip it to the cheaper side.
type sizes struct {
	// counts are the rows of two inputs, of the output and of an index's matches, and the runs.
	counts [5]float64
	width  float64
}

// everyCost prices each operator at each site, and each kind of transfer.
func everyCost(model *cost.Model, s sizes) map[string]cost.Vector {
	of := func(rows float64) cost.Flow { return cost.Flow{Rows: rows, Width: s.width, Runs: s.counts[4]} }
	left, right, out := of(s.counts[0]), of(s.counts[1]), of(s.counts[2])
	table := cost.Table{Rows: right.Rows, Width: s.width}
	probe := &cost.Probe{Table: table, Descents: 2, Matches: s.counts[3], Conditions: 1}
	hash, _ := cost.Join(&left, &right, &out, true)
	loop, _ := cost.Join(&left, &right, &out, false)
	costs := map[string]cost.Vector{}
	var v cost.Vector
	for name, demand := range map[string]cost.Demand{
		"scan": cost.Scan(table, 1, out), "index scan": cost.ScanIndex(probe, out), "lookup": cost.LookupJoin(&left, probe, &out),
		"hash join": hash, "nested loop": loop, "stream": cost.Stream(left.Rows, 2, out), "group": cost.Group(left, 2, 2, out),
		"sort": cost.Sort(left, right.Rows, 2, 1, out), "store": cost.Store(left), "temporary": cost.Temporary(left, 3, 1),
		"store pairs": cost.StorePairs(table), "replace pairs": cost.ReplacePairs(table, probe.Matches),
	} {
		for site, at := range map[catalog.SiteID]string{hub: " at the hub", edge: " at the edge"} {
			model.Run(&v, &demand, out.Runs, site)
			costs[name+at] = v
		}
	}
	model.Transfer(&v, &out, edge, client)
	costs["transfer"] = v
	model.Deliver(&v, &out, hub)
	costs["delivery"] = v
	left.Runs, right.Runs, out.Runs = 1, 1, 1 // a fetch runs once
	for name, probe := range map[string]*cost.Probe{"fetch": nil, "fetch by index": probe} {
		fetch, _ := cost.NewFetch(left, left, right, out, probe)
		v = cost.Vector{}
		model.AddFetch(&v, &fetch, hub, edge)
		costs[name] = v
	}
	return costs
}

func TestMoreRowsOrBytesNeverCostLess(t *testing.T) {
	random, model := rand.New(rand.NewPCG(1, 0)), chain()
	upTo := func(most float64) float64 { return math.Pow(most, random.Float64()) }
	for range 1000 {
		before := sizes{[5]float64{upTo(1e10), upTo(1e10), upTo(1e10), upTo(1e4), upTo(1e3)}, upTo(1e4)}
		after := before
		if grown := random.IntN(len(after.counts) + 1); grown < len(after.counts) {
			after.counts[grown] *= upTo(10)
		} else {
			after.width *= upTo(10)
		}
		larger := everyCost(model, after)
		for name, smaller := range everyCost(model, before) {
			for dimension, figure := range smaller {
				if larger[name][dimension] < figure*(1-1e-12) {
					t.Fatalf("%s costs %v for %v, but %v for %v", name, smaller, before, larger[name], after)
				}
			}
		}
	}
}

func TestExtremesCostSomethingFinite(t *testing.T) {
	random, model := rand.New(rand.NewPCG(2, 0)), chain()
	oneOf := func(values ...float64) float64 { return values[random.IntN(len(values))] }
	for range 2000 {
		s := sizes{width: oneOf(0, 1, 1e12)}
		for i := range s.counts {
			s.counts[i] = oneOf(0, 1e-9, 1, cost.MaxRows)
		}
		for name, v := range everyCost(model, s) {
			for _, figure := range v {
				if !(figure >= 0) || math.IsInf(figure, 0) {
					t.Fatalf("%s costs %v for %v", name, v, s)
				}
			}
		}
	}
}
