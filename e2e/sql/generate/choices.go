package generate

import (
	"math/rand/v2"
	"slices"
)

// choices records the decisions that made one part of a query. Zero is always
// the simplest decision, and a missing one counts as zero, so any edit of the
// tree still replays to a query of the grammar. That is what shrinking relies on.
type choices struct {
	rule  string
	picks []int
	parts []*choices
}

// chooser makes decisions at random, or replays recorded ones.
type chooser struct {
	// random is nil in a replay.
	random *rand.Rand
	// made records the current part, and given is what it replays.
	made, given *choices
}

// pick returns an index with a chance in proportion to its weight. The first weight must not be zero.
func (c *chooser) pick(weights ...int) int {
	choice := 0
	if c.random != nil {
		total := 0
		for _, weight := range weights {
			total += weight
		}
		for point := c.random.IntN(total); point >= weights[choice]; choice++ {
			point -= weights[choice]
		}
	} else if next := len(c.made.picks); c.given != nil && next < len(c.given.picks) {
		if given := c.given.picks[next]; given < len(weights) && weights[given] > 0 {
			choice = given
		}
	}
	c.made.picks = append(c.made.picks, choice)
	return choice
}

func (c *chooser) below(n int) int { return c.pick(slices.Repeat([]int{1}, n)...) }

func (c *chooser) chance(percent int) bool { return c.pick(100-percent, percent) == 1 }

func (c *chooser) word(words ...string) string { return oneOf(c, words) }

func oneOf[T any](c *chooser, list []T) T { return list[c.below(len(list))] }

// part runs f with a record of its own, so that simplifying it leaves the decisions around it in place.
func part[T any](c *chooser, rule string, f func() T) T {
	made, given := c.made, c.given
	c.made, c.given = &choices{rule: rule}, nil
	if recorded, earlier := given.partsOf(rule), len(made.partsOf(rule)); earlier < len(recorded) {
		c.given = recorded[earlier]
	}
	made.parts = append(made.parts, c.made)
	defer func() { c.made, c.given = made, given }()
	return f()
}

// optional returns f's text with some chance, and otherwise nothing.
func (c *chooser) optional(rule string, percent int, f func() string) string {
	return part(c, rule, func() string {
		if c.chance(percent) {
			return f()
		}
		return ""
	})
}

func (c *choices) partsOf(rule string) []*choices {
	if c == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.parts), func(p *choices) bool { return p.rule != rule })
}

// all lists the tree's parts, parents first.
func (c *choices) all() []*choices {
	list := []*choices{c}
	for _, p := range c.parts {
		list = append(list, p.all()...)
	}
	return list
}

// simpler lists replacements for one part, the boldest first.
func (c *choices) simpler() []choices {
	list := []choices{{rule: c.rule}}
	for _, inner := range c.all()[1:] {
		if inner.rule == c.rule {
			list = append(list, *inner)
		}
	}
	for i, pick := range c.picks {
		if pick > 0 {
			lowered := *c
			lowered.picks = slices.Clone(c.picks)
			lowered.picks[i] = 0
			list = append(list, lowered)
		}
	}
	return list
}
