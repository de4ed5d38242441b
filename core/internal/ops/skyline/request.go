package skyline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/sheet"
	"github.com/planfront/planfront/core/internal/base/suggest"
)

// leastThreshold stays far above the slack that rounding needs.
const leastThreshold = 1e-9

func check(request api.SkylineRequest, limits api.Limits) *api.Error {
	if err := checkSites(request.Sites, limits); err != nil {
		return err
	}
	if q := request.Threshold; q != nil && !(*q >= leastThreshold && *q <= 1) {
		return fault(api.InvalidValue, "threshold", "the threshold is a probability from 1e-9 to 1, not %v", *q)
	}
	if method := request.Method; method != "" && !slices.Contains(api.SkylineMethods(), method) {
		var known []string
		for _, m := range api.SkylineMethods() {
			known = append(known, string(m))
		}
		err := suggest.Unknown(api.InvalidValue, "method", string(method), known)
		err.Path = "method"
		if err.Suggestion == "" {
			err.Message += "; the methods are " + strings.Join(known, ", ")
		}
		return err
	}
	if err := checkColumns(request); err != nil {
		return err
	}
	return checkMemory(request, limits.SearchBytes)
}

// checkMemory refuses CSV whose cells and index would not fit: short cells take twenty times their text.
func checkMemory(request api.SkylineRequest, limit int64) *api.Error {
	// A row of the tree has its point, probability and tag, and a quarter of a node with two corners.
	indexBytes := 12*int64(len(request.Minimize)+len(request.Maximize)) + 20
	var lines, bytes int64
	for _, site := range request.Sites {
		if site.Source == nil {
			rows, cells := sheet.Size(site.CSV)
			lines, bytes = lines+int64(rows), bytes+cells+int64(rows)*indexBytes
		}
	}
	if bytes > limit {
		return fault(api.LimitExceeded, "sites", "the sites' %d lines of CSV need %d bytes of memory, and the limit search_bytes is %d; "+
			"leave out the columns that are not compared, or some rows", lines, bytes, limit)
	}
	return nil
}

func checkSites(sites []api.SkylineSite, limits api.Limits) *api.Error {
	if len(sites) == 0 {
		return fault(api.InvalidValue, "sites", "a skyline needs at least one site")
	}
	if len(sites) > limits.Sites {
		return fault(api.LimitExceeded, "sites", "there are %d sites, and the limit is %d", len(sites), limits.Sites)
	}
	seen, bytes := map[string]bool{}, 0
	for k, site := range sites {
		path := fmt.Sprintf("sites[%d]", k)
		bytes += len(site.CSV)
		switch {
		case strings.TrimSpace(site.Name) == "":
			return fault(api.InvalidValue, path+".name", "a site needs a name")
		case seen[site.Name]:
			return fault(api.InvalidValue, path+".name", "two sites are named %q", site.Name)
		case site.Source != nil && site.CSV != "":
			return fault(api.InvalidValue, path, "site %q has both CSV and a source", site.Name)
		case bytes > limits.DataBytes:
			return fault(api.LimitExceeded, "sites", "the sites hold more than the limit of %d bytes of CSV", limits.DataBytes)
		}
		seen[site.Name] = true
	}
	return nil
}

func checkColumns(request api.SkylineRequest) *api.Error {
	columns := slices.Concat(request.Minimize, request.Maximize)
	if len(columns) < api.FewestSkylineColumns || len(columns) > api.MostSkylineColumns {
		return fault(api.InvalidValue, "minimize", "name %d to %d columns to minimize or maximize, not %d",
			api.FewestSkylineColumns, api.MostSkylineColumns, len(columns))
	}
	for i, name := range columns {
		path := fmt.Sprintf("minimize[%d]", i)
		if i >= len(request.Minimize) {
			path = fmt.Sprintf("maximize[%d]", i-len(request.Minimize))
		}
		same := func(other string) bool { return strings.EqualFold(strings.TrimSpace(other), strings.TrimSpace(name)) }
		if same("") {
			return fault(api.InvalidValue, path, "a column needs a name")
		}
		if slices.ContainsFunc(columns[:i], same) {
			return fault(api.InvalidValue, path, "column %q is named twice", name)
		}
	}
	return nil
}

func fault(code api.Code, path, format string, args ...any) *api.Error {
	return &api.Error{Code: code, Path: path, Message: fmt.Sprintf(format, args...)}
}
