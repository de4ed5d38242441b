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
			covered := coveredBy(whole, left)
			left = keep(left, func(r *relation) bool { return !slices.Contains(covered, r) })
		}
	}
	return left
}

// coveredBy returns the other relations whose rows the whole has. It returns none if more
// of them fit than it has foreign tables for, as their databases have one name.
func coveredBy(whole *relation, all []*relation) []*relation {
	members := whole.reach((*relation).parts)
	covered := keep(all, func(r *relation) bool { return r != whole && covers(members, r) })
	leads := keep(members, func(member *relation) bool {
		return slices.ContainsFunc(covered, func(r *relation) bool { return slices.ContainsFunc(r.reach((*relation).parts), member.leadsTo) })
	})
	if len(keep(covered, func(r *relation) bool { return !r.db.Standby })) > len(leads) {
		return nil
	}
	return covered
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
