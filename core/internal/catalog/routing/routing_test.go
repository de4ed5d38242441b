package routing

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/planfront/planfront/core/internal/base/bitset"
	"github.com/planfront/planfront/core/internal/catalog"
)

const sites = 9

func weight(link *catalog.Route) float64 {
	if !link.Connected {
		return math.Inf(1)
	}
	return link.RoundTripSeconds + referenceBytes/link.BytesPerSecond
}

// randomGraph returns a graph with the weight of each direct link.
func randomGraph(random *rand.Rand) (*Graph, [sites][sites]float64) {
	var links []Link
	var weights [sites][sites]float64
	fallback := catalog.Route{Connected: random.IntN(2) == 0, BytesPerSecond: 1e6, RoundTripSeconds: 0.5}
	for _, pair := range random.Perm(sites * sites) {
		link := Link{From: catalog.SiteID(pair / sites), To: catalog.SiteID(pair % sites), Route: fallback}
		if link.From != link.To && random.IntN(3) > 0 {
			link.Route = catalog.Route{Connected: random.IntN(3) == 0, BytesPerSecond: 1e6 + 1e7*random.Float64(), RoundTripSeconds: random.Float64()}
			links = append(links, link)
		}
		weights[link.From][link.To] = weight(&link.Route)
	}
	return New(sites, links, fallback), weights
}

func TestPathsMatchFloydWarshall(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		g, direct := randomGraph(random)
		var members bitset.Set[catalog.SiteID]
		for _, site := range random.Perm(sites)[:sites-random.IntN(4)] {
			members.Add(catalog.SiteID(site))
		}
		least := direct
		for via := range members.All() {
			for pair := range sites * sites {
				from, to := pair/sites, pair%sites
				least[from][to] = min(least[from][to], least[from][via]+least[via][to])
			}
		}
		for pair := range sites * sites {
			from, to := catalog.SiteID(pair/sites), catalog.SiteID(pair%sites)
			want := direct[from][to]
			switch {
			case from == to:
				want = 0
			case !members.Has(to):
				want = math.Inf(1)
			case math.IsInf(want, 1):
				want = least[from][to]
			}
			if got := length(g, from, to, g.Zone(members)); got != want && math.Abs(got-want) > 1e-9 {
				t.Fatalf("seed %d: the path from %d to %d takes %v, want %v", seed, from, to, got, want)
			}
		}
	}
}

func length(g *Graph, from, to catalog.SiteID, zone *Zone) (seconds float64) {
	var p Path
	if !g.Find(&p, from, to, zone) {
		return math.Inf(1)
	}
	for _, id := range p.Links {
		seconds += weight(&g.Link(id).Route)
	}
	return seconds
}

func TestRouteSumsUpItsLinks(t *testing.T) {
	g := New(3, []Link{
		{0, 1, catalog.Route{Connected: true, BytesPerSecond: 5, RoundTripSeconds: 1, USDPerByte: 2}},
		{1, 2, catalog.Route{Connected: true, BytesPerSecond: 3, RoundTripSeconds: 2, USDPerByte: 4}},
		{0, 2, catalog.Route{Forbidden: true}},
	}, catalog.Route{})
	r := g.Route(0, 2)
	if !r.Connected || !r.Forbidden || r.BytesPerSecond != 3 || r.RoundTripSeconds != 3 || r.USDPerByte != 6 || !slices.Equal(r.Via, []catalog.SiteID{1}) {
		t.Errorf("the route is %+v", r)
	}
	if g.Route(2, 0).Connected {
		t.Error("a route runs against its links")
	}
}
