package pgimport

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// table is what the sites' relations of one name amount to.
type table struct {
	// relation has the first copy's columns, and the constraints and indexes that all copies share.
	relation
	copies    []*relation
	fragments []*fragment
}

// merge returns nil, with a warning, if the copies do not make one table.
func (m *merger) merge(n name) *table {
	copies := m.usableCopies(m.copies[n])
	if len(copies) == 0 {
		return nil
	}
	t := &table{relation: *copies[0], copies: copies}
	t.Columns = slices.Clone(t.Columns)
	for _, other := range copies[1:] {
		if other.View != t.View || !t.sameColumns(other) {
			m.warnings.add("left out, because the sites define them differently:", n.String(), "")
			return nil
		}
		t.keepShared(other)
	}
	if t.View != "" || len(copies) == 1 {
		return t
	}
	var ok bool
	if t.fragments, ok = fragmentsOf(copies); !ok {
		m.warnings.add("left out, because the sites' partitions differ and may overlap:", n.String(), `describe them with "fragments"`)
		return nil
	}
	m.noteSpread(t)
	return t
}

// usableCopies prefers a stored table to a view or a foreign table, which only
// lead to one, and a copy that the user may read to one that they may not.
func (m *merger) usableCopies(copies []*relation) []*relation {
	subject := copies[0].String()
	local := keep(copies, func(r *relation) bool { return !r.Foreign })
	if len(local) == 0 {
		m.warnings.add("left out, because they are foreign tables that no site stores under that name:", subject, "")
		return nil
	}
	if whole := keep(local, func(r *relation) bool { return r.Remote }); len(whole) > 0 {
		m.warnings.add("taken as stored at "+whole[0].db.site+", though some partitions are foreign tables:", subject, "the traffic behind them is not counted")
		return whole[:1]
	}
	if stored := keep(local, func(r *relation) bool { return r.View == "" }); len(stored) > 0 && len(stored) < len(local) {
		m.warnings.add("taken as tables, though some sites have a view of the same name:", subject, "")
		local = stored
	}
	readable := keep(local, func(r *relation) bool { return r.Readable })
	for _, r := range keep(local, func(r *relation) bool { return !r.Readable }) {
		m.warnings.add("at "+r.db.site+", the user may not read", subject, "grant SELECT to get statistics and to run plans")
	}
	// Without one of its sites, a partitioned table could lose rows.
	if len(readable) == 0 || slices.ContainsFunc(local, func(r *relation) bool { return r.PartitionKey.Definition != "" }) {
		return local
	}
	return readable
}

func keep[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !wanted(item) })
}

func (r *relation) column(name string) *column {
	if i := slices.IndexFunc(r.Columns, func(c column) bool { return c.Name == name }); i >= 0 {
		return &r.Columns[i]
	}
	return nil
}

func (t *table) sameColumns(other *relation) bool {
	return len(t.Columns) == len(other.Columns) && !slices.ContainsFunc(t.Columns, func(c column) bool {
		theirs := other.column(c.Name)
		return theirs == nil || theirs.Type != c.Type || theirs.Collation != c.Collation
	})
}

// keepShared drops the constraints and indexes that another copy lacks.
func (t *table) keepShared(other *relation) {
	for i, c := range t.Columns {
		t.Columns[i].NotNull = c.NotNull && other.column(c.Name).NotNull
	}
	var shared []index
	for _, own := range t.Indexes {
		alike := keep(other.Indexes, func(i index) bool { return i.Method == own.Method && slices.Equal(i.Columns, own.Columns) })
		if len(alike) > 0 {
			own.Key = own.Key && slices.ContainsFunc(alike, func(i index) bool { return i.Key })
			own.Primary = own.Primary && slices.ContainsFunc(alike, func(i index) bool { return i.Primary })
			shared = append(shared, own)
		}
	}
	t.Indexes = shared
	t.ForeignKeys = keep(t.ForeignKeys, func(own foreignKey) bool {
		return slices.ContainsFunc(other.ForeignKeys, func(k foreignKey) bool {
			return k.Parent == own.Parent && slices.Equal(k.Columns, own.Columns) && slices.Equal(k.ParentColumns, own.ParentColumns)
		})
	})
}

func (m *merger) noteSpread(t *table) {
	// Row counts are estimates, and replicas are analyzed at different times.
	const mostDrift = 1.2
	sites := strings.Join(siteNames(t.copies), ", ")
	if t.fragments != nil {
		m.warnings.add("taken as fragmented by partition over "+sites+":", t.String(), "")
		return
	}
	m.warnings.add("taken as replicated at "+sites+":", t.String(), "")
	var rows []float64
	for _, r := range keep(t.copies, func(r *relation) bool { return r.Rows != nil }) {
		rows = append(rows, *r.Rows)
	}
	if len(rows) > 0 && slices.Max(rows) > mostDrift*slices.Min(rows) {
		m.warnings.add("the sites' row counts differ for", t.String(), `unless the copies hold the same rows, describe them with "fragments"`)
	}
}

func siteNames(copies []*relation) []string {
	names := make([]string, len(copies))
	for i, r := range copies {
		names[i] = r.db.site
	}
	return names
}

// describe returns the table's entry in the scenario.
func (m *merger) describe(t *table) api.Table {
	entry := api.Table{Name: t.entryName()}
	parts := []*relation{bestKnown(t.copies)}
	if t.fragments == nil {
		entry.Sites, entry.Rows = siteNames(t.copies), parts[0].Rows
	} else {
		parts = nil
	}
	for _, f := range t.fragments {
		part := bestKnown(f.copies)
		parts = append(parts, part)
		entry.Fragments = append(entry.Fragments, api.Fragment{Name: f.name, Where: f.where, Sites: siteNames(f.copies), Rows: part.Rows})
	}
	for _, c := range t.Columns {
		entry.Columns = append(entry.Columns, m.describeColumn(c, combine(parts, t.PartitionKey, c, 0)))
		if part := lacking(parts, c); part != nil {
			m.warnings.add("at "+part.db.site+", there are no statistics for", t.String(), "run ANALYZE there and import again")
		}
	}
	return entry
}

// lacking returns a part that should have statistics of the column but has none.
func lacking(parts []*relation, c column) *relation {
	for _, part := range parts {
		if empty := part.Rows != nil && *part.Rows == 0; part.Readable && !empty && part.summary(c, 0) == nil {
			return part
		}
	}
	return nil
}

// bestKnown returns the first of the copies with the most statistics.
func bestKnown(copies []*relation) *relation {
	analyzed := func(r *relation) int { return len(keep(r.Columns, func(c column) bool { return c.Statistics != nil })) }
	return slices.MaxFunc(copies, func(a, b *relation) int { return analyzed(a) - analyzed(b) })
}
