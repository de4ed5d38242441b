package results

import (
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/kit"
	"github.com/planfront/planfront/ui/reading"
)

// Comparison chooses the front to overlay, and says how the two compare.
type Comparison struct {
	*Results
	made kit.Memo[verdictKey, string]
}

type verdictKey struct {
	own   *api.Result
	other *api.Cost
}

func (c *Comparison) others() []namedFront { return c.searches.besides(c.searches.current) }

func (c *Comparison) name() string {
	if c.whatIf() {
		return "Now"
	}
	return c.searches.current
}

func (c *Comparison) choose(name string) { c.searches.chosen, c.searches.hidden = name, name == "" }

func (c *Comparison) verdict() string {
	return c.made.Get(verdictKey{c.Result(), c.overlay().identity()}, c.judge)
}

func (c *Comparison) judge() string {
	own, other := draw.Costs(c.Result().Plans), c.overlay().costs
	if len(other) == 0 {
		return ""
	}
	theirs, ours := reading.Covered(other, own, c.Result().Objectives), reading.Covered(own, other, c.Result().Objectives)
	if theirs == len(other) && ours == len(own) {
		return "Both are the same front."
	}
	of := func(part, whole int) string { return strconv.Itoa(part) + " of " + strconv.Itoa(whole) }
	return "The dots match or beat " + of(theirs, len(other)) + " squares. The squares match or beat " + of(ours, len(own)) + " dots."
}
