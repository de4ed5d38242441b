package draw_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// chainOfSites links a, b, c and d only to their neighbours.
const chainOfSites = `{
	"schema": "create table t (id int primary key, k int, note text); create table u (id int primary key, k int, note text)",
	"tables": [{"name": "t", "rows": 3000, "sites": ["d"]}, {"name": "u", "rows": 9e6, "sites": ["b"]}],
	"sites": [{"name": "a", "speed": 9}, {"name": "b"}, {"name": "c"}, {"name": "d", "speed": 0.1}],
	"links": [{"from": "a", "to": "b"}, {"from": "b", "to": "c"}, {"from": "c", "to": "d"}], "default_link": null}`

func TestTrafficAddsUpToTheNetworkCostAndFollowsLinks(t *testing.T) {
	s, err := api.DecodeScenario([]byte(chainOfSites))
	if err != nil {
		t.Fatal(err)
	}
	const thereAndBack = "abcd dcba"
	relayed, shared := false, false
	for _, s.SQL = range []string{
		"select * from t",
		"select * from t join u on u.id = t.k",
		"with m as materialized (select t.k, u.note from t join u using (id)) select * from m x join m y using (k) join t on t.id = x.k",
		"select (select u.note from u where u.k > t.k order by u.id limit 1) from t",
		"with recursive r as (select id from t union all select u.id from r join u on u.k = r.id) select * from r",
	} {
		result, err := core.Optimize(t.Context(), s, core.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, plan := range draw.Choices(result) {
			sum := 0.0
			for _, traffic := range draw.PlanTraffic(plan, result) {
				sum, relayed = sum+traffic.Bytes, relayed || len(traffic.Route) > 2
				if !strings.Contains(thereAndBack, strings.Join(traffic.Route, "")) {
					t.Errorf("%s: %v leaves the links", s.SQL, traffic)
				}
			}
			if math.Abs(sum-plan.Cost.Network) > 1e-9*sum {
				t.Errorf("%s: the traffic is %g, and the cost %g in\n%s", s.SQL, sum, plan.Cost.Network, draw.Text(plan, result))
			}
			shared = shared || slices.ContainsFunc(draw.Nodes(plan, result), func(n draw.Placed) bool { return n.Op == "ref" })
		}
	}
	if !relayed || !shared {
		t.Errorf("relayed: %t, shared: %t", relayed, shared)
	}
}

func TestSiteMapDrawsEverySizeOfNetwork(t *testing.T) {
	var m draw.SiteMap
	for count := 1; count <= draw.MostSitesOnMap; count++ {
		name := "<site>" + strconv.Itoa(count)
		for _, other := range m.Sites {
			m.Links = append(m.Links, draw.MapLink{From: other.Name, To: name, Label: "1 Gbit/s", Forbidden: count == 3})
			m.Traffic = append(m.Traffic, draw.Traffic{Route: []string{name, other.Name}}, draw.Traffic{Route: []string{name, "gone"}})
		}
		m.Sites = append(m.Sites, draw.MapSite{Name: name})
		svg := draw.SVG(m.Picture())
		if strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") || strings.Contains(svg, "<site>") ||
			strings.Count(svg, "map-site") != count || strings.Count(svg, "map-link") != len(m.Links) || strings.Count(svg, "data-traffic") != len(m.Links) {
			t.Errorf("%d sites give %s", count, svg)
		}
	}
}
