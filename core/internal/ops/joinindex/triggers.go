package joinindex

import (
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/quote"
	"github.com/planfront/planfront/core/internal/catalog"
)

// writerSuffix names the one-row table that writers take turns to update.
const writerSuffix = "_writer"

// sideSuffixes name the trigger function of each table.
var sideSuffixes = [2]string{"_left", "_right"}

// keepByTriggers writes the DDL of an index at a site that holds both its tables.
func (c *candidate) keepByTriggers(advice *api.JoinIndexAdvice) {
	pairs, writer := quote.Name(c.name), quote.Name(c.name+writerSuffix)
	query := c.pairsOf(pathOf(c.tables[0]), pathOf(c.tables[1]), "\n  ")
	opening := statements(
		"begin isolation level read committed",
		"set local row_security = off",
		"lock table "+pathOf(c.tables[0])+", "+pathOf(c.tables[1])+" in share row exclusive mode",
	)
	advice.Refresh = api.RefreshByTriggers
	advice.Promise = "Triggers change the index in the same transaction as either table, so it is never stale. " +
		"Transactions that insert, delete or change joined columns take turns, and must be retried after a deadlock or a serialization failure."
	advice.DDL = opening + statements(
		"create table "+pairs+" as\n  "+query,
		"alter table "+pairs+" add primary key ("+c.ordered(0)+")",
		"create index on "+pairs+" ("+c.ordered(1)+")",
		"-- Two writers that could not see each other's rows would miss their pairs, so they take turns at this row.\n"+
			"create table "+writer+" (one boolean primary key, latest xid8 not null)",
		c.takeTurn(""),
		"-- The functions keep this search path, in which no temporary table can hide a real one.\n"+
			"select set_config('search_path', current_setting('search_path') || ', pg_temp', true)",
	) + c.triggers(0) + c.triggers(1) + statements("analyze "+pairs, "commit")
	advice.RefreshSQL = opening + statements(c.takeTurn(""), "delete from "+pairs, "insert into "+pairs+"\n  "+query, "commit")
	advice.DropSQL = statements("drop function "+c.function(0)+", "+c.function(1)+" cascade", "drop table "+pairs+", "+writer)
}

// takeTurn waits for any other writer. Unlike a lock, it also fails a transaction whose snapshot
// lacks that writer's rows. It changes the row once in a transaction, however often it runs.
func (c *candidate) takeTurn(indent string) string {
	return "insert into " + quote.Name(c.name+writerSuffix) + " as w values (true, pg_current_xact_id())\n" +
		indent + "  on conflict (one) do update set latest = excluded.latest where w.latest <> excluded.latest"
}

func (c *candidate) function(side int) string { return quote.Name(c.name+sideSuffixes[side]) + "()" }

// triggers follow one table. They find a row's pairs anew from the tables, under its old key and
// its new one, so the order in which a statement's triggers fire does not matter.
func (c *candidate) triggers(side int) string {
	pairs, table, key := quote.Name(c.name), pathOf(c.tables[side]), catalog.ColumnNames(c.keys[side])
	watched := slices.Clone(key)
	for _, column := range c.read[side] {
		if !slices.Contains(watched, column.Name) {
			watched = append(watched, column.Name)
		}
	}
	changed := " in (" + tuple("old", key) + ", " + tuple("new", key) + ");"
	body := strings.Join([]string{
		"begin",
		"  if tg_op = 'UPDATE' and record_image_eq(row(" + list("old", watched) + "), row(" + list("new", watched) + ")) then",
		"    return null;",
		"  end if;",
		"  " + c.takeTurn("  ") + ";",
		"  if tg_op = 'TRUNCATE' then",
		"    delete from " + pairs + ";",
		"    return null;",
		"  end if;",
		"  delete from " + pairs + " p where " + tuple("p", c.copies[side]) + changed,
		"  insert into " + pairs,
		"    " + c.pairsOf(pathOf(c.tables[0]), pathOf(c.tables[1]), "\n    "),
		"    where " + tuple(c.aliases[side], key) + changed,
		"  return null;",
		"end",
	}, "\n")
	onRows, onTruncate := quote.Name(c.name+sideSuffixes[side]), quote.Name(c.name+sideSuffixes[side]+"_all")
	return statements(
		"create function "+c.function(side)+" returns trigger language plpgsql\n"+
			"  security definer set search_path from current set row_security = off as "+dollarQuoted(body),
		"create trigger "+onRows+" after insert or update or delete on "+table+"\n  for each row execute function "+c.function(side),
		"create trigger "+onTruncate+" after truncate on "+table+" execute function "+c.function(side),
		"alter table "+table+" enable always trigger "+onRows+", enable always trigger "+onTruncate,
	)
}

// ordered lists the index's columns, those of one table first.
func (c *candidate) ordered(first int) string {
	return quote.List(slices.Concat(c.copies[first], c.copies[1-first]))
}

func list(alias string, names []string) string { return strings.Join(qualified(alias, names), ", ") }

func tuple(alias string, names []string) string {
	if len(names) == 1 {
		return list(alias, names)
	}
	return "(" + list(alias, names) + ")"
}

func dollarQuoted(body string) string {
	tag := "$" + unused("body", func(name string) bool { return strings.Contains(body, "$"+name+"$") }) + "$"
	return tag + "\n" + body + "\n" + tag
}

func statements(each ...string) string { return strings.Join(each, ";\n") + ";\n" }
