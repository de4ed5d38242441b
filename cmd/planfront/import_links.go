package main

import (
	"context"
	"math"
	"sync"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/postgres"
)

// linkMeter measures the links from this machine.
type linkMeter struct {
	bandwidth bool
	// turn is held while a site sends, as all share this machine's link.
	turn sync.Mutex
}

func (m *linkMeter) measure(ctx context.Context, h *postgres.Host) (api.LinkQuality, error) {
	if m.bandwidth {
		m.turn.Lock()
		defer m.turn.Unlock()
	}
	roundTrip, err := h.RoundTrip(ctx)
	// What is less than a millisecond is mostly the machines' own jitter.
	link := api.LinkQuality{LatencyMS: new(roundFigure(max(1, roundTrip.Seconds()*1e3)))}
	if err != nil || !m.bandwidth {
		return link, err
	}
	bytesPerSecond, err := h.Bandwidth(ctx, roundTrip)
	link.Mbps = new(roundFigure(bytesPerSecond * 8 / 1e6))
	return link, err
}

// roundFigure returns the nearest of 1, 1.5, 2, 3, 4, 5, 6 and 8 times a power of ten, so that two measurements mostly agree.
func roundFigure(x float64) float64 {
	exponent, nearest := int(math.Floor(math.Log10(x))), math.Inf(1)
	for _, digits := range []float64{1, 1.5, 2, 3, 4, 5, 6, 8, 10} {
		figure := digits * math.Pow10(max(exponent, 0)) / math.Pow10(max(-exponent, 0))
		if math.Abs(math.Log(figure/x)) < math.Abs(math.Log(nearest/x)) {
			nearest = figure
		}
	}
	return nearest
}

// addLinks gives a scenario the links from its client. If those reach all other sites, it takes the links between them for as slow as the slowest.
func addLinks(scenario *api.Scenario, links []api.Link) {
	scenario.Links = links
	if len(links) < 2 || len(links) < len(scenario.Sites)-1 {
		return
	}
	slowest := links[0].LinkQuality
	for _, link := range links {
		slowest.LatencyMS = new(max(*slowest.LatencyMS, *link.LatencyMS))
		if link.Mbps != nil {
			slowest.Mbps = new(min(*slowest.Mbps, *link.Mbps))
		}
	}
	scenario.DefaultLink.LinkQuality = slowest
}
