package skyline

import (
	"cmp"
	"math/bits"
	"slices"
)

// gusq is the global uncertain skyline query: it keeps the received tuples that
// may be contenders, and bounds any tuple's probability with them.
type gusq struct {
	c     *coordinator
	known forest
	// tuples holds the known tuples by their tags.
	tuples  []known
	scratch []int32
}

type known struct {
	*tuple
	// isMPBR says that the tuple and its dominators are an MPBR, whose upper corner is the tuple.
	isMPBR bool
	// consideredIn is the last round whose choice of MPBRs considered that corner.
	consideredIn int
}

// none is F over the known tuples.
func (g *gusq) none(point []float64) float64 { return g.known.none(point, 1, g.c.floor, &g.c.work) }

// admit returns a bound on a tuple's F, and keeps the tuple unless that rules it out.
func (g *gusq) admit(t *tuple) float64 {
	bound := min(t.None, g.none(t.Point))
	if bound >= g.c.floor {
		g.known.add(t.Point, t.Probability, len(g.tuples))
		g.tuples = append(g.tuples, known{tuple: t, isMPBR: bound*(1-t.Probability) < g.c.floor})
	}
	return bound
}

func (g *gusq) dominators(point []float64) []int32 {
	g.scratch = g.known.dominators(g.scratch[:0], point, &g.c.work)
	return g.scratch
}

// upperBound bounds a candidate's G, and is G itself once no site may hold an unknown dominator.
// Its own site's factor is in L, and a probed site's is exact.
func (g *gusq) upperBound(c *candidate) float64 {
	tags := slices.DeleteFunc(g.dominators(c.Point), func(tag int32) bool {
		site := g.tuples[tag].site
		return site == c.site || c.probedAt != nil && c.probedAt[site]
	})
	slices.SortFunc(tags, func(s, t int32) int { return cmp.Or(g.tuples[s].site-g.tuples[t].site, int(s-t)) })
	g.c.work.steps += len(tags) * bits.Len(uint(len(tags)))
	bound := c.local() * c.exact
	for start, end := 0, 0; start < len(tags) && bound >= g.c.floor; start = end {
		for end < len(tags) && g.tuples[tags[end]].site == g.tuples[tags[start]].site {
			end++
		}
		bound *= g.siteBound(tags[start:end])
	}
	return bound
}

// siteBound bounds a site's F_k from its known dominators K. Each s in K brings
// its own None, which covers unsent rows too, and the rest of K adds what that leaves out:
//
//	min over s in K of None(s) * none({u in K: not u << s})
func (g *gusq) siteBound(tags []int32) float64 {
	// Any s gives a sound bound, so trying only the latest few keeps this linear.
	const tried = 4
	least := 1.0
	for _, s := range tags[max(0, len(tags)-tried):] {
		product := g.tuples[s].None
		for _, u := range tags {
			if !dominates(g.tuples[u].Point, g.tuples[s].Point) {
				product *= 1 - g.tuples[u].Probability
			}
		}
		least = min(least, product)
		g.c.work.steps += len(tags)
	}
	return least
}

// balancedOrder weighs each coordinate by the spread of the known tuples.
func (g *gusq) balancedOrder() weights {
	if len(g.tuples) == 0 {
		return nil
	}
	low, high := slices.Clone(g.tuples[0].Point), slices.Clone(g.tuples[0].Point)
	for _, t := range g.tuples {
		lower(low, t.Point)
		raise(high, t.Point)
	}
	return weightsAcross(low, high)
}
