package plan

import (
	"math"
	"testing"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/cost"
)

// twoSites has the client at 0, and a site twice as quick and as dear at 1.
func twoSites() *cost.Model {
	route := catalog.Route{Connected: true, BytesPerSecond: 1000, RoundTripSeconds: 0.1, USDPerByte: 0.001}
	return cost.NewModel(&catalog.Network{
		Sites: []catalog.Site{
			{Speed: 1, MemoryBytes: 100, DiskBytesPerSecond: 100, USDPerSecond: 1},
			{Speed: 2, MemoryBytes: 100, DiskBytesPerSecond: 100, USDPerSecond: 2},
		},
		Routes: [][]catalog.Route{{{}, route}, {route, {}}},
	})
}

func at(site catalog.SiteID, demand cost.Demand, inputs ...*Node) *Node {
	return &Node{Site: site, Demand: demand, Output: cost.Flow{Rows: 100, Width: 10, Runs: 1}, Inputs: inputs}
}

func TestWorkedCosts(t *testing.T) {
	busy := func(inputs ...*Node) *Node { return at(0, cost.Demand{CPU: 1}, inputs...) }
	stage := busy()
	stage.Shared = true
	repeated := at(1, cost.Demand{CPU: 2})
	repeated.Output.Runs = 10
	for _, c := range []struct {
		name string
		root *Node
		want cost.Vector
	}{
		{"branches overlap", busy(busy(busy(), busy()), busy(busy(), busy())), cost.Vector{3, 7, 0, 7, 0}},
		{"a left-deep tree waits", busy(busy(busy(busy(), busy()), busy()), busy()), cost.Vector{4, 7, 0, 7, 0}},
		{"the result travels in five round trips", at(1, cost.Demand{CPU: 4, Disk: 100, Joined: 7}), cost.Vector{3 + 0.5 + 1, 3, 1000, 6 + 1, 7}},
		{"what does not fit is written and read", at(0, cost.Demand{Held: 400, Spills: 1000}), cost.Vector{15, 15, 0, 15, 0}},
		{"a stage is paid for once and awaited twice", busy(busy(stage), busy(busy(stage))), cost.Vector{4, 5, 0, 5, 0}},
		{"each run takes a round trip", repeated, cost.Vector{10 + 1.4 + 10, 10, 10000, 20 + 10, 0}},
	} {
		got := c.root.Cost(twoSites())
		for i := range got {
			if math.Abs(got[i]-c.want[i]) > 1e-9 {
				t.Errorf("%s: %v, want %v", c.name, got, c.want)
				break
			}
		}
	}
}
