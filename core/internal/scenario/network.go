package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/catalog/routing"
)

// The defaults describe small cloud servers in different regions.
const (
	defaultSite        = "local"
	defaultSpeed       = 1
	defaultMemoryMB    = 1000
	defaultDiskMBPerS  = 500
	defaultUSDPerHour  = 0.10
	defaultMbps        = 100
	defaultLatencyMS   = 40
	defaultUSDPerGB    = 0.02
	defaultCostPerByte = 1
)

const (
	mega, giga     = 1e6, 1e9
	bitsPerByte    = 8
	secondsPerHour = 3600
	msPerSecond    = 1000
)

// Sites returns the listed sites or, if there is no list, those that the rest
// of the scenario names.
func Sites(s api.Scenario) []api.Site {
	if len(s.Sites) > 0 {
		return s.Sites
	}
	names := []string{s.Client}
	for _, table := range s.Tables {
		names = append(names, StoredAt(table)...)
	}
	for _, link := range s.Links {
		names = append(names, link.From, link.To)
	}
	var sites []api.Site
	seen := map[string]bool{"": true}
	for _, name := range names {
		if !seen[name] {
			sites, seen[name] = append(sites, api.Site{Name: name}), true
		}
	}
	if len(sites) == 0 {
		return []api.Site{{Name: defaultSite}}
	}
	return sites
}

// Links returns the network of a checked scenario without working out any route, and the graph
// that can. The warnings name its guesses.
func Links(s api.Scenario) (catalog.Network, *routing.Graph, []string) {
	b := &builder{catalog: &catalog.Catalog{}, siteIDs: map[string]catalog.SiteID{}}
	graph := b.addSites(s)
	return b.catalog.Network, graph, b.warnings
}

func (b *builder) addNetwork(s api.Scenario) {
	graph := b.addSites(s)
	network := &b.catalog.Network
	network.Routes, network.ViaClient = routes(graph, len(b.siteIDs)), s.Via == api.ViaClient
	if network.ViaClient {
		network.Routes = throughClient(network.Routes, network.Client)
	}
	for _, given := range s.Objects {
		o := &catalog.Object{Kind: string(given.Kind), Name: catalog.Name{Schema: given.Schema, Object: given.Name}, Lossy: given.Lossy}
		for _, site := range given.Sites {
			o.Sites.Add(b.siteIDs[site])
		}
		network.Objects = append(network.Objects, o)
	}
	network.Objects.Sort()
}

// addSites fills in the network but for its routes, and returns its links.
func (b *builder) addSites(s api.Scenario) *routing.Graph {
	network := &b.catalog.Network
	var names []string
	for i, site := range Sites(s) {
		b.siteIDs[site.Name] = catalog.SiteID(i)
		names = append(names, site.Name)
		network.Sites = append(network.Sites, catalog.Site{
			Name:               site.Name,
			Database:           site.Database,
			Encoding:           site.Encoding,
			Locale:             site.Locale,
			Collation:          site.Collation,
			Speed:              valueOr(site.Speed, defaultSpeed),
			MemoryBytes:        valueOr(site.MemoryMB, defaultMemoryMB) * mega,
			DiskBytesPerSecond: valueOr(site.DiskMBPerS, defaultDiskMBPerS) * mega,
			USDPerSecond:       valueOr(site.USDPerHour, defaultUSDPerHour) / secondsPerHour,
			CostPerByte:        valueOr(site.CostPerByte, defaultCostPerByte),
		})
	}
	network.Client = b.siteIDs[cmp.Or(s.Client, names[0])]
	switch {
	case len(s.Sites) > 0:
	case len(names) == 1:
		b.warn(fmt.Sprintf("no sites are listed, so everything is at one site, %q", names[0]))
	default:
		b.warn(fmt.Sprintf("no sites are listed, so they are taken to be %s, with the client at %q",
			strings.Join(names, ", "), names[network.Client]))
	}

	graph, links := b.graph(s)
	if slices.Contains(s.Objectives, api.TCC) {
		b.warnOfCostsPerByte(Sites(s), links)
		return graph
	}
	b.warnOfLinks(links)
	if slices.Contains(s.Objectives, api.Money) {
		b.warnOfPrices(Sites(s), links)
	}
	return graph
}

func (b *builder) warnOfLinks(links []api.LinkQuality) {
	var guesses []string
	if slices.ContainsFunc(links, func(link api.LinkQuality) bool { return link.Mbps == nil }) {
		guesses = append(guesses, fmt.Sprintf("%d Mbit/s", defaultMbps))
	}
	if slices.ContainsFunc(links, func(link api.LinkQuality) bool { return link.LatencyMS == nil }) {
		guesses = append(guesses, fmt.Sprintf("a round trip of %d ms", defaultLatencyMS))
	}
	if len(guesses) > 0 {
		b.warn(fmt.Sprintf(`where "links" and "default_link" do not say, a link is assumed to have %s`, strings.Join(guesses, " and ")))
	}
}

func (b *builder) warnOfPrices(sites []api.Site, links []api.LinkQuality) {
	if slices.ContainsFunc(links, func(link api.LinkQuality) bool { return link.USDPerGB == nil }) {
		b.warn(fmt.Sprintf(`links without "usd_per_gb" are assumed to cost $%.2f per GB`, defaultUSDPerGB))
	}
	if slices.ContainsFunc(sites, func(site api.Site) bool { return site.USDPerHour == nil }) {
		b.warn(fmt.Sprintf(`sites without "usd_per_hour" are assumed to cost $%.2f per hour`, defaultUSDPerHour))
	}
}

func (b *builder) warnOfCostsPerByte(sites []api.Site, links []api.LinkQuality) {
	if slices.ContainsFunc(links, func(link api.LinkQuality) bool { return link.CostPerByte == nil }) {
		b.warn(fmt.Sprintf(`links without "cost_per_byte" are assumed to cost %d`, defaultCostPerByte))
	}
	if slices.ContainsFunc(sites, func(site api.Site) bool { return site.CostPerByte == nil }) {
		b.warn(fmt.Sprintf(`sites without "cost_per_byte" are assumed to cost %d`, defaultCostPerByte))
	}
}

func valueOr(given *float64, fallback float64) float64 {
	if given == nil {
		return fallback
	}
	return *given
}
