package joinindex

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/pareto"
	"github.com/planfront/planfront/core/internal/scenario"
)

// offer is a candidate at a site, with what it would cost and save there.
type offer struct {
	api.JoinIndexAdvice
	*candidate
	// mostSaving is the whole cost of its queries, which no set of indexes can save more than.
	mostSaving float64
}

// mostSites bounds the sites that are tried for one index.
const mostSites = 3

// sitesFor returns where an index could be: with both its tables if it can, since only there is it always fresh.
func (a *adviser) sitesFor(c *candidate) []catalog.SiteID {
	client, sites := a.catalog.Network.Client, c.tables[0].SitesWith(c.tables[1])
	if len(sites) == 0 && !a.Options.FreshOnly {
		sites = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.tables[0].Sites, c.tables[1].Sites))))
	}
	if i := slices.Index(sites, client); i > 0 {
		sites[0], sites[i] = sites[i], sites[0]
	}
	// A table without a site is taken to be at the client, so no other site can be costed as one.
	guessed := c.tables[0].SitesGuessed || c.tables[1].SitesGuessed
	sites = slices.DeleteFunc(sites, func(site catalog.SiteID) bool { return !c.mayGather(site) || guessed && site != client })
	return sites[:min(len(sites), mostSites)]
}

// weigh adds a candidate to the offers, at its best site, if it can be built anywhere.
func (a *adviser) weigh(ctx context.Context, c *candidate) error {
	a.giveName(c)
	rows, err := a.sizeOf(ctx, c)
	if err != nil {
		return err
	}
	pairs := cost.Table{Rows: min(rows, scenario.MostRows), Width: widthOf(c.keys[0]) + widthOf(c.keys[1])}
	var best *offer
	for _, site := range a.sitesFor(c) {
		o, err := a.offerAt(ctx, c, pairs, site)
		if fault, ok := errors.AsType[*api.Error](err); ok && (fault.Code == api.Impossible || fault.Code == api.Unreachable) {
			continue
		} else if err != nil {
			return err
		}
		if best == nil || pareto.Less(best.Saving+o.Upkeep, o.Saving+best.Upkeep) {
			best = o
		}
	}
	if best != nil {
		a.offers = append(a.offers, best)
	}
	return nil
}

func (a *adviser) sizeOf(ctx context.Context, c *candidate) (float64, error) {
	if i := slices.IndexFunc(a.Options.Pairs, func(known api.KnownPairs) bool { return known.Index == c.name }); i >= 0 {
		return a.Options.Pairs[i].Rows, nil
	}
	if !c.equates {
		a.warn(`the size of the join index %s is a rough guess, as its join has no equality; count the rows of its sql and set "pairs" in "advice"`, c.name)
	}
	q, _, err := a.catalog.Bind(c.sql())
	if err != nil {
		return 0, err
	}
	return opt.Rows(ctx, q)
}

func (a *adviser) offerAt(ctx context.Context, c *candidate, pairs cost.Table, site catalog.SiteID) (o *offer, err error) {
	o = &offer{candidate: c, JoinIndexAdvice: api.JoinIndexAdvice{
		Index:  api.JoinIndex{Name: c.name, SQL: c.sql(), Rows: new(pairs.Rows), Sites: []string{a.catalog.Network.Sites[site].Name}},
		Tables: []string{c.tables[0].Name.String(), c.tables[1].Name.String()}, Condition: c.on, Queries: c.queries,
		Bytes: pairs.Rows * pairs.Width, DiskBytes: cost.PairsOnDisk(pairs), UpkeepPerWrite: []float64{},
	}}
	if o.Build, err = a.costAt(ctx, site, c.sql(), cost.StorePairs(pairs)); err != nil {
		return nil, err
	}
	if slices.Contains(c.tables[0].SitesWith(c.tables[1]), site) {
		c.keepByTriggers(&o.JoinIndexAdvice)
		err = a.priceWrites(ctx, o, pairs, site)
	} else {
		c.keepPeriodically(&o.JoinIndexAdvice, site, &a.catalog.Network)
		o.Upkeep = a.refreshes * o.Build
	}
	if err != nil {
		return nil, err
	}
	for _, i := range c.queries {
		without, err := a.try(ctx, a.Queries[i], nil)
		if err != nil {
			return nil, err
		}
		o.mostSaving += a.Frequencies[i] * without.cost
	}
	o.Saving, _, err = a.saving(ctx, []*offer{o})
	return o, err
}

// priceWrites costs what a trigger does for one row: find its matches, and replace its pairs.
func (a *adviser) priceWrites(ctx context.Context, o *offer, pairs cost.Table, site catalog.SiteID) error {
	for side, table := range o.tables {
		ofOneRow := qualified(o.aliases[side], catalog.ColumnNames(o.keys[side]))
		for i := range ofOneRow {
			ofOneRow[i] += " = $" + strconv.Itoa(i+1)
		}
		matches := o.sql() + " where " + strings.Join(ofOneRow, " and ")
		each, err := a.costAt(ctx, site, matches, cost.ReplacePairs(pairs, pairs.Rows/max(1, table.Rows)))
		if err != nil {
			return err
		}
		o.UpkeepPerWrite, o.Upkeep = append(o.UpkeepPerWrite, each), o.Upkeep+a.writes[table.Name]*each
	}
	return nil
}

// costAt prices a plain statement that runs at a site, followed by more work there.
func (a *adviser) costAt(ctx context.Context, site catalog.SiteID, query string, then cost.Demand) (float64, error) {
	s := a.Scenario
	s.SQL, s.Client, s.JoinIndexes = query, a.catalog.Network.Sites[site].Name, nil
	s.Search.ReadOnly, s.Search.Reducers = true, new(false)
	if len(s.Sites) == 0 {
		// Without a list, the former client may be named nowhere else.
		for _, known := range a.catalog.Network.Sites {
			s.Sites = append(s.Sites, api.Site{Name: known.Name})
		}
	}
	plan, err := a.cheapest(ctx, s)
	if err != nil {
		return 0, err
	}
	var rest cost.Vector
	cost.NewModel(&a.catalog.Network).Run(&rest, &then, 1, site)
	return plan.Cost.Of(a.Objective) + cost.Named(rest).Of(a.Objective), nil
}
