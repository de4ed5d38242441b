package search

import (
	"math"
	"testing"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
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

func at(site catalog.SiteID, demand cost.Demand, inputs ...*Path) *Path {
	return &Path{Site: site, Demand: demand, Output: cost.Flow{Rows: 100, Width: 10, Runs: 1}, Inputs: inputs}
}

func TestWorkedCosts(t *testing.T) {
	busy := func(inputs ...*Path) *Path { return at(0, cost.Demand{CPU: 1}, inputs...) }
	cte := busy()
	cte.CTE = true
	repeated := busy()
	repeated.Output.Runs = 10
	// Sending 1,000 bytes takes 30 µs at the client and 15 µs at the other site, which cost as much.
	const shipping, shippingUSD = 45e-6, 1 + 60e-6
	fetching := busy(busy(), at(1, cost.Demand{CPU: 6}))
	rows := cost.Flow{Rows: 100, Width: 10, Runs: 1}
	fetching.Fetch = &Fetch{Input: 1, Site: 1, Fetch: cost.Fetch{Keys: rows, Matches: rows, Send: cost.Demand{CPU: 1}, Match: cost.Demand{CPU: 4}}}
	for _, c := range []struct {
		name string
		root *Path
		want cost.Vector
	}{
		{"branches overlap", busy(busy(busy(), busy()), busy(busy(), busy())), cost.Vector{3, 7, 0, 7, 0}},
		{"a left-deep tree waits", busy(busy(busy(busy(), busy()), busy()), busy()), cost.Vector{4, 7, 0, 7, 0}},
		{"the result travels in one round trip", at(1, cost.Demand{CPU: 4, Disk: 100, Joined: 7}), cost.Vector{3 + 0.1 + 1 + shipping, 3 + shipping, 1000, 6 + shippingUSD, 7}},
		{"an input travels in six", busy(at(1, cost.Demand{})), cost.Vector{1 + 0.6 + 1 + shipping, 1 + shipping, 1000, 1 + shippingUSD, 0}},
		{"a fetch goes there and back", fetching, cost.Vector{3 + 1 + 2 + 1 + 2*(1.6+shipping), 1 + 3 + 1 + 2 + 1 + 2*shipping, 2000, 1 + 6 + 1 + 4 + 1 + 2*shippingUSD, 0}},
		{"what does not fit is written and read", at(0, cost.Demand{Held: 400, Spills: 1000}), cost.Vector{15, 15, 0, 15, 0}},
		{"a CTE is paid for once and awaited twice", busy(busy(cte), busy(busy(cte))), cost.Vector{4, 5, 0, 5, 0}},
		{"each run is paid for", repeated, cost.Vector{10, 10, 0, 10, 0}},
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
