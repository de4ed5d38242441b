package explain

import (
	"testing"

	"github.com/planfront/planfront/core/api"
)

func TestSummaries(t *testing.T) {
	joinedAt := func(site string) *api.Node {
		return &api.Node{Label: api.Label{Op: "join"}, Site: site, Bytes: 5, Inputs: []*api.Node{
			{Label: api.Label{Op: "scan", Table: "orders", Detail: "amount > 9"}, Method: "table scan", Site: "eu", Bytes: 10},
			{Label: api.Label{Op: "scan", Table: "customer"}, Method: "table scan", Site: "us", Bytes: 120},
		}}
	}
	local := &api.Node{Label: api.Label{Op: "values"}, Site: "eu"}
	r := &api.Result{
		Client: "eu", Objectives: []api.Objective{api.Latency, api.Work, api.Network},
		Plans: []api.Plan{
			{Cost: api.Cost{Latency: 1, Work: 2, Network: 120}, Tree: joinedAt("eu")},
			{Cost: api.Cost{Latency: 1.38, Work: 1.9, Network: 10}, Tree: joinedAt("us")},
			{Cost: api.Cost{Latency: 2.5, Work: 3}, Tree: local},
		},
		Baselines: []api.Plan{
			{Cost: api.Cost{Latency: 1.001, Work: 2.2, Network: 360}, Tree: joinedAt("eu")},
			{Cost: api.Cost{Latency: 1, Work: 2, Network: 120}, Tree: joinedAt("eu")},
			{Cost: api.Cost{Latency: 0.9, Work: 2, Network: 120}, Tree: joinedAt("eu")},
		},
	}
	Summarize(r)
	for i, want := range []string{
		"The fastest: ships customer from us to eu",
		"38% slower than the fastest, 12× less traffic: filters orders at eu before shipping to us",
		"2.5× slower than the fastest, no traffic: simply runs the query at eu",
		"Under 1% slower than the fastest, 3× more traffic: ships customer from us to eu",
		"Level with the fastest: ships customer from us to eu",
		"10% faster than any plan found: ships customer from us to eu",
	} {
		if got := append(r.Plans, r.Baselines...)[i].Summary; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
