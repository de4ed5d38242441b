package scenario

import (
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/sql/schema"
)

// Catalog builds the catalog of a scenario that has passed Check. The warnings
// name its guesses, except those about one table: these are flagged on the
// table, because they matter only if the query reads it.
func Catalog(s api.Scenario, limits api.Limits) (*catalog.Catalog, []string, error) {
	limits = limits.OrDefault()
	cat, warnings, err := schema.Load(s.Schema, limits)
	if err != nil {
		return nil, nil, err
	}
	cat.InferTables = s.InferTables || strings.TrimSpace(s.Schema) == "" && len(s.Tables) == 0
	b := &builder{
		catalog: cat, limits: limits, warnings: warnings,
		siteIDs: map[string]catalog.SiteID{}, types: map[string]catalog.Type{},
	}
	b.addNetwork(s)
	if err := b.addTables(s.Tables); err != nil {
		return nil, nil, err
	}
	for _, table := range cat.Tables {
		if len(table.Sites) == 0 {
			table.Sites, table.SitesGuessed = []catalog.SiteID{cat.Network.Client}, len(cat.Network.Sites) > 1
		}
	}
	return cat, b.warnings, nil
}

type builder struct {
	catalog  *catalog.Catalog
	limits   api.Limits
	warnings []string
	siteIDs  map[string]catalog.SiteID
	// types saves parsing the same type name again.
	types map[string]catalog.Type
}

func (b *builder) warn(warning string) { b.warnings = append(b.warnings, warning) }
