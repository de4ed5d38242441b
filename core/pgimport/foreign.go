package pgimport

import (
	"cmp"
	"slices"
)

// target has the options that tell what a postgres_fdw table reads.
type target struct {
	Database string `json:"dbname"`
	Schema   string `json:"schema_name"`
	Table    string `json:"table_name"`
}

// withoutAliases leaves out the foreign tables that only lead to another of the relations,
// and the tables whose rows another has through its foreign partitions.
func withoutAliases(all []*relation) []*relation {
	left := keep(all, func(r *relation) bool {
		return !slices.ContainsFunc(all, func(other *relation) bool { return !other.Foreign && r.leadsTo(other) })
	})
	for _, whole := range all {
		if whole.Remote && !whole.Foreign && slices.Contains(left, whole) {
			members := whole.reach((*relation).parts)
			left = keep(left, func(r *relation) bool { return r == whole || !covers(members, r) })
		}
	}
	return left
}

func (r *relation) leadsTo(other *relation) bool {
	return r.Target.Database != "" && r.Target.Database == other.db.Name && !r.db.isSame(other.db) &&
		other.name == name{cmp.Or(r.Target.Schema, r.Schema), cmp.Or(r.Target.Table, r.Name)}
}

// covers reports whether each row of r is a row of one of the members.
func covers(members []*relation, r *relation) bool {
	if slices.ContainsFunc(members, func(member *relation) bool { return member.leadsTo(r) || r.leadsTo(member) }) {
		return true
	}
	parts := r.parts()
	return r.partitioned() && len(parts) > 0 && len(parts) == len(r.Partitions) &&
		every(parts, func(part *relation) bool { return covers(members, part) })
}
