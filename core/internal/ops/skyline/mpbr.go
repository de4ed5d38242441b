package skyline

import (
	"context"
	"slices"
)

// These bound the work of choosing MPBRs. More of either saved no traffic.
const mostSampled, offersPerSample = 1000, 4

// offer is an MPBR's upper corner, with the wasted tuples that it would have saved.
type offer struct {
	corner []float64
	saves  []int32
}

// chooseMPBRs covers wasted tuples greedily with corners that each save at least so many of them.
func (g *gusq) chooseMPBRs(ctx context.Context, waste [][]float64, least int) ([][]float64, error) {
	if len(waste) < least {
		return nil, nil
	}
	offers, err := g.offers(ctx, waste, least)
	if err != nil {
		return nil, err
	}
	var corners [][]float64
	saved := make([]bool, len(waste))
	// An offer only ever loses value, so each pass takes those that are still near the best.
	bar := 0
	for _, o := range offers {
		bar = max(bar, len(o.saves))
	}
	for ; len(offers) > 0; bar = max(least, bar*3/4) {
		offers = slices.DeleteFunc(offers, func(o *offer) bool {
			g.c.work.steps += len(o.saves)
			if o.saves = slices.DeleteFunc(o.saves, func(w int32) bool { return saved[w] }); len(o.saves) < bar {
				return len(o.saves) < least
			}
			for _, w := range o.saves {
				saved[w] = true
			}
			corners = append(corners, o.corner)
			return true
		})
	}
	return corners, nil
}

// offers finds MPBRs around a sample of the waste: one that saves enough is likely to save a sampled tuple.
func (g *gusq) offers(ctx context.Context, waste [][]float64, least int) ([]*offer, error) {
	index := newMirror(waste, g.c.dims)
	var offers []*offer
	for w := 0; w < len(waste); w += max(1, least/2, len(waste)/mostSampled) {
		for _, corner := range g.mpbrsOver(waste[w]) {
			if saves := index.dominated(nil, corner, &g.c.work); len(saves) >= least {
				offers = append(offers, &offer{corner, saves})
			}
		}
		if err := g.c.work.check(ctx); err != nil {
			return nil, err
		}
	}
	return offers, nil
}

// mpbrsOver returns the upper corners, not yet offered in this round, of MPBRs among a point's known dominators.
func (g *gusq) mpbrsOver(point []float64) (corners [][]float64) {
	tags, ruled := g.dominators(point), 0
	// Earlier tuples are the stronger.
	slices.Sort(tags)
	for _, tag := range tags {
		t := &g.tuples[tag]
		if !t.rules {
			continue
		}
		if t.offered != g.c.traffic.Rounds {
			t.offered, corners = g.c.traffic.Rounds, append(corners, t.Point)
		}
		if ruled++; ruled == offersPerSample {
			break
		}
	}
	if ruled > 0 || len(tags) == 0 {
		return corners
	}
	corner, none := slices.Clone(g.tuples[tags[0]].Point), 1.0
	for _, tag := range tags {
		raise(corner, g.tuples[tag].Point)
		if none *= 1 - g.tuples[tag].Probability; none < g.c.floor {
			return [][]float64{corner}
		}
	}
	return nil
}
