package scenario

import (
	"cmp"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/catalog/routing"
)

// graph returns the scenario's links, and the quality of each link that there
// is, with the default link's values filled in.
func (b *builder) graph(s api.Scenario) (*routing.Graph, []api.LinkQuality) {
	var links []routing.Link
	var qualities []api.LinkQuality
	seen, fallback := map[[2]catalog.SiteID]bool{}, s.DefaultLink.LinkQuality
	add := func(from, to string, given api.Link) {
		link := routing.Link{From: b.siteIDs[from], To: b.siteIDs[to], Route: catalog.Route{Forbidden: true}}
		if seen[[2]catalog.SiteID{link.From, link.To}] {
			return
		}
		seen[[2]catalog.SiteID{link.From, link.To}] = true
		if !given.Forbidden {
			quality := api.LinkQuality{
				Mbps:        cmp.Or(given.Mbps, fallback.Mbps),
				LatencyMS:   cmp.Or(given.LatencyMS, fallback.LatencyMS),
				USDPerGB:    cmp.Or(given.USDPerGB, fallback.USDPerGB),
				CostPerByte: cmp.Or(given.CostPerByte, fallback.CostPerByte),
			}
			link.Route, qualities = hop(quality), append(qualities, quality)
		}
		links = append(links, link)
	}
	for _, link := range s.Links {
		add(link.From, link.To, link)
	}
	// The reverses come last, so that a listed direction takes their place.
	for _, link := range s.Links {
		add(link.To, link.From, link)
	}
	sites, unlisted := len(b.siteIDs), catalog.Route{}
	if !s.DefaultLink.Unconnected && len(links) < sites*(sites-1) {
		unlisted, qualities = hop(fallback), append(qualities, fallback)
	}
	return routing.New(sites, links, unlisted), qualities
}

// QualityOf returns a route's figures as a scenario states them.
func QualityOf(route catalog.Route) api.LinkQuality {
	return api.LinkQuality{
		Mbps: new(route.BytesPerSecond * bitsPerByte / mega), LatencyMS: new(route.RoundTripSeconds * msPerSecond), USDPerGB: new(route.USDPerByte * giga),
	}
}

func hop(link api.LinkQuality) catalog.Route {
	return catalog.Route{
		Connected:        true,
		BytesPerSecond:   valueOr(link.Mbps, defaultMbps) * mega / bitsPerByte,
		RoundTripSeconds: valueOr(link.LatencyMS, defaultLatencyMS) / msPerSecond,
		USDPerByte:       valueOr(link.USDPerGB, defaultUSDPerGB) / giga,
		CostPerByte:      valueOr(link.CostPerByte, defaultCostPerByte),
	}
}

// routes returns the route between every two sites.
func routes(graph *routing.Graph, sites int) [][]catalog.Route {
	all := make([][]catalog.Route, sites)
	for from := range all {
		all[from] = make([]catalog.Route, sites)
		for to := range all {
			if from != to {
				all[from][to] = graph.Route(catalog.SiteID(from), catalog.SiteID(to))
			}
		}
	}
	return all
}

// throughClient returns the routes that use only the client's own links.
func throughClient(direct [][]catalog.Route, client catalog.SiteID) [][]catalog.Route {
	leg := func(from, to catalog.SiteID) catalog.Route {
		if route := direct[from][to]; len(route.Via) == 0 {
			return route
		}
		return catalog.Route{Forbidden: direct[from][to].Forbidden}
	}
	all := make([][]catalog.Route, len(direct))
	for from := range catalog.SiteID(len(all)) {
		all[from] = make([]catalog.Route, len(direct))
		for to := range catalog.SiteID(len(all)) {
			down, up := leg(from, client), leg(client, to)
			switch {
			case from == to:
			case to == client:
				all[from][to] = down
			case from == client:
				// The rows go out with the query that reads them.
				all[from][to], all[from][to].RoundTripSeconds = up, 0
			case down.Connected && up.Connected:
				all[from][to] = catalog.Route{
					Connected: true, Via: []catalog.SiteID{client}, RoundTripSeconds: down.RoundTripSeconds,
					BytesPerSecond: 1 / (1/down.BytesPerSecond + 1/up.BytesPerSecond), USDPerByte: down.USDPerByte + up.USDPerByte,
				}
			}
		}
	}
	return all
}
