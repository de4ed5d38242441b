package scenario

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
)

// WithDefaults states what would be assumed of the links, and of the listed sites' prices.
func WithDefaults(s api.Scenario) api.Scenario {
	link := &s.DefaultLink
	link.Mbps = cmp.Or(link.Mbps, new(float64(defaultMbps)))
	link.LatencyMS = cmp.Or(link.LatencyMS, new(float64(defaultLatencyMS)))
	link.USDPerGB = cmp.Or(link.USDPerGB, new(defaultUSDPerGB))
	s.Sites = slices.Clone(s.Sites)
	for i, site := range s.Sites {
		s.Sites[i].USDPerHour = cmp.Or(site.USDPerHour, new(defaultUSDPerHour))
	}
	return s
}

// GuessedBandwidth is the warning for a plan that sends much over links without one.
func GuessedBandwidth() string {
	return fmt.Sprintf(`the plan sends much over links that are only assumed to have %d Mbit/s; measure them with planfront import --bandwidth, or set "mbps"`, defaultMbps)
}

// GuessedPrices returns the warnings about the prices that a checked scenario lacks.
func GuessedPrices(s api.Scenario) []string {
	b := &builder{catalog: &catalog.Catalog{}, siteIDs: map[string]catalog.SiteID{}}
	b.addSites(s)
	b.warnings = nil
	_, links := b.graph(s)
	b.warnOfPrices(Sites(s), links)
	return b.warnings
}
