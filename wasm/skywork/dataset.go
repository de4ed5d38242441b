package skywork

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/skygen"
	"github.com/planfront/planfront/ui/skylineview/wire"
)

// dataset is the rows of all sites.
type dataset struct {
	data   wire.Data
	sites  []api.SkylineSite
	tables []core.SkylineTable
	// saved holds the settings of a request that was opened as a file.
	saved *api.SkylineRequest
	// numbers holds, for each column that has been plotted, its values at each site.
	numbers map[string][][]float64
}

func load(ctx context.Context, request wire.Request, files []byte, page Page) (*dataset, error) {
	d := &dataset{data: request.Data, numbers: map[string][][]float64{}}
	spec := skygen.Spec{
		Distribution: skygen.Distribution(d.data.Distribution), Rows: d.data.Rows, Sites: d.data.Sites, Columns: d.data.Columns, Seed: uint64(d.data.Seed),
	}
	var err error
	if spec.Distribution != "" {
		d.sites = make([]api.SkylineSite, spec.Sites)
	} else if err = d.readFiles(request.Files, files); err != nil {
		return nil, err
	}
	if len(d.sites) == 0 {
		return nil, &api.Error{Code: api.InvalidValue, Path: "sites", Message: "a skyline needs at least one site"}
	}
	for k, site := range d.sites {
		if spec.Distribution != "" {
			site = api.SkylineSite{Name: skygen.SiteName(k), CSV: spec.CSV(k)}
		}
		table, err := core.ReadSkylineTable(site.CSV)
		if fault, ok := errors.AsType[*api.Error](err); ok {
			fault.Path, fault.Message = fmt.Sprintf("sites[%d].csv", k), fmt.Sprintf("site %q: %s", site.Name, fault.Message)
		}
		page.Listen()
		if err != nil || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		d.sites[k], d.tables = api.SkylineSite{Name: site.Name, Source: table}, append(d.tables, table)
	}
	return d, nil
}

// readFiles takes each file for a site, or a lone JSON file for a whole request.
func (d *dataset) readFiles(files []wire.File, texts []byte) error {
	if len(files) == 1 && strings.EqualFold(path.Ext(files[0].Name), ".json") {
		saved, err := api.Decode[api.SkylineRequest](texts)
		d.sites, saved.Sites, d.saved = saved.Sites, nil, &saved
		return err
	}
	for _, file := range files {
		stem := cmp.Or(strings.TrimSuffix(file.Name, path.Ext(file.Name)), "site")
		name := stem
		for n := 2; slices.Contains(d.names(), name); n++ {
			name = fmt.Sprintf("%s %d", stem, n)
		}
		d.sites, texts = append(d.sites, api.SkylineSite{Name: name, CSV: string(texts[:file.Bytes])}), texts[file.Bytes:]
	}
	return nil
}

func (d *dataset) names() []string {
	names := make([]string, len(d.sites))
	for k, site := range d.sites {
		names[k] = site.Name
	}
	return names
}

// suits reports whether the first site has the columns that a query compares. It may be left from other files.
func (d *dataset) suits(query api.SkylineRequest) bool {
	return !slices.ContainsFunc(slices.Concat(query.Minimize, query.Maximize), func(name string) bool {
		return !slices.ContainsFunc(d.tables[0].Columns(), func(column string) bool { return strings.EqualFold(column, name) })
	})
}

// guess gives the columns roles to start from: by their names, and by whether they hold numbers.
func (d *dataset) guess(query api.SkylineRequest) api.SkylineRequest {
	if d.saved != nil {
		saved := *d.saved
		saved.Threshold, saved.Method = cmp.Or(saved.Threshold, new(api.DefaultSkylineThreshold)), cmp.Or(saved.Method, api.SkylineAuto)
		return saved
	}
	query = api.SkylineRequest{Threshold: query.Threshold, Method: query.Method}
	for _, column := range d.tables[0].Columns() {
		words := strings.FieldsFunc(strings.ToLower(column), func(r rune) bool { return strings.ContainsRune(" _-.()", r) })
		says := func(hints ...string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(hints, word) })
		}
		_, notNumeric := d.tables[0].Numbers(column)
		switch {
		case query.Probability == "" && says("p", "prob", "probability", "confidence", "chance"):
			query.Probability = column
		case query.ID == "" && says("id", "name", "title", "key"):
			query.ID = column
		case notNumeric != nil || says("id") || len(query.Minimize)+len(query.Maximize) == api.MostSkylineColumns:
		case says("rating", "score", "stars", "quality"):
			query.Maximize = append(query.Maximize, column)
		default:
			query.Minimize = append(query.Minimize, column)
		}
	}
	return query
}

// column returns a column's values at each site. Without a name, they are all 1.
func (d *dataset) column(name string, like [][]float64) ([][]float64, error) {
	if values, ok := d.numbers[name]; ok {
		return values, nil
	}
	values := make([][]float64, len(d.tables))
	for k, table := range d.tables {
		var err error
		if name == "" {
			values[k] = slices.Repeat([]float64{1}, len(like[k]))
		} else if values[k], err = table.Numbers(name); err != nil {
			return nil, err
		}
	}
	d.numbers[name] = values
	return values, nil
}
