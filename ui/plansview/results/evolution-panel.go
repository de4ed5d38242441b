package results

import (
	"strconv"
	"time"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// EvolutionPanel shows a genetic search's population and hypervolume, live or replayed.
type EvolutionPanel struct{ *Results }

func (c *EvolutionPanel) pictured() draw.Evolution {
	pictured := c.evolution.Evolution
	pictured.Other = c.other().costs
	if c.plot.axesChosen {
		pictured.X, pictured.Y = c.plot.x.Objective, c.plot.y.Objective
	}
	return pictured
}

func (c *EvolutionPanel) other() namedFront { return c.searches.comparedWith(c.evolution.name) }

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
	c.evolution.replay.Pause()
	c.evolution.Shown = max(0, min(index, c.last()))
}

func (c *EvolutionPanel) playLabel() string {
	if c.evolution.replay.Playing() {
		return "Pause"
	}
	return "Replay"
}

func (c *EvolutionPanel) togglePlay() {
	const pause = 40 * time.Millisecond
	e := c.evolution
	if e.replay.Playing() {
		e.replay.Pause()
		return
	}
	if e.Shown == c.last() {
		e.Shown = 0
	}
	e.replay.Play(c.frame.After, pause, func() bool {
		if c.evolution != e {
			return false
		}
		e.Shown = min(e.Shown+1, c.last())
		return e.Shown < c.last()
	})
}
