package skyline

import (
	"context"

	"github.com/planfront/planfront/core/api"
)

// choose asks each site how many contenders and candidates it has, which takes
// a round but no tuple, and returns the method that those counts favour.
func (c *coordinator) choose(ctx context.Context) (api.SkylineMethod, error) {
	for k := range c.outbox {
		c.outbox[k].Count = true
	}
	if _, err := c.exchange(ctx); err != nil {
		return "", err
	}
	sites, contenders, candidates := 0, 0, 0
	for _, reply := range c.replies {
		sites += min(1, reply.Contenders)
		contenders += reply.Contenders
		candidates += reply.Candidates
	}
	return cheapest(sites, contenders, candidates), nil
}

// cheapest weighs what one-round will send, which is the contenders, against estimates for the others.
// DSUD is never picked: e-DSUD is the same protocol with fewer broadcasts.
func cheapest(sites, contenders, candidates int) api.SkylineMethod {
	// With few sites a broadcast is cheap, and ADSUD saves little unless they have many contenders.
	const fewSites, manyContenders = 3, 100
	// About half of the candidates are broadcast there.
	edsud := candidates + candidates*(sites-1)/2
	switch {
	case candidates <= 1, sites <= fewSites && edsud < contenders:
		return api.SkylineEDSUD
	case contenders <= 2*sites, sites <= fewSites && contenders < manyContenders:
		// ADSUD pays a corner per site, and then a row or two from most.
		return api.SkylineOneRound
	}
	return api.SkylineADSUD
}
