package main

import (
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/planfront/planfront/core/api"
)

// parameterFlags has the values of --param and --param-null, in the order given.
type parameterFlags []*api.Value

func (f *parameterFlags) register(set *pflag.FlagSet) {
	set.Func("param", "the `value` of $1, then of $2 and so on", func(text string) error {
		*f = append(*f, new(api.Value(text)))
		return nil
	})
	set.BoolFunc("param-null", "NULL as the next parameter's value", func(text string) error {
		if text != "true" {
			return usageError("it takes no value")
		}
		*f = append(*f, nil)
		return nil
	})
}

// apply replaces the scenario's values, and drops the rows that were counted with them.
func (f parameterFlags) apply(r *request) {
	if f == nil {
		return
	}
	if own := r.scenario.Parameters; len(own) > 0 && len(r.scenario.KnownRows) > 0 && !sameValues(own, f) {
		r.scenario.KnownRows = nil
		r.warnings = append(r.warnings, `"known_rows" is ignored, because it belongs to the scenario's own parameters`)
	}
	r.scenario.Parameters = f
	for i := range f {
		r.origins[fmt.Sprintf("parameters[%d]", i)] = &file{name: "--param"}
	}
}

func sameValues(a, b []*api.Value) bool {
	return slices.EqualFunc(a, b, func(v, w *api.Value) bool { return v == w || v != nil && w != nil && *v == *w })
}
