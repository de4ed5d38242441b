package exec

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/planfront/planfront/core/api"
)

// progress is how far a stage has come: it has run for so many seconds, or finished with so many rows.
type progress struct {
	finished      bool
	seconds, rows float64
}

// outlook predicts the latency, work and network of what is left of a plan. A stage whose
// inputs have turned out larger or smaller than was predicted is taken to follow them.
func outlook(stages []api.Stage, begun map[string]progress, client string) (left api.Cost) {
	type forecast struct{ end, growth, bytes float64 }
	of := map[string]forecast{}
	for _, stage := range stages {
		own := forecast{growth: 1, bytes: stage.Bytes}
		if p := begun[stage.Name]; p.finished {
			own.growth = max(p.rows, 1) / max(stage.Rows, 1)
			of[stage.Name] = own
			continue
		}
		predicted, moved := stage.Bytes, 0.0
		for _, name := range stage.Inputs {
			input := of[name]
			own.end, predicted, moved = max(own.end, input.end), predicted+input.bytes, moved+input.bytes*input.growth
			if stage.Follows != nil {
				own.growth *= input.growth
			}
		}
		moved += stage.Bytes * own.growth
		seconds := max(0, stage.Seconds+stage.Variable*((moved+1)/(predicted+1)-1)-begun[stage.Name].seconds)
		own.end += seconds
		of[stage.Name], left.Latency, left.Work = own, own.end, left.Work+seconds
		if stage.Site != client {
			left.Network += moved
		}
	}
	return left
}

// word matches a literal, a quoted name or a plain one.
var word = regexp.MustCompile(`'[^']*'|"[^"]*"|[\w$]+`)

// counterparts pairs stages of one plan with those of an earlier one that yield the same rows, by their names.
// Only the earlier ones that pass a test count, and each once, as two runs of one query may differ.
func counterparts(stages, earlier []api.Stage, counts func(name string) bool) map[string]string {
	pairs := map[string]string{}
	for _, stage := range stages {
		if slices.ContainsFunc(stage.Inputs, func(input string) bool { return pairs[input] == "" }) {
			continue
		}
		var inputs []string
		for _, input := range stage.Inputs {
			inputs = append(inputs, pairs[input])
		}
		sql := word.ReplaceAllStringFunc(stage.SQL, func(w string) string {
			if slices.Contains(stage.Inputs, w) {
				return cmp.Or(pairs[w], w)
			}
			return w
		})
		i := slices.IndexFunc(earlier, func(other api.Stage) bool {
			return counts(other.Name) && other.Site == stage.Site && other.SQL == sql && slices.Equal(other.Inputs, inputs) &&
				slices.Equal(other.Session, stage.Session) && !slices.Contains(slices.Collect(maps.Values(pairs)), other.Name)
		})
		if i >= 0 {
			pairs[stage.Name] = earlier[i].Name
		}
	}
	return pairs
}
