package reading

import (
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
)

func TestEditsInWords(t *testing.T) {
	scenario := func() api.Scenario {
		return api.Scenario{
			SQL:   "select 1",
			Sites: []api.Site{{Name: "eu"}, {Name: "us"}},
			Tables: []api.Table{
				{Name: "orders", Rows: new(2e6), Sites: []string{"us"}},
				{Name: "visit", Fragments: []api.Fragment{{Name: "west", Sites: []string{"eu", "us"}}}},
			},
			Links: []api.Link{{From: "eu", To: "us", LinkQuality: api.LinkQuality{Mbps: new(3000.0)}}},
		}
	}
	for want, edit := range map[string]func(*api.Scenario){
		"":                                    func(s *api.Scenario) { s.Title = "Mine" },
		"The query has changed.":              func(s *api.Scenario) { s.SQL += "0" },
		"The scenario has changed.":           func(s *api.Scenario) { s.InferTables = true },
		"Table orders gains a replica at eu.": func(s *api.Scenario) { s.Tables[0].Sites = []string{"us", "eu"} },
		"Table orders moves from us to eu.":   func(s *api.Scenario) { s.Tables[0].Sites = []string{"eu"} },
		"Link eu–us is cut.":                  func(s *api.Scenario) { s.Links[0].Forbidden = true },
		"Link eu–us is no longer listed.":     func(s *api.Scenario) { s.Links = nil },
		"Site us: speed 2×, was unset.":       func(s *api.Scenario) { s.Sites[1].Speed = new(2.0) },

		"Fragment visit (west) loses its replica at eu.":             func(s *api.Scenario) { s.Tables[1].Fragments[0].Sites = []string{"us"} },
		"Link eu–us: bandwidth 50 Mbit/s, was 3 Gbit/s.":             func(s *api.Scenario) { s.Links[0].Mbps = new(50.0) },
		"Table orders: rows 2000001, was 2000000.":                   func(s *api.Scenario) { s.Tables[0].Rows = new(2000001.0) },
		"Table orders has other keys, indexes or statistics.":        func(s *api.Scenario) { s.Tables[0].Indexes = [][]string{{"id"}} },
		"Site asia is newly listed. The client: site us, was unset.": func(s *api.Scenario) { s.Sites, s.Client = append(s.Sites, api.Site{Name: "asia"}), "us" },
	} {
		edited := scenario()
		edit(&edited)
		equal(t, "edits", strings.Join(Edits(scenario(), edited), " "), want)
	}
}
