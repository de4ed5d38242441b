package sites_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// placedTable is a table of a world.
type placedTable struct {
	// schema and name are SQL.
	schema, name string
	// sites are in the fleet's order. They hold copies, unless sharded is set.
	sites   []string
	sharded bool
	// namesake is set if another site has other rows under the same name, so that queries must name the site.
	namesake bool
}

func (t *placedTable) fullName() string { return t.schema + "." + t.name }

func (t *placedTable) holders() []string { return slices.Clone(t.sites) }

func (w *world) table(name string) *placedTable {
	return w.tables[slices.IndexFunc(w.tables, func(t *placedTable) bool { return t.name == name })]
}

// placeTables starts from every table at every site, and takes away what does not belong there.
func (w *world) placeTables() {
	const list = "select format('%s.%I', relnamespace::regnamespace, relname) from pg_class where relkind = 'r' and oid > 16383 order by relname"
	for _, name := range w.admin(whole, list) {
		t := &placedTable{}
		t.schema, t.name, _ = strings.Cut(name, ".")
		w.draw(t)
		w.tables = append(w.tables, t)
	}
	*w.table("vault") = placedTable{schema: "public", name: "vault", sites: w.table("purse").sites}
	scripts := map[string]string{}
	for _, t := range w.tables {
		w.place(t, scripts)
	}
	for _, site := range w.everywhere() {
		w.admin(site, scripts[site])
	}
}

func (w *world) draw(t *placedTable) {
	t.sites = []string{w.oneOf(w.sites...)}
	if t.name == "purse" || w.chance(60) {
		t.namesake = t.schema == "public" && t.name != "purse" && w.chance(20)
		return
	}
	other := w.oneOf(w.sites...)
	t.sites = slices.DeleteFunc(slices.Clone(w.sites), func(site string) bool { return site != other && site != t.sites[0] })
	t.sharded = len(t.sites) > 1 && w.chance(55)
}

// place adds what each database must do to a table.
func (w *world) place(t *placedTable, scripts map[string]string) {
	if t.schema == "public" && w.chance(40) {
		t.schema = w.oneOf("app", oddSchema)
		for _, site := range w.everywhere() {
			scripts[site] += fmt.Sprintf("alter table %s set schema %s;", t.name, t.schema)
		}
	}
	name, key := t.fullName(), w.admin(whole, fmt.Sprintf("select quote_ident(attname) from pg_attribute, pg_class c where attrelid = c.oid and quote_ident(relname) = '%s' and attnum = 1", t.name))[0]
	for _, site := range w.sites {
		i := slices.Index(t.sites, site)
		switch {
		case i < 0 && w.chance(20):
			scripts[site] += fmt.Sprintf("create table decoy.%s (like %s);", t.name, name)
		case i >= 0 && t.sharded:
			scripts[site] += dropConstraints(name, "confrelid", "f") + fmt.Sprintf("delete from %s where coalesce(abs(%s) %% 2, 0) <> %d;", name, key, i)
		}
		if i < 0 {
			scripts[site] += "drop table " + name + " cascade;"
		}
		if i < 0 && t.namesake {
			scripts[site] += fmt.Sprintf("create table %s as select 1 as %s;", name, key)
		}
	}
	scripts[whole] += dropConstraints(name, "conrelid", "f")
	if t.sharded {
		scripts[whole] += dropConstraints(name, "conrelid", "p") + dropConstraints(name, "conrelid", "u")
	}
	if own := w.locales[t.sites[0]].collation; own != w.locales[w.sites[0]].collation {
		scripts[whole] += forEach(fmt.Sprintf(`select format('alter table %%s alter %%I type %%s collate %%I', attrelid::regclass, attname, format_type(atttypid, atttypmod), '%s')
			from pg_attribute where attrelid = '%s'::regclass and attcollation = 100`, own, name))
	}
	w.tell("%+v", *t)
}

// dropConstraints returns a statement that drops those of a type, which have the table in a column of pg_constraint.
func dropConstraints(table, column, contype string) string {
	return forEach(fmt.Sprintf("select format('alter table %%s drop constraint %%I cascade', conrelid::regclass, conname) from pg_constraint where %s = '%s'::regclass and contype = '%s'",
		column, table, contype))
}

// forEach returns a statement that executes each row of a query.
func forEach(query string) string {
	return "do $$ declare s text; begin foreach s in array array(" + query + ") loop execute s; end loop; end $$;"
}

// declarations returns the flags that tell import of the shards and copies.
func (w *world) declarations() (flags []string) {
	for _, t := range w.tables {
		if t.sharded {
			flags = append(flags, "--sharded", t.fullName())
		} else if len(t.sites) > 1 {
			flags = append(flags, "--replicated", t.fullName())
		}
	}
	return flags
}

// placeView makes a view at a site that has all the rows that it reads, or else in the scenario.
func (w *world) placeView(statement string) {
	statement = strings.Replace(statement, "create view ", "create view public.", 1)
	read := slices.DeleteFunc(slices.Clone(w.tables), func(t *placedTable) bool { return !t.mention().MatchString(statement) })
	local := w.rename(statement, func(t *placedTable) string { return t.fullName() })
	w.admin(whole, local)
	for _, site := range w.sites {
		if !slices.ContainsFunc(read, func(t *placedTable) bool { return t.sharded || !slices.Contains(t.sites, site) }) {
			w.tell("at %s: %s", site, local)
			w.admin(site, local)
			return
		}
	}
	w.views += w.rename(statement, (*placedTable).unambiguous) + "\n"
}

// mention matches the table's name before an alias.
func (t *placedTable) mention() *regexp.Regexp {
	return regexp.MustCompile(`((?:from|join|,) \(*)` + regexp.QuoteMeta(t.name) + ` `)
}

func (t *placedTable) unambiguous() string {
	if t.namesake {
		return t.sites[0] + "." + t.fullName()
	}
	return t.fullName()
}

func (w *world) rename(sql string, name func(*placedTable) string) string {
	for _, t := range w.tables {
		sql = t.mention().ReplaceAllString(sql, "${1}"+name(t)+" ")
	}
	return sql
}

// forSites returns a query with the site in the names that need one.
func (w *world) forSites(query string) string {
	return w.rename(query, func(t *placedTable) string {
		if t.namesake {
			return t.unambiguous()
		}
		return t.name
	})
}
