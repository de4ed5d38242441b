package search

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/search/joins"
)

// fetch is the semijoin by which an expression reduces its right input. That input is then required at from, not at the join's site.
type fetch struct {
	cost.Fetch
	method       cost.Method
	from         catalog.SiteID
	keysConfined Sites
}

const (
	// fetchSteps prices the estimate of a semijoin.
	fetchSteps = 100
	// leastSaved is the share of a transfer that a fetch must save to be offered.
	leastSaved = 0.2
	// mostFetchSites bounds the replicas that a fetch chooses from.
	mostFetchSites = 4
)

// addFetches adds the expressions that join kept with those rows of reduced that match it. Reduced must lie
// whole at one site: where it spans several, the other join orders reduce its parts one by one.
func (b *blockBuilder) addFetches(kept, reduced int32, join expression, tables joins.Set) {
	left, right := &b.groups[b.groupOf[kept]], &b.groups[b.groupOf[reduced]]
	if len(right.dataSites) == 0 || left.stays || right.stays {
		return
	}
	semijoin := b.semijoin(b.orders.Sets[reduced], b.orders.Sets[kept])
	if semijoin == nil {
		return
	}
	matches := cost.Flow{Rows: semijoin.Matches, Width: right.flow.Width, Runs: 1}
	if semijoin.Keys.TotalBytes()+matches.TotalBytes() > (1-leastSaved)*right.flow.TotalBytes() {
		return
	}
	sources := []int32{b.groupOf[reduced]}
	if int(reduced) < len(b.probed) {
		sources = append(sources, b.probed[reduced]...)
	}
	for _, source := range sources {
		var probe *cost.Probe
		if lookup := b.groups[source].lookup; lookup != nil {
			if !b.supplies(tables, lookup) {
				continue
			}
			probe = &lookup.Probe
		}
		f := fetch{keysConfined: semijoin.KeysConfined}
		f.Fetch, f.method = cost.NewFetch(left.flow, semijoin.Keys, right.flow, matches, probe)
		for _, f.from = range right.dataSites[:min(len(right.dataSites), mostFetchSites)] {
			b.fetches = append(b.fetches, f)
			join.left, join.right, join.fetch = b.groupOf[kept], source, int32(len(b.fetches))
			b.exprs = append(b.exprs, join)
		}
	}
}

// semijoinCache remembers a block's estimates from one memo to the next. A pool hands
// out each set at one address, which stands for it. An impossible semijoin is nil.
type semijoinCache map[[2]*uint64]*Semijoin

func (b *blockBuilder) semijoin(reduced, by joins.Set) *Semijoin {
	key := [2]*uint64{&reduced[0], &by[0]}
	known, met := b.semijoins[key]
	if !met {
		b.pendingSteps += fetchSteps
		if estimate, ok := b.Block.Semijoin(reduced, by); ok {
			known = &estimate
		}
		b.semijoins[key] = known
	}
	b.pendingSteps += 2
	return known
}

// commonSites returns the sites that hold both of two inputs.
func commonSites(a, b []catalog.SiteID) []catalog.SiteID {
	if !slices.ContainsFunc(a, func(site catalog.SiteID) bool { return slices.Contains(b, site) }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a), func(site catalog.SiteID) bool { return !slices.Contains(b, site) })
}
