package ui

import (
	"cmp"
	"strconv"
	"time"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/kit"
)

const (
	generationsKept = 400
	replayPause     = 40 * time.Millisecond
)

// evolution is the latest genetic search, and the user's place in it.
type evolution struct {
	draw.Evolution
	// name is the search's, as searchName gives it.
	name string
	// playing identifies the replay that is running, if any.
	playing *int
}

// engineEvolved adds a generation of the running search.
func (a *App) engineEvolved(progress api.Progress) {
	if a.status.progress.Population == nil {
		a.startEvolution(progress)
	}
	a.status.phase, a.status.progress = kit.Working, progress
	e := a.evolution
	a.status.share = float64(progress.Generation) / float64(e.Planned)
	following := e.Shown >= len(e.Generations)-1
	if len(e.Generations) == generationsKept {
		e.Generations, e.Shown = draw.Sampled(e.Generations, generationsKept/2), e.Shown/2
	}
	if e.Generations = append(e.Generations, progress); following {
		e.Shown = len(e.Generations) - 1
	}
}

// startEvolution keeps to the axes of the front on view, if that is this scenario's.
func (a *App) startEvolution(start api.Progress) {
	x, y := a.view.x, a.view.y
	if len(a.searches.fronts) == 0 {
		random := &api.Result{Objectives: a.scenario.Objectives}
		for _, cost := range start.Population {
			random.Plans = append(random.Plans, api.Plan{Cost: cost})
		}
		x, y = draw.DefaultAxes(random)
	}
	a.evolution = &evolution{
		name:      searchName(a.scenario.Search),
		Evolution: draw.Evolution{X: x.Objective, Y: y.Objective, Planned: cmp.Or(a.scenario.Search.Generations, api.DefaultGenerations)},
	}
}

// EvolutionPanel shows a genetic search's population and hypervolume, live or replayed.
type EvolutionPanel struct{ *App }

func (c *EvolutionPanel) pictured() draw.Evolution {
	pictured := c.evolution.Evolution
	pictured.Other = c.other().costs
	if c.view.axesChosen {
		pictured.X, pictured.Y = c.view.x.Objective, c.view.y.Objective
	}
	return pictured
}

func (c *EvolutionPanel) other() namedFront { return c.searches.rivalOf(c.evolution.name) }

func (c *EvolutionPanel) shown() api.Progress { return c.evolution.Generations[c.evolution.Shown] }

func (c *EvolutionPanel) generation() string {
	return "Generation " + strconv.Itoa(c.shown().Generation)
}

func (c *EvolutionPanel) hypervolume() string {
	return "Hypervolume " + draw.Fraction(c.shown().Hypervolume) + ": the share of a fixed box beaten so far"
}

func (c *EvolutionPanel) last() int { return len(c.evolution.Generations) - 1 }

func (c *EvolutionPanel) seek(text string) {
	index, _ := strconv.Atoi(text) // a slider's value
	c.evolution.Shown, c.evolution.playing = max(0, min(index, c.last())), nil
}

func (c *EvolutionPanel) playLabel() string {
	if c.evolution.playing != nil {
		return "Pause"
	}
	return "Replay"
}

func (c *EvolutionPanel) togglePlay() {
	e := c.evolution
	if e.playing != nil {
		e.playing = nil
		return
	}
	if e.Shown == c.last() {
		e.Shown = 0
	}
	replay := new(int)
	e.playing = replay
	var step func()
	step = func() {
		if e.playing != replay || c.evolution != e {
			return
		}
		if e.Shown = min(e.Shown+1, c.last()); e.Shown == c.last() {
			e.playing = nil
		} else {
			c.host.After(replayPause, step)
		}
	}
	c.host.After(replayPause, step)
}
