package schema

import (
	"slices"

	"github.com/planfront/planfront/core/internal/catalog"
)

// publish writes to the catalog the constraints that hold for a plain scan,
// which also returns the rows of a table's partitions and inheritance children.
func (l *loader) publish() {
	l.detachShadowed()
	tables := make([]*table, len(l.catalog.Tables))
	for i, t := range l.catalog.Tables {
		tables[i] = l.tables[t.Name.Qualified()]
	}
	for _, t := range tables {
		t.weakenNotNull()
	}
	for _, t := range tables {
		t.publishKeysAndIndexes()
	}
	for _, t := range tables {
		l.publishForeignKeys(t)
	}
}

// weakenNotNull keeps NOT NULL where every descendant enforces it. A foreign table enforces nothing.
func (t *table) weakenNotNull() {
	for _, member := range t.family() {
		for _, column := range t.Columns {
			if column.NotNull && (member != t || t.foreign) {
				own := member.Column(column.Name)
				column.NotNull = own != nil && own.NotNull && !member.foreign
			}
		}
	}
}

// coversAllRows reports whether the table's keys and foreign keys bind every
// row of a scan. They reach partitions, but not inheritance children.
func (t *table) coversAllRows() bool {
	return !slices.ContainsFunc(t.family(), func(member *table) bool {
		return member.foreign || !member.partitioned && len(member.children) > 0
	})
}

// applicable returns the table's own constraints, and those that a partition takes from above.
func (t *table) applicable() []*constraint {
	constraints := slices.Clip(t.constraints)
	for len(t.parents) == 1 && t.parents[0].partitioned {
		t = t.parents[0]
		for _, c := range t.constraints {
			if !c.parentOnly {
				constraints = append(constraints, c)
			}
		}
	}
	return constraints
}

func (t *table) publishKeysAndIndexes() {
	covered := t.coversAllRows()
	for _, c := range t.applicable() {
		columns := t.sameColumns(c.columns)
		if len(columns) == 0 || t.foreign {
			continue
		}
		if c.method == "btree" || c.method == "hash" {
			t.AddIndex(catalog.Index{Name: c.name, Columns: columns, Ordered: c.method == "btree"})
		}
		if !c.unique || !c.enforced() || !covered || c.parentOnly && !t.partitionsHaveKey(columns) {
			continue
		}
		if c.owner.partitioned && t.defersKey(columns) {
			continue
		}
		t.AddKey(columns)
		if c.kind == primaryKey {
			t.PrimaryKey = columns
		}
	}
}

// partitionsHaveKey completes a key that pg_dump adds to each partition separately.
func (t *table) partitionsHaveKey(columns []*catalog.Column) bool {
	return len(t.children) > 0 && !slices.ContainsFunc(t.children, func(partition *table) bool {
		own := partition.sameColumns(columns)
		return !slices.ContainsFunc(partition.constraints, func(c *constraint) bool {
			return c.attached && c.unique && c.enforced() && catalog.SameColumns(c.columns, own) &&
				(!c.parentOnly || partition.partitionsHaveKey(own))
		})
	})
}

// defersKey reports whether a partition has a deferrable key on these columns,
// which ATTACH PARTITION may have taken in place of its parent's immediate one.
func (t *table) defersKey(columns []*catalog.Column) bool {
	return slices.ContainsFunc(t.family(), func(member *table) bool {
		return len(member.parents) > 0 && slices.ContainsFunc(member.constraints, func(c *constraint) bool {
			return c.unique && c.deferrable && catalog.SameColumns(c.columns, member.sameColumns(columns))
		})
	})
}

// checksReferences reports whether the triggers that enforce foreign keys are on.
func (t *table) checksReferences() bool {
	return !slices.ContainsFunc(t.family(), func(member *table) bool { return member.triggersOff })
}

func (l *loader) publishForeignKeys(t *table) {
	if !t.coversAllRows() || !t.checksReferences() {
		return
	}
	for _, c := range t.applicable() {
		if c.kind != foreignKey || !c.enforced() || c.parentOnly {
			continue
		}
		parent := c.parent
		if parent == nil {
			parent = l.tables[c.parentName.Qualified()]
		}
		// Row security can hide the matching row.
		if parent == nil || parent.dropped || parent.rowSecurity || !parent.checksReferences() {
			continue
		}
		key := catalog.ForeignKey{Columns: t.sameColumns(c.columns), Parent: parent.Table, ParentColumns: parent.PrimaryKey}
		if len(c.parentColumns) > 0 {
			key.ParentColumns = parent.columnsNamed(c.parentColumns)
		}
		if parent.HasKey(key.ParentColumns) && slices.EqualFunc(key.Columns, key.ParentColumns, compareAlike) {
			t.ForeignKeys = append(t.ForeignKeys, key)
		}
	}
}

// compareAlike reports whether a query's = between two columns is the equality
// that the foreign key enforces. Between char(n) and text, for one, it is not.
func compareAlike(a, b *catalog.Column) bool {
	family := func(t catalog.Type) catalog.Type {
		switch {
		case t.Integer():
			t.Name = "int8"
		case t.Name == "varchar":
			t.Name = "text"
		}
		t.Length, t.Scale = 0, 0
		return t
	}
	return family(a.Type) == family(b.Type)
}
