package opt

import (
	"fmt"
	"slices"

	"github.com/planfront/planfront/core/internal/base/textutil"
	"github.com/planfront/planfront/core/internal/catalog"
)

// Warnings names the guesses that stand in for missing input.
func (p *Problem) Warnings() []string {
	const mostNamed = 6
	var warnings, unsized, unplaced []string
	assumed := "the client, " + p.siteName(p.Network.Client)
	for _, scan := range p.Query.Root.Scans() {
		name := scan.Table.Name.String()
		if scan.Table.RowsGuessed && !slices.Contains(unsized, name) {
			unsized = append(unsized, name)
		}
		if scan.Table.SitesGuessed && !slices.Contains(unplaced, name) {
			unplaced = append(unplaced, name)
			if scan.Table.Sites[0] != p.Network.Client {
				assumed = "one site after another"
			}
		}
	}
	if len(unsized) > 0 {
		warnings = append(warnings, fmt.Sprintf(`no row count for %s: assuming %d rows; set "rows" in "tables"`, textutil.List(unsized, mostNamed), catalog.DefaultRows))
	}
	if len(unplaced) > 0 {
		warnings = append(warnings, fmt.Sprintf(`no site for %s: assuming %s; set "sites" in "tables"`, textutil.List(unplaced, mostNamed), assumed))
	}
	return append(warnings, p.own.estimator.Warnings()...)
}
