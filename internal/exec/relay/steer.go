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

// hashJoins keep the planner's order of joins, which rests on statistics. The site's would rest on apparentRows.
var hashJoins = []sitesql.Setting{{Name: "enable_nestloop", Value: "off"}, {Name: "join_collapse_limit", Value: "1"}}

// steer chooses the stage's settings, and whether its inputs appear short.
func (s *stage) steer(ctx context.Context, inputs []input) error {
	s.settings = slices.Clone(s.task.Settings)
	if len(inputs) == 0 {
		return nil
	}
	// JIT starts at a cost, which a guess or a forbidden loop inflates.
	s.settings = append(s.settings, sitesql.Setting{Name: "jit", Value: "off"})
	if longest(inputs) <= short {
		return nil
	}
	// The plan would have had look-ups, had it known how few the keys are.
	overestimated := func(in input) bool { return s.predictedRows(in) > 10*float64(in.chunks.rows()) }
	underestimated := func(in input) bool { return 2*s.predictedRows(in) < float64(in.chunks.rows()) }
	looksUp := slices.Contains(s.task.Joins, api.IndexLookup)
	var hash bool
	var err error
	switch {
	case !looksUp && !slices.ContainsFunc(inputs, overestimated):
		hash = true
	case len(s.task.Joins) == 1:
		// No guess has gone into the sizes of a first join's inputs. But the site prices each look-up as a read from disk.
		s.appearsShort = looksUp && !slices.ContainsFunc(inputs, underestimated)
	default:
		hash, err = s.siteHadBetterHash(ctx, inputs)
	}
	if hash {
		s.appearsShort, s.settings = true, append(s.settings, hashJoins...)
	}
	return err
}

func longest(inputs []input) (rows int64) {
	for _, in := range inputs {
		rows = max(rows, in.chunks.rows())
	}
	return rows
}

func (s *stage) predictedRows(in input) float64 {
	return s.Stages[slices.IndexFunc(s.Stages, func(other api.Stage) bool { return other.Name == in.name })].Rows
}

// apparentRows returns the rows that the site's planner is to take an input for. It fears that a long array's keys
// are few, and would rather hash a table of any size. So each may appear short, a longer one a little less so.
func (s *stage) apparentRows(in input) int64 {
	rows := in.chunks.rows()
	if !s.appearsShort || rows < short/2 {
		return rows
	}
	return min(short-1, short/2+int64(5*math.Log2(float64(rows)/(short/2))))
}

// siteHadBetterHash asks for the site's plans with loops and without, which is worth a round trip.
func (s *stage) siteHadBetterHash(ctx context.Context, inputs []input) (bool, error) {
	var free, hashed planNode
	err := s.session.Pipeline(ctx,
		postgres.Statement{SQL: sitesql.Set(s.settings, true)}, s.explain(inputs, &free),
		postgres.Statement{SQL: sitesql.Set(hashJoins, true)}, s.explain(inputs, &hashed))
	// In PostgreSQL's units, a look-up in memory takes about this long.
	const lookUp = 1
	return !free.contains(planNode.isLoop) || free.contains(planNode.isQuadratic) || hashed.Cost < lookUp*float64(longest(inputs)), err
}

func (s *stage) explain(inputs []input, plan *planNode) postgres.Statement {
	statement := s.standIn(inputs)
	statement.SQL = "explain (format json) " + statement.SQL
	statement.Row = func(values [][]byte) error { return json.Unmarshal(values[0], &[1]struct{ Plan *planNode }{{plan}}) }
	return statement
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

func (n planNode) isLoop() bool { return n.Type == "Nested Loop" }

// isQuadratic reports whether the node tests each outer row against many.
func (n planNode) isQuadratic() bool {
	return n.isLoop() && n.Filter != "" &&
		slices.ContainsFunc(n.Plans, func(input planNode) bool { return input.Role == "Inner" && input.contains(planNode.readsMany) })
}

func (n planNode) readsMany() bool {
	// That is the cost of about as many rows as are short.
	const smallTable = 5
	return n.Type == "ProjectSet" && n.Rows > short || n.Type == "CTE Scan" || n.Type == "Seq Scan" && n.Cost > smallTable
}
