package relay

import (
	"context"
	"encoding/json"
	"math"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/sitesql"
	"github.com/planfront/planfront/internal/postgres"
)

// An array has a length but no statistics. PostgreSQL may then take a join's rows for one, and nest a loop over
// thousands. Turning nested loops off rules that out, but also the index look-ups that a short list of keys deserves.

// short is the most rows that PostgreSQL takes for all different. Beyond that, it guesses so many distinct values.
const short = 200

// steer chooses the stage's settings.
func (s *stage) steer(ctx context.Context, inputs []input) error {
	s.settings = slices.Clone(s.task.Settings)
	if len(inputs) > 0 {
		// JIT starts at a cost, which a guess or a forbidden loop inflates.
		s.settings = append(s.settings, sitesql.Setting{Name: "jit", Value: "off"})
	}
	if !slices.ContainsFunc(inputs, func(in input) bool { return in.chunks.rows() > short }) {
		return nil
	}
	forbid, err := s.forbidsLoops(ctx, inputs)
	if forbid {
		// The planner's order of joins rests on statistics, and the site's would rest on apparentRows.
		s.hashes = true
		s.settings = append(s.settings, sitesql.Setting{Name: "enable_nestloop", Value: "off"}, sitesql.Setting{Name: "join_collapse_limit", Value: "1"})
	}
	return err
}

// apparentRows returns the rows that the site's planner is to take an input for. It fears that a long array's keys
// are few, and would rather hash a table of any size. So among hash joins each appears short, a longer one a little less so.
func (s *stage) apparentRows(in input) int64 {
	rows := in.chunks.rows()
	if !s.hashes || rows < short/2 {
		return rows
	}
	return min(short-1, short/2+int64(5*math.Log2(float64(rows)/(short/2))))
}

func (s *stage) forbidsLoops(ctx context.Context, inputs []input) (bool, error) {
	// The plan would have had look-ups, had it known how few the keys are.
	overestimated := func(in input) bool {
		i := slices.IndexFunc(s.Stages, func(other api.Stage) bool { return other.Name == in.name })
		return s.Stages[i].Rows > 10*float64(in.chunks.rows())
	}
	switch {
	case !slices.Contains(s.task.Joins, api.IndexLookup) && !slices.ContainsFunc(inputs, overestimated):
		return true, nil
	// No guess has gone into the sizes of a first join's inputs.
	case len(s.task.Joins) == 1:
		return false, nil
	}
	// Only the site's plan can tell, which is worth a round trip.
	var plans []struct{ Plan planNode }
	explain := s.standIn(inputs)
	explain.SQL = "explain (format json) " + explain.SQL
	explain.Row = func(values [][]byte) error { return json.Unmarshal(values[0], &plans) }
	err := s.session.Pipeline(ctx, postgres.Statement{SQL: sitesql.Set(s.settings, true)}, explain)
	return err == nil && plans[0].Plan.contains(planNode.isQuadratic), err
}

// planNode is a node of PostgreSQL's plan.
type planNode struct {
	Type   string  `json:"Node Type"`
	Role   string  `json:"Parent Relationship"`
	Filter string  `json:"Join Filter"`
	Rows   float64 `json:"Plan Rows"`
	Cost   float64 `json:"Total Cost"`
	Plans  []planNode
}

func (n planNode) contains(is func(planNode) bool) bool {
	return is(n) || slices.ContainsFunc(n.Plans, func(input planNode) bool { return input.contains(is) })
}

// isQuadratic reports whether the node tests each outer row against many.
func (n planNode) isQuadratic() bool {
	return n.Type == "Nested Loop" && n.Filter != "" &&
		slices.ContainsFunc(n.Plans, func(input planNode) bool { return input.Role == "Inner" && input.contains(planNode.readsMany) })
}

func (n planNode) readsMany() bool {
	// That is the cost of about as many rows as are short.
	const smallTable = 5
	return n.Type == "ProjectSet" && n.Rows > short || n.Type == "CTE Scan" || n.Type == "Seq Scan" && n.Cost > smallTable
}
