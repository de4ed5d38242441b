package scenario

import (
	"math"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
)

// referenceBytes is the transfer by which chains of links are ranked, so that
// both round trips and bandwidth count.
const referenceBytes = 1e6

// routes gives a linked pair of sites its link, and any other pair the chain of
// links that passes referenceBytes on, hop by hop, in the least time.
func routes(links [][]*api.LinkQuality) [][]catalog.Route {
	direct, complete := make([][]catalog.Route, len(links)), true
	for from, row := range links {
		direct[from] = make([]catalog.Route, len(row))
		for to, link := range row {
			direct[from][to] = hop(link)
			complete = complete && (link != nil || from == to)
		}
	}
	if complete {
		return direct
	}
	all := make([][]catalog.Route, len(links))
	for from := range all {
		all[from] = quickestFrom(from, direct)
		for to, route := range direct[from] {
			if route.Connected || from == to {
				all[from][to] = route
			}
		}
	}
	return all
}

func hop(link *api.LinkQuality) catalog.Route {
	if link == nil {
		return catalog.Route{}
	}
	return catalog.Route{
		Connected:        true,
		BytesPerSecond:   valueOr(link.Mbps, defaultMbps) * mega / bitsPerByte,
		RoundTripSeconds: valueOr(link.LatencyMS, defaultLatencyMS) / msPerSecond,
		USDPerByte:       valueOr(link.USDPerGB, defaultUSDPerGB) / giga,
		CostPerByte:      valueOr(link.CostPerByte, defaultCostPerByte),
	}
}

// quickestFrom is Dijkstra's algorithm. A chain has its slowest link's
// bandwidth, and the sum of the round trips and of the prices.
func quickestFrom(origin int, direct [][]catalog.Route) []catalog.Route {
	found := make([]catalog.Route, len(direct))
	seconds := slices.Repeat([]float64{math.Inf(1)}, len(direct))
	settled := make([]bool, len(direct))
	found[origin], seconds[origin] = catalog.Route{Connected: true, BytesPerSecond: math.Inf(1)}, 0
	for via := origin; via >= 0; via = nearestUnsettled(seconds, settled) {
		settled[via] = true
		for to, link := range direct[via] {
			if !link.Connected {
				continue
			}
			if total := seconds[via] + link.RoundTripSeconds + referenceBytes/link.BytesPerSecond; total < seconds[to] {
				seconds[to] = total
				found[to] = catalog.Route{
					Connected:        true,
					BytesPerSecond:   min(found[via].BytesPerSecond, link.BytesPerSecond),
					RoundTripSeconds: found[via].RoundTripSeconds + link.RoundTripSeconds,
					USDPerByte:       found[via].USDPerByte + link.USDPerByte,
					CostPerByte:      found[via].CostPerByte + link.CostPerByte,
				}
				if via != origin {
					found[to].Via = append(slices.Clip(found[via].Via), catalog.SiteID(via))
				}
			}
		}
	}
	return found
}

func nearestUnsettled(seconds []float64, settled []bool) int {
	nearest, least := -1, math.Inf(1)
	for site, s := range seconds {
		if !settled[site] && s < least {
			nearest, least = site, s
		}
	}
	return nearest
}
