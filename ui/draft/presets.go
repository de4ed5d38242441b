package draft

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// Preset is a typical network. Its figures are illustrative, and measure no real one.
type Preset struct {
	Title, About string
	// network is a scenario's JSON, with the client as its first site.
	network string
}

// Presets returns the networks that the page offers.
func Presets() []Preset {
	return []Preset{
		{"One data centre", "Three equal servers on a fast, free network", `{
			"sites": [
				{"name": "db1", "speed": 2, "memory_mb": 8000, "disk_mb_per_s": 2000, "usd_per_hour": 0.5},
				{"name": "db2", "speed": 2, "memory_mb": 8000, "disk_mb_per_s": 2000, "usd_per_hour": 0.5},
				{"name": "db3", "speed": 2, "memory_mb": 8000, "disk_mb_per_s": 2000, "usd_per_hour": 0.5}],
			"default_link": {"mbps": 10000, "latency_ms": 0.3, "usd_per_gb": 0}}`},
		{"Three cloud regions", "Long round trips, and a price on each gigabyte", `{
			"sites": [
				{"name": "eu", "speed": 1.5, "memory_mb": 4000, "disk_mb_per_s": 1000, "usd_per_hour": 0.45},
				{"name": "us", "speed": 2, "memory_mb": 4000, "disk_mb_per_s": 1000, "usd_per_hour": 0.4},
				{"name": "asia", "speed": 1.5, "memory_mb": 4000, "disk_mb_per_s": 1000, "usd_per_hour": 0.5}],
			"links": [
				{"from": "eu", "to": "us", "mbps": 1000, "latency_ms": 80, "usd_per_gb": 0.02},
				{"from": "us", "to": "asia", "mbps": 500, "latency_ms": 140, "usd_per_gb": 0.05},
				{"from": "eu", "to": "asia", "mbps": 300, "latency_ms": 180, "usd_per_gb": 0.08}],
			"default_link": {"mbps": 300, "latency_ms": 150, "usd_per_gb": 0.05}}`},
		{"Edge and cloud", "Two small sites that talk only through a large one", `{
			"sites": [
				{"name": "cloud", "speed": 4, "memory_mb": 16000, "disk_mb_per_s": 2000, "usd_per_hour": 0.8},
				{"name": "edge1", "speed": 0.4, "memory_mb": 256, "disk_mb_per_s": 100, "usd_per_hour": 0.02},
				{"name": "edge2", "speed": 0.4, "memory_mb": 256, "disk_mb_per_s": 100, "usd_per_hour": 0.02}],
			"links": [
				{"from": "cloud", "to": "edge1", "mbps": 50, "latency_ms": 30, "usd_per_gb": 0.09},
				{"from": "cloud", "to": "edge2", "mbps": 10, "latency_ms": 70, "usd_per_gb": 0.5}],
			"default_link": null}`},
	}
}

// illustrative ends the description of a scenario that took a preset.
const illustrative = "The figures of the sites and links are illustrative."

// ApplyPreset gives the draft a preset's sites and links. The old sites become
// the new ones one for one, so tables that were apart stay apart and every
// constraint still holds. Tables without a site are dealt over the sites.
func (d *Draft) ApplyPreset(preset Preset, tables []Table) error {
	network, err := api.DecodeScenario([]byte(preset.network))
	if err != nil {
		return err
	}
	var r renaming
	err = d.Edit(func(s *api.Scenario) error {
		alone := len(s.Sites) == 1
		r = renaming{names: successors(*s, network.Sites), sites: SiteNames(*s), tables: tables}
		r.inSetup(s)
		replaceNetwork(s, network)
		for i, t := range tables {
			entry, site := Entry(s, r.in(t.Entry.Name)), network.Sites[i%len(network.Sites)].Name
			if (!Placed(*entry) || alone && len(entry.Fragments) == 0) && barredFrom(entry, site) == "" && NamedAfter(entry.Name, *s) == "" {
				entry.Sites = []string{site}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	r.inTexts(d)
	if !strings.Contains(d.Description, illustrative) {
		d.Description = strings.TrimSpace(d.Description + " " + illustrative)
	}
	return nil
}

// successors pairs the old sites, the client first, with the new ones. A site that has a new one's name stays as it is.
func successors(s api.Scenario, sites []api.Site) map[string]string {
	free := slices.DeleteFunc(slices.Clone(sites), func(site api.Site) bool { return SiteIndex(s.Sites, site.Name) >= 0 })
	names := map[string]string{}
	for _, old := range append([]string{Client(s)}, SiteNames(s)...) {
		if len(free) > 0 && names[old] == "" && SiteIndex(sites, old) < 0 {
			names[old], free = free[0].Name, free[1:]
		}
	}
	return names
}

// replaceNetwork keeps the client, each site's database, the forbidden links and any further sites, which get a link if they need one.
func replaceNetwork(s *api.Scenario, network api.Scenario) {
	old := *s
	s.Client, s.Sites, s.Links, s.DefaultLink = Client(old), network.Sites, network.Links, network.DefaultLink
	for _, site := range old.Sites {
		if i := SiteIndex(s.Sites, site.Name); i >= 0 {
			kept := &s.Sites[i]
			kept.Database, kept.Encoding, kept.Locale, kept.Collation = site.Database, site.Encoding, site.Locale, site.Collation
			continue
		}
		s.Sites = append(s.Sites, site)
		if s.DefaultLink.Unconnected {
			LinkEntry(s, s.Sites[0].Name, site.Name).LinkQuality = s.Links[0].LinkQuality
		}
	}
	for _, link := range old.Links {
		if !link.Forbidden {
			continue
		}
		LinkEntry(s, link.From, link.To)
		if LinkIndex(old, link.To, link.From) >= 0 && min(LinkIndex(*s, link.From, link.To), LinkIndex(*s, link.To, link.From)) < 0 {
			ToggleDirections(s, link.From, link.To)
		}
		LinkEntry(s, link.From, link.To).Forbidden = true
	}
}
