package stage

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/rewrite"
)

// Where sites only get SELECTs, nothing is stored at one between two stages. A stage that reads a part
// of its own site either computes that as a CTE, or gets it from the client like any other. No table can hold a record either.

// inline decides that for each part, from the result back.
func (c *cutter) inline() {
	// For each part, the stages whose SQL reads it.
	hosts := make([][]int, len(c.parts))
	for i := range slices.Backward(c.parts) {
		p := &c.parts[i]
		local := slices.DeleteFunc(slices.Clone(hosts[i]), func(host int) bool { return c.parts[host].site != p.site })
		runs := len(local)
		if len(local) < len(hosts[i]) {
			runs++
		}
		if len(local) > 0 && (c.network.ViaClient || c.abilities.sharesRecord(p)) && (runs == 1 || c.computesAgain(p, runs)) {
			p.inlinedIn, p.onlyInlined = local, runs == len(local)
		}
		for _, input := range inputsOf(p.tree) {
			hosts[input] = append(hosts[input], p.inlinedIn...)
			if !p.onlyInlined {
				hosts[input] = append(hosts[input], i)
			}
			hosts[input] = slices.Compact(slices.Sorted(slices.Values(hosts[input])))
		}
	}
}

// computesAgain reports whether a part that several stages need is to run in each, rather than pass through the client.
func (c *cutter) computesAgain(p *part, runs int) bool {
	mayPass := p.confined == nil || p.confined.Has(c.network.Client)
	switch {
	case !rewrite.Repeatable(p.tree):
		if !mayPass {
			c.err = cmp.Or(c.err, fmt.Errorf("the %s may differ from one run to the next, and stay_in keeps them from the client, "+
				"which would have to hold them; use --via fdw", p.summary))
		}
		return false
	case !mayPass:
		return true
	}
	down, up := cost.NewModel(c.network).ThroughClient(p.output, p.site)
	return float64(runs-1)*c.secondsAgain(p) < down+float64(runs)*up
}

// secondsAgain is the time to compute a part once more, with its inputs computed or sent again.
func (c *cutter) secondsAgain(p *part) float64 {
	seconds := p.seconds
	for _, i := range inputsOf(p.tree) {
		input := &c.parts[i]
		_, again := cost.NewModel(c.network).ThroughClient(input.output, p.site)
		if input.site == p.site {
			again = min(again, input.seconds)
		}
		seconds += again
	}
	return seconds
}

// inputsOf returns the parts that a tree reads, in the order that it first does.
func inputsOf(tree *algebra.Node) (inputs []int) {
	for n := range tree.Walk() {
		if ref, ok := n.Op.(*algebra.Ref); ok && !slices.Contains(inputs, int(ref.CTE)) {
			inputs = append(inputs, int(ref.CTE))
		}
	}
	return inputs
}
