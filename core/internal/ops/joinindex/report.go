package joinindex

import (
	"context"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
)

// report lists the chosen offers, each with what it adds to those before it, and then the others.
func (a *adviser) report(ctx context.Context, chosen set) ([]api.JoinIndexAdvice, error) {
	advice, taken := []api.JoinIndexAdvice{}, a.offersIn(chosen)
	saved, room := 0.0, a.storage
	for i, o := range taken {
		together, _, err := a.saving(ctx, taken[:i+1])
		if err != nil {
			return nil, err
		}
		o.Chosen, o.AddedSaving, o.Verdict = true, together-saved, "Chosen: it saves more than its upkeep."
		if o.Saving <= o.Upkeep {
			o.Verdict = "Chosen: it pays together with the other chosen indexes."
		}
		advice, saved, room = append(advice, o.JoinIndexAdvice), together, room-o.DiskBytes
		a.warnOfPlainIndex(o)
	}
	for _, o := range a.offers {
		if !o.Chosen {
			o.Verdict = a.objection(o, room)
			advice = append(advice, o.JoinIndexAdvice)
		}
	}
	for i, known := range a.Options.Pairs {
		if !slices.ContainsFunc(a.offers, func(o *offer) bool { return o.name == known.Index }) {
			a.warn("advice.pairs[%d] had no effect: no index called %q was weighed", i, known.Index)
		}
	}
	if len(a.Options.Writes) == 0 && slices.ContainsFunc(taken, func(o *offer) bool { return o.Refresh == api.RefreshByTriggers }) {
		a.warn(`no count of writes: assuming that no table changes, so that join indexes need no upkeep; set "writes" in "advice"`)
	}
	return advice, nil
}

func (a *adviser) objection(o *offer, room float64) string {
	switch {
	case o.Saving == 0:
		return "No query is cheaper with it."
	case o.Saving <= o.Upkeep:
		return "Its upkeep outweighs its saving."
	case o.DiskBytes > a.storage:
		return "It is larger than the storage budget."
	case o.DiskBytes > room:
		return "The storage budget is better spent on the chosen indexes."
	}
	return "It adds too little to what the chosen indexes save."
}

// warnOfPlainIndex names the B-tree that a join lacks, which is the simpler cure.
func (a *adviser) warnOfPlainIndex(o *offer) {
	for side, table := range o.tables {
		leads := func(index catalog.Index) bool { return slices.Contains(o.sought[side], index.Columns[0]) }
		if o.Refresh == api.RefreshByTriggers && o.sought[side] != nil && !slices.ContainsFunc(table.Indexes, leads) {
			a.warn("%s has no index on %s: a plain one may save as much as a join index, and would lower its upkeep",
				table.Name, strings.Join(catalog.ColumnNames(o.sought[side]), ", "))
		}
	}
}
