package main

import (
	"testing"

	"github.com/planfront/planfront/core/api"
)

func TestRoundFigure(t *testing.T) {
	for measured, want := range map[float64]float64{0.31: 0.3, 1: 1, 1.3: 1.5, 36: 40, 44: 40, 72: 80, 91: 100, 118: 100, 940: 1000} {
		if got := roundFigure(measured); got != want {
			t.Errorf("%g: got %g, want %g", measured, got, want)
		}
	}
}

func TestOtherLinksAreLikeTheSlowestOnlyIfAllSitesWereMeasured(t *testing.T) {
	links := []api.Link{
		{LinkQuality: api.LinkQuality{LatencyMS: new(80.0), Mbps: new(500.0)}}, {LinkQuality: api.LinkQuality{LatencyMS: new(2.0), Mbps: new(50.0)}},
	}
	all, some := api.Scenario{Sites: make([]api.Site, 3)}, api.Scenario{Sites: make([]api.Site, 4)}
	addLinks(&all, links)
	addLinks(&some, links)
	if *all.DefaultLink.LatencyMS != 80 || *all.DefaultLink.Mbps != 50 || some.DefaultLink != (api.DefaultLink{}) {
		t.Errorf("got %+v and %+v", all.DefaultLink, some.DefaultLink)
	}
}
