package pgimport

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/quote"
)

const hashCondition = "satisfies_hash_partition("

// fragment is some of a table's rows: a partition, a shard, or what a saved scenario promises.
type fragment struct {
	name, bound, where string
	// holders are the relations, of the table's name, that have these rows.
	holders []*relation
	// parts hold just these rows. Without any, rows is what the saved scenario says.
	parts []*relation
	rows  *float64
}

// byPartition returns a fragment for each bound. It returns nil unless it is certain that
// no row fits two of them, and that the sites that share one have copies.
func (m *merger) byPartition(all []*relation) []*fragment {
	live := keep(all, (*relation).live)
	if len(live) == 0 || !every(live, func(r *relation) bool {
		return r.partitioned() && r.PartitionKey.Definition == live[0].PartitionKey.Definition
	}) {
		return nil
	}
	var fragments []*fragment
	for _, whole := range live {
		for _, p := range whole.Partitions {
			part := whole.db.byName[p.name]
			if part == nil {
				return nil
			}
			fragments = addPartition(fragments, whole, p, part)
		}
	}
	if !every(fragments, m.heldAsCopies) || !heldByAll(fragments, live) && !disjoint(live[0].PartitionKey, fragments) {
		return nil
	}
	return m.withAbsent(fragments, all)
}

func addPartition(fragments []*fragment, whole *relation, p partition, part *relation) []*fragment {
	i := slices.IndexFunc(fragments, func(f *fragment) bool { return f.bound == p.Bound })
	if i < 0 {
		i, fragments = len(fragments), addFragment(fragments, &fragment{name: p.String(), bound: p.Bound, where: condition(whole, p)}, whole)
	}
	fragments[i].holders, fragments[i].parts = append(fragments[i].holders, whole), append(fragments[i].parts, part)
	return fragments
}

// addFragment keeps the fragments' names apart.
func addFragment(fragments []*fragment, f *fragment, holder *relation) []*fragment {
	for slices.ContainsFunc(fragments, func(other *fragment) bool { return other.name == f.name }) {
		f.name += " at " + holder.db.site
	}
	return append(fragments, f)
}

func condition(whole *relation, p partition) string {
	// A hash partition's condition names its table by an OID, which differs between sites.
	if rest, isHash := strings.CutPrefix(p.Condition, hashCondition); isHash {
		_, rest, _ = strings.Cut(rest, "'::oid")
		return hashCondition + quote.String(quote.Path(whole.Schema, whole.Name)) + "::regclass::oid" + rest
	}
	return p.Condition
}

// isDerived reports whether a saved fragment's condition is a partition's, as PostgreSQL prints it.
// The partition may be long gone, so today's catalogs cannot tell.
func isDerived(f api.Fragment) bool {
	return strings.HasPrefix(f.Where, hashCondition) ||
		strings.HasPrefix(f.Where, "(") && (strings.Contains(f.Where, " IS NOT NULL)") || strings.Contains(f.Where, " IS NULL)"))
}

func (m *merger) heldAsCopies(f *fragment) bool {
	first := f.holders[0]
	var declared []*relation
	for _, saved := range m.savedFragments(first.name) {
		if saved.Where == f.where {
			declared = withCopies(m.relations[first.name], saved.Sites)
		}
	}
	for i, other := range f.holders {
		known := other.original == first.original || f.parts[i].original == f.parts[0].original ||
			slices.Contains(declared, first) && slices.Contains(declared, other)
		if !known || i > 0 && copyConflict(first, other) != "" {
			return false
		}
	}
	return true
}

func heldByAll(fragments []*fragment, all []*relation) bool {
	return every(fragments, func(f *fragment) bool { return len(f.holders) == len(all) })
}

func disjoint(key partitionKey, fragments []*fragment) bool {
	bounds := make([][][]string, len(fragments))
	for i, f := range fragments {
		bounds[i] = boundLists(f.bound)
		if !every(bounds[:i], func(other [][]string) bool { return key.disjoint(bounds[i], other) }) {
			return false
		}
	}
	return true
}

// withAbsent adds what the saved scenario says that absent sites hold. It returns nil if partitions do not explain that.
func (m *merger) withAbsent(fragments []*fragment, all []*relation) []*fragment {
	for _, r := range keep(all, func(r *relation) bool { return !r.live() }) {
		held := keep(fragments, func(f *fragment) bool {
			return slices.ContainsFunc(f.holders, func(holder *relation) bool { return holder.original == r.original })
		})
		for _, saved := range m.savedFragments(r.name) {
			if !slices.Contains(saved.Sites, r.db.site) || !isDerived(saved) {
				continue
			}
			i := slices.IndexFunc(fragments, func(f *fragment) bool { return f.where == saved.Where })
			if i < 0 {
				i, fragments = len(fragments), addFragment(fragments, &fragment{name: saved.Name, where: saved.Where, rows: saved.Rows}, r)
			}
			held = append(held, fragments[i])
		}
		if len(held) == 0 {
			return nil
		}
		for _, f := range held {
			if !slices.Contains(f.holders, r) {
				f.holders = append(f.holders, r)
			}
		}
	}
	return fragments
}

// bySaved returns the fragments that the user wrote by hand, if no other site has the table.
// With all sites absent, those that came from partitions count as well.
func (m *merger) bySaved(all []*relation) []*fragment {
	saved := m.savedFragments(all[0].name)
	if every(saved, isShard) || every(saved, isDerived) && all[0].live() {
		return nil
	}
	var fragments []*fragment
	var covered []*relation
	for _, f := range saved {
		if holders := withCopies(all, f.Sites); len(holders) > 0 {
			fragments, covered = append(fragments, &fragment{name: f.Name, where: f.Where, holders: holders, rows: f.Rows}), append(covered, holders...)
		}
	}
	if !every(all, func(r *relation) bool { return slices.Contains(covered, r) }) ||
		!every(fragments, func(f *fragment) bool { return m.mayCopy(f.holders) }) {
		return nil
	}
	if len(fragments) < len(saved) {
		return withoutConditions(fragments)
	}
	return fragments
}

// withoutConditions makes shards of the fragments that are left when one is gone, since
// its rows may have moved to them. It returns nil if two share only some of their sites.
func withoutConditions(fragments []*fragment) []*fragment {
	var groups [][]*relation
	for _, f := range fragments {
		i := slices.IndexFunc(groups, func(group []*relation) bool {
			return slices.ContainsFunc(group, func(r *relation) bool { return slices.Contains(f.holders, r) })
		})
		if i < 0 {
			groups = append(groups, f.holders)
		} else if !slices.Equal(groups[i], f.holders) {
			return nil
		}
	}
	return shards(groups)
}

// byShard returns a fragment for each group of copies, if each is declared a shard.
func (m *merger) byShard(all []*relation) []*fragment {
	groups := copyGroups(all)
	if !every(groups, func(group []*relation) bool { return slices.ContainsFunc(group, m.declaredShard) }) {
		return nil
	}
	return shards(groups)
}

func shards(groups [][]*relation) []*fragment {
	fragments := make([]*fragment, len(groups))
	for i, group := range groups {
		fragments[i] = &fragment{name: group[0].db.site, holders: group, parts: group}
	}
	return fragments
}

func isShard(f api.Fragment) bool { return strings.TrimSpace(f.Where) == "" }
