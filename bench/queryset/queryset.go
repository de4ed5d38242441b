// Package queryset reads a benchmark's folder of scenario.json and queries/*.sql.
package queryset

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// Read returns a scenario for each query, with the query's name as its title.
func Read(folder string) ([]api.Scenario, error) {
	text, err := os.ReadFile(filepath.Join(folder, "scenario.json"))
	if err != nil {
		return nil, err
	}
	s, err := api.DecodeScenario(text)
	if err != nil {
		return nil, fmt.Errorf("scenario.json: %w", err)
	}
	entries, err := os.ReadDir(filepath.Join(folder, "queries"))
	if err != nil {
		return nil, err
	}
	var queries []api.Scenario
	for _, entry := range entries {
		name, isQuery := strings.CutSuffix(entry.Name(), ".sql")
		if !isQuery {
			continue
		}
		sql, err := os.ReadFile(filepath.Join(folder, "queries", entry.Name()))
		if err != nil {
			return nil, err
		}
		s.Title, s.SQL = name, string(sql)
		queries = append(queries, s)
	}
	if len(queries) == 0 {
		return nil, fmt.Errorf("%s has no queries/*.sql", folder)
	}
	return queries, nil
}
