package search

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/cost"
	"github.com/planfront/planfront/core/internal/opt/search/joins"
)

// Semijoin is what reducing some of a block's tables by the keys of others would send.
type Semijoin struct {
	Keys cost.Flow
	// Matches is the rows that are left.
	Matches float64
	// KeysConfined are the only sites that the keys may reach.
	KeysConfined Sites
}

// fetch is the detour of a step that reduces its right input, which it then needs at from and not at its own site.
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
)

// addFetches adds the steps that join kept with those rows of reduced that match it. Reduced must lie
// whole at one site: where it spans several, the other join orders reduce its parts one by one.
func (b *blockBuilder) addFetches(kept, reduced int32, join step, tables joins.Set) {
	left, right := &b.groups[b.groupOf[kept]], &b.groups[b.groupOf[reduced]]
	if len(right.homes) == 0 || left.stays || right.stays {
		return
	}
	semijoin, ok := b.semijoin(b.orders.Sets[reduced], b.orders.Sets[kept])
	matches := cost.Flow{Rows: semijoin.Matches, Width: right.flow.Width, Runs: 1}
	if !ok || semijoin.Keys.TotalBytes()+matches.TotalBytes() > (1-leastSaved)*right.flow.TotalBytes() {
		return
	}
	sources := []int32{b.groupOf[reduced]}
	if int(reduced) < len(b.probed) {
		sources = append(sources, b.probed[reduced]...)
	}
	for _, source := range sources {
		var probe *cost.Probe
		if lookup := b.groups[source].lookup; lookup != nil {
			if probe = &lookup.Probe; !b.supplies(tables, lookup) {
				continue
			}
		}
		f := fetch{keysConfined: semijoin.KeysConfined}
		f.Fetch, f.method = cost.NewFetch(left.flow, semijoin.Keys, right.flow, matches, probe)
		for _, f.from = range right.homes[:min(len(right.homes), mostHomes)] {
			b.fetches = append(b.fetches, f)
			join.left, join.right, join.fetch = b.groupOf[kept], source, int32(len(b.fetches))
			b.steps = append(b.steps, join)
		}
	}
}

// semijoins remembers a block's estimates from one space to the next. A pool hands
// out each set at one address, which stands for it. An impossible semijoin is nil.
type semijoins map[[2]*uint64]*Semijoin

func (b *blockBuilder) semijoin(reduced, by joins.Set) (Semijoin, bool) {
	key := [2]*uint64{&reduced[0], &by[0]}
	known, met := b.semijoins[key]
	if !met {
		b.owed += fetchSteps
		if estimate, ok := b.Block.Semijoin(reduced, by); ok {
			known = &estimate
		}
		b.semijoins[key] = known
	}
	if b.owed += 2; known == nil {
		return Semijoin{}, false
	}
	return *known, true
}

// mostHomes bounds the replicas that a fetch chooses from.
const mostHomes = 4

// commonHomes returns the sites that hold both of two inputs.
func commonHomes(a, b []catalog.SiteID) []catalog.SiteID {
	if !slices.ContainsFunc(a, func(site catalog.SiteID) bool { return slices.Contains(b, site) }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a), func(site catalog.SiteID) bool { return !slices.Contains(b, site) })
}
