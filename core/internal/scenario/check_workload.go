package scenario

import (
	"fmt"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// CheckWorkload is Check for the workload operation.
func CheckWorkload(r api.WorkloadRequest, limits api.Limits) error {
	limits = limits.OrDefault()
	c := &checker{}
	switch {
	case strings.TrimSpace(r.SQL) != "":
		c.invalid("sql", `a workload takes a list of "queries" in place of "sql"`)
	case len(r.Queries) == 0:
		c.invalid("queries", "there are no queries to plan")
	case len(r.Queries) > limits.Queries:
		c.fail(api.LimitExceeded, "queries", fmt.Sprintf("the workload has %d queries; the limit queries is %d", len(r.Queries), limits.Queries))
	case len(r.Frequencies) > 0 && len(r.Frequencies) != len(r.Queries):
		c.invalid("frequencies", fmt.Sprintf("there must be one frequency for each of the %d queries, but there are %d", len(r.Queries), len(r.Frequencies)))
	case r.Max != api.Max{}:
		c.fail(api.Unsupported, "max", "workload cannot keep to max; optimize can")
	}
	bytes := 0
	for i, text := range r.Queries {
		if bytes += len(text); strings.TrimSpace(text) == "" {
			c.invalid(element("queries", i), fmt.Sprintf("query %d is empty", i+1))
		}
	}
	if bytes > limits.SQLBytes {
		c.fail(api.LimitExceeded, "queries", fmt.Sprintf("the queries have %d bytes together; the limit sql_bytes is %d", bytes, limits.SQLBytes))
	}
	for i, frequency := range r.Frequencies {
		if !(frequency > 0 && frequency <= largestAmount) {
			c.invalid(element("frequencies", i), fmt.Sprintf("a frequency must be above 0 and at most %g, but is %g", float64(largestAmount), frequency))
		}
	}
	if c.err != nil {
		return c.err
	}
	r.SQL = r.Queries[0]
	return check(r.Scenario, limits, api.Objectives(), []api.Method{api.GA, api.Exact, api.Auto})
}
