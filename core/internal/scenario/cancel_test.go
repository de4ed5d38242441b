package scenario_test

import (
	"context"
	"errors"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/scenario"
)

func TestCatalogStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, s := range []api.Scenario{{Schema: "create table t (a int)"}, {Tables: []api.Table{{Name: "t", CSV: "a\n1"}}}} {
		if _, err := scenario.Load(ctx, s, api.Limits{}, nil); !errors.Is(err, context.Canceled) {
			t.Errorf("%+v gave %v", s, err)
		}
	}
}
