package main

import (
	"github.com/spf13/pflag"

	"github.com/planfront/planfront/core/api"
)

// searchFlags replace the fields of a scenario's search that have their names.
type searchFlags struct {
	set                 *pflag.FlagSet
	given               api.Search
	crossover, mutation float64
}

func (f *searchFlags) registerForOptimize(set *pflag.FlagSet) {
	set.BoolVar(&f.given.ReadOnly, "read-only", false, "keep to plans that one statement over foreign tables can express")
	set.BoolVar(&f.given.LeftDeep, "left-deep", false, "keep to trees in which each join adds one table")
	set.Float64Var(&f.given.Bound, "bound", 0, "`factor` within which the approximate method matches every plan")
	f.register(set, "auto, exact, approximate, linearized, greedy or nsga2")
}

func (f *searchFlags) registerForDQPG(set *pflag.FlagSet) {
	set.IntVar(&f.given.Top, "top", 0, "`number` of plans to list, by front and then by tcc + tpc, in place of the first front")
	f.register(set, "nsga2 (the default), ga, exact or auto")
}

func (f *searchFlags) register(set *pflag.FlagSet, methods string) {
	f.set = set
	set.StringVar((*string)(&f.given.Method), "method", "", "search `method`: "+methods)
	set.Int64Var(&f.given.Budget, "budget", 0, "most `steps` of work that the search may do")
	set.Int64Var(&f.given.Seed, "seed", 0, "`number` that fixes every random choice")
	set.IntVar(&f.given.Population, "population", api.DefaultPopulation, "`number` of plans that a genetic method keeps")
	set.IntVar(&f.given.Generations, "generations", api.DefaultGenerations, "`number` of times that a genetic method breeds")
	set.Float64Var(&f.crossover, "crossover", api.DefaultCrossover, "`probability` that two parents exchange genes")
	set.Float64Var(&f.mutation, "mutation", 0, "`probability` that a gene changes (default 1 / the number of genes)")
}

// apply copies the flags that were given, and notes each as the origin of its field.
func (f *searchFlags) apply(search *api.Search, s *sources) {
	s.override(f.set, "search.", map[string]func(){
		"read-only":   func() { search.ReadOnly = f.given.ReadOnly },
		"left-deep":   func() { search.LeftDeep = f.given.LeftDeep },
		"bound":       func() { search.Bound = f.given.Bound },
		"top":         func() { search.Top = f.given.Top },
		"method":      func() { search.Method = f.given.Method },
		"budget":      func() { search.Budget = f.given.Budget },
		"seed":        func() { search.Seed = f.given.Seed },
		"population":  func() { search.Population = f.given.Population },
		"generations": func() { search.Generations = f.given.Generations },
		"crossover":   func() { search.Crossover = &f.crossover },
		"mutation":    func() { search.Mutation = &f.mutation },
	})
}
