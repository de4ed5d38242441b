package sql

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/e2e/sql/generate"
)

// TestStagesDeclareTheirColumns has PostgreSQL describe each stage, over empty tables for its inputs.
func TestStagesDeclareTheirColumns(t *testing.T) {
	t.Parallel()
	const queries = 250
	d, typed := connect(t)[0], 0
	for seed := *firstSeed; seed < *firstSeed+queries; seed++ {
		random, query := rand.New(rand.NewPCG(seed, 7)), generate.New(seed)
		s := generate.Scenario(query.SQL, generate.Placement(random, 0.2), random)
		s.Stages = true
		result, failed := optimize(t.Context(), s)
		if _, rejected := d.conn.Prepare(t.Context(), "", query.SQL, nil); rejected != nil || failed != nil {
			continue
		}
		stages := result.Plans[random.IntN(len(result.Plans))].Stages
		if err := d.describes(t.Context(), stages); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
		for _, stage := range stages {
			for _, column := range stage.Columns {
				typed += min(1, len(column.Type))
			}
		}
	}
	if typed < queries {
		t.Errorf("only %d columns have a type", typed)
	}
}

func (d database) describes(ctx context.Context, stages []api.Stage) error {
	if err := d.exec(ctx, "discard temporary"); err != nil {
		return err
	}
	for i, stage := range stages {
		var declared []string
		for _, column := range stage.Columns {
			declared = append(declared, "null"+strings.TrimSuffix("::"+column.Type, "::"))
		}
		got, err := d.conn.Prepare(ctx, "", "select "+strings.Join(declared, ", "), nil)
		if err != nil {
			return err
		}
		want, err := d.conn.Prepare(ctx, "", stage.SQL, nil)
		if err != nil || len(want.Fields) != len(stage.Columns) && (len(want.Fields) > 1 || stage.Columns != nil) {
			return fmt.Errorf("%v has other columns, or fails: %w\n%s", stage.Columns, err, stage.SQL)
		}
		for j, column := range stage.Columns {
			actual, stated := want.Fields[j], got.Fields[j]
			if actual.Name != column.Name || column.Type != "" && actual.DataTypeOID != stated.DataTypeOID || strings.Contains(column.Type, "(") && actual.TypeModifier != stated.TypeModifier {
				return fmt.Errorf("the column %v is %+v:\n%s", column, actual, stage.SQL)
			}
		}
		if i < len(stages)-1 {
			if err := d.exec(ctx, "create temporary table "+stage.Name+" as "+stage.SQL+" with no data"); err != nil {
				return err
			}
		}
	}
	return nil
}
