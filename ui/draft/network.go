package draft

import (
	"cmp"
	"slices"

	"github.com/planfront/planfront/core/api"
)

// LinkIndex finds the link that is listed for just this direction, or returns -1.
func LinkIndex(s api.Scenario, from, to string) int {
	return slices.IndexFunc(s.Links, func(link api.Link) bool { return link.From == from && link.To == to })
}

// LinkEntry returns the listed link that holds in a direction, adding one if need be.
func LinkEntry(s *api.Scenario, from, to string) *api.Link {
	i := LinkIndex(*s, from, to)
	if i < 0 {
		i = LinkIndex(*s, to, from)
	}
	if i < 0 {
		i, s.Links = len(s.Links), append(s.Links, api.Link{From: from, To: to})
	}
	return &s.Links[i]
}

// ToggleDirections gives each direction of a link its own entry, or lets the first stand for both.
func ToggleDirections(s *api.Scenario, from, to string) {
	back := *LinkEntry(s, from, to)
	back.From, back.To = back.To, back.From
	if i := LinkIndex(*s, back.From, back.To); i >= 0 {
		s.Links = slices.Delete(s.Links, i, i+1)
	} else {
		s.Links = append(s.Links, back)
	}
}

// RemoveLink leaves a pair of sites to the default link.
func RemoveLink(s *api.Scenario, a, b string) {
	s.Links = nilIfEmpty(slices.DeleteFunc(s.Links, func(link api.Link) bool {
		return link.From == a && link.To == b || link.From == b && link.To == a
	}))
}

// ToggleDefaultLink connects or disconnects the unlisted pairs. The listed
// links keep the figures that they took from the default.
func ToggleDefaultLink(s *api.Scenario) {
	fallback := s.DefaultLink
	for i, link := range s.Links {
		s.Links[i].LinkQuality = api.LinkQuality{
			Mbps: cmp.Or(link.Mbps, fallback.Mbps), LatencyMS: cmp.Or(link.LatencyMS, fallback.LatencyMS),
			USDPerGB: cmp.Or(link.USDPerGB, fallback.USDPerGB), CostPerByte: cmp.Or(link.CostPerByte, fallback.CostPerByte),
		}
	}
	s.DefaultLink = api.DefaultLink{Unconnected: !fallback.Unconnected}
}
