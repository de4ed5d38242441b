package pick_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/pick"
)

// Scaled to the front's range, the plans cost (0, 1), (0.25, 0.25) and (1, 0).
var result = &api.Result{
	Plans:     []api.Plan{{Cost: api.Cost{Latency: 1, Network: 9e9}}, {Cost: api.Cost{Latency: 2, Network: 3e9}}, {Cost: api.Cost{Latency: 5, Network: 1e9}}},
	Baselines: []api.Plan{{}},
}

func rank(text string) ([]int, error) {
	p, err := pick.Parse(text)
	if err != nil {
		return nil, err
	}
	return p.Rank(result)
}

func TestRank(t *testing.T) {
	for text, want := range map[string][]int{
		"latency": {0, 1, 2, 3}, "network": {2, 1, 0, 3}, "latency,network": {1, 0, 2, 3}, "latency=4,network": {0, 1, 2, 3},
		"latency,network=4": {2, 1, 0, 3}, "latency=2,network,money=9": {1, 0, 2, 3}, "3": {2, 0, 1, 3}, "a": {3, 0, 1, 2},
	} {
		if got, err := rank(text); !slices.Equal(got, want) {
			t.Errorf("%s: got %v and %v, want %v", text, got, err, want)
		}
	}
}

func TestPicksThatNameNoPlan(t *testing.T) {
	for _, text := range []string{"", "4", "B", "speed", "latency=0", "latency=NaN", "latency=inf", "latency=x"} {
		if _, err := rank(text); !errors.As(err, new(pick.Error)) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
