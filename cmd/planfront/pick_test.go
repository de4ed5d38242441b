package main

import (
	"testing"

	"github.com/planfront/planfront/core/api"
)

func TestSetMax(t *testing.T) {
	for text, want := range map[string]float64{
		"latency=2": 2, "latency=500ms": 0.5, "work=1.5 min": 90, "network=10MB": 1e7, "network=2 kB": 2000, "network=0": 0,
		"network=1e3": 1000, "money=$0.05": 0.05, "rows=1e6": 1e6,
	} {
		var limits api.Max
		path, err := setMax(&limits, text)
		if err != nil || *limits.Of(api.Objective(path[len("max."):])) != want {
			t.Errorf("%s: got %+v at %s and %v, want %g", text, limits, path, err, want)
		}
	}
	for _, text := range []string{"latency", "speed=1", "rows=1MB", "network=1MiB", "money=NaN", "work=inf"} {
		if _, err := setMax(&api.Max{}, text); err == nil {
			t.Errorf("%s is accepted", text)
		}
	}
}

// Scaled to the front's range, the plans cost (0, 1), (0.25, 0.25) and (1, 0).
func TestWeights(t *testing.T) {
	result := &api.Result{Plans: []api.Plan{
		{Cost: api.Cost{Latency: 1, Network: 9e9}}, {Cost: api.Cost{Latency: 2, Network: 3e9}}, {Cost: api.Cost{Latency: 5, Network: 1e9}},
	}}
	for choice, want := range map[string]int{
		"latency": 0, "network": 2, "latency,network": 1, "latency=4,network": 0, "latency,network=4": 2, "latency=2,network,money=9": 1,
	} {
		if got, err := pick(result, choice); got != want || err != nil {
			t.Errorf("%s: got %d and %v, want %d", choice, got, err, want)
		}
	}
}
