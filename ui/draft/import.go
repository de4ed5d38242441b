package draft

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/pgimport"
)

// importSites replaces the draft's tables and sites with those that the outputs
// of the import query describe. Each site is named after its file.
func (d *Draft) importSites(outputs []File) (warnings []string, refusal *Refusal) {
	sites := make([]pgimport.Site, len(outputs))
	for i, f := range outputs {
		sites[i] = pgimport.Site{Name: cmp.Or(strings.TrimSuffix(f.Name, path.Ext(f.Name)), "db"), Output: f.Text}
	}
	s, warnings, err := pgimport.Scenario(sites, pgimport.Options{})
	if err != nil {
		faulty := 0
		if failure, ok := errors.AsType[*api.Error](err); ok {
			_, _ = fmt.Sscanf(failure.Path, "sites[%d]", &faulty) // without a path, the first file stands for all
		}
		return nil, &Refusal{outputs[faulty], err}
	}
	s.SQL, s.Objectives = d.SQL, d.Objectives
	*d = From(s)
	return warnings, nil
}
