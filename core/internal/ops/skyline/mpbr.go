package skyline

import (
	"context"
	"slices"
)

// These bound the work of choosing MPBRs. More of either saved no traffic.
const mostSampled, mpbrsPerSample = 1000, 4

// mpbr is an MPBR's upper corner, with the wasted tuples that it would have saved.
type mpbr struct {
	corner []float64
	saves  []int32
}

// chooseMPBRs covers wasted tuples greedily with corners that each save at least so many of them.
func (g *gusq) chooseMPBRs(ctx context.Context, waste [][]float64, least int) ([][]float64, error) {
	if len(waste) < least {
		return nil, nil
	}
	mpbrs, err := g.findMPBRs(ctx, waste, least)
	if err != nil {
		return nil, err
	}
	var corners [][]float64
	saved := make([]bool, len(waste))
	// An MPBR only ever loses value, so each pass takes those that are still near the best.
	wanted := 0
	for _, m := range mpbrs {
		wanted = max(wanted, len(m.saves))
	}
	for ; len(mpbrs) > 0; wanted = max(least, wanted*3/4) {
		mpbrs = slices.DeleteFunc(mpbrs, func(m *mpbr) bool {
			g.c.work.steps += len(m.saves)
			m.saves = slices.DeleteFunc(m.saves, func(w int32) bool { return saved[w] })
			if len(m.saves) < wanted {
				return len(m.saves) < least
			}
			for _, w := range m.saves {
				saved[w] = true
			}
			corners = append(corners, m.corner)
			return true
		})
	}
	return corners, nil
}

// findMPBRs looks around a sample of the waste: one that saves enough is likely to save a sampled tuple.
func (g *gusq) findMPBRs(ctx context.Context, waste [][]float64, least int) ([]*mpbr, error) {
	index := newReverseIndex(waste, g.c.dims)
	var mpbrs []*mpbr
	for w := 0; w < len(waste); w += max(1, least/2, len(waste)/mostSampled) {
		for _, corner := range g.mpbrsOver(waste[w]) {
			if saves := index.dominated(nil, corner, &g.c.work); len(saves) >= least {
				mpbrs = append(mpbrs, &mpbr{corner, saves})
			}
		}
		if err := g.c.work.check(ctx); err != nil {
			return nil, err
		}
	}
	return mpbrs, nil
}

// mpbrsOver returns the upper corners, not yet considered in this round, of MPBRs among a point's known dominators.
func (g *gusq) mpbrsOver(point []float64) (corners [][]float64) {
	tags, found := g.dominators(point), 0
	// Earlier tuples are the stronger.
	slices.Sort(tags)
	for _, tag := range tags {
		t := &g.tuples[tag]
		if !t.isMPBR {
			continue
		}
		if t.consideredIn != g.c.traffic.Rounds {
			t.consideredIn, corners = g.c.traffic.Rounds, append(corners, t.Point)
		}
		found++
		if found == mpbrsPerSample {
			break
		}
	}
	if found > 0 || len(tags) == 0 {
		return corners
	}
	corner, none := slices.Clone(g.tuples[tags[0]].Point), 1.0
	for _, tag := range tags {
		raise(corner, g.tuples[tag].Point)
		none *= 1 - g.tuples[tag].Probability
		if none < g.c.floor {
			return [][]float64{corner}
		}
	}
	return nil
}
