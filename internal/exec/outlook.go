package exec

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/planfront/planfront/core/api"
)

// progress is how far a stage has come: it has run for so many seconds, and may have finished.
type progress struct {
	finished bool
	seconds  float64
	// rows are those that it has yielded, or else the fewest that it will.
	rows float64
}

// outlook predicts the latency, work and network of what is left of a plan. A stage whose inputs' joins
// have turned out larger or smaller than was predicted is taken to follow the one that is furthest off.
func outlook(stages []api.Stage, begun map[string]progress, client string) (left api.Cost) {
	// Growth is the factor for the joins that the stage goes into.
	type forecast struct{ end, growth, predicted, bytes float64 }
	of := map[string]forecast{}
	for _, stage := range stages {
		p, width := begun[stage.Name], stage.Bytes/max(stage.Rows, 1)
		own := forecast{growth: 1, predicted: stage.Bytes, bytes: p.rows * width}
		if p.finished {
			if stage.Follows != nil {
				own.growth = max(implied(stage, p.rows), 1) / max(stage.Follows.Rows, 1)
			}
			of[stage.Name] = own
			continue
		}
		predicted, moved, most, least := stage.Bytes, 0.0, 1.0, 1.0
		for _, name := range stage.Inputs {
			input := of[name]
			own.end, predicted, moved = max(own.end, input.end), predicted+input.predicted, moved+input.bytes
			most, least = max(most, input.growth), min(least, input.growth)
		}
		if stage.Follows != nil {
			own.growth = most * least
		}
		own.bytes = max(own.bytes, stage.Bytes*own.growth)
		moved += own.bytes
		seconds := max(0, stage.Seconds+stage.Variable*((moved+1)/(predicted+1)-1)-p.seconds)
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
