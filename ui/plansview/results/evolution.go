package results

import (
	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/kit"
)

const generationsKept = 400

// evolution is the latest genetic search, and the reader's place in it.
type evolution struct {
	draw.Evolution
	// name is the search's.
	name string
	// ended is set once another search has started, or the draft has failed.
	ended  bool
	replay kit.Player
}

func (e *evolution) end() {
	if e != nil {
		e.ended = true
	}
}

// add keeps showing the latest generation, unless the reader has gone back.
func (e *evolution) add(generation api.Progress) {
	following := e.Shown >= len(e.Generations)-1
	if len(e.Generations) == generationsKept {
		e.Generations, e.Shown = draw.Sampled(e.Generations, generationsKept/2), e.Shown/2
	}
	e.Generations = append(e.Generations, generation)
	if following {
		e.Shown = len(e.Generations) - 1
	}
}

// HasEvolution reports whether there is anything for an EvolutionPanel to show.
func (r *Results) HasEvolution() bool { return r.evolution != nil }

// AddGeneration takes one of the generations that are planned for the expected search.
func (r *Results) AddGeneration(generation api.Progress, planned int) {
	if r.evolution == nil || r.evolution.ended {
		x, y := r.plot.x, r.plot.y
		if len(r.searches.fronts) == 0 { // the front on view is not this scenario's
			x, y = axesFor(generation.Population, r.doc.Scenario.Objectives)
		}
		r.evolution = &evolution{name: r.searches.running, Evolution: draw.Evolution{X: x.Objective, Y: y.Objective, Planned: planned}}
	}
	r.evolution.add(generation)
}

func axesFor(population []api.Cost, objectives []api.Objective) (x, y draw.Axis) {
	result := &api.Result{Objectives: objectives}
	for _, cost := range population {
		result.Plans = append(result.Plans, api.Plan{Cost: cost})
	}
	return draw.DefaultAxes(result)
}
