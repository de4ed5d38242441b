// Package examples holds the scenarios that the page offers.
package examples

import (
	"embed"

	"github.com/planfront/planfront/core/api"
)

//go:embed *.json
var files embed.FS

// All returns the examples, starting with the one that the page opens on.
func All() ([]api.Scenario, error) {
	var scenarios []api.Scenario
	for _, name := range []string{"shop.json", "churn.json", "regions.json", "sensors.json", "ads.json", "bushy.json"} {
		data, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		scenario, err := api.DecodeScenario(data)
		if err != nil {
			return nil, err
		}
		scenarios = append(scenarios, scenario)
	}
	return scenarios, nil
}
