//go:build !js

package pgimport_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/pgimport"
	"github.com/planfront/planfront/internal/pgtest"
)

const ordinaryTables = `create schema app; create table app.far (id int primary key);
	create type mood as enum ('ok'); create collation mine from "C"; create type pair as (x int);
	create table parent (id int primary key, a int not null, b text, unique (b, a)); insert into parent values (1, 1); analyze parent;
	create table child (gone int, id int references parent, a int, b text, n int, foreign key (a, b) references parent (a, b)); alter table child drop gone;
	alter table child add foreign key (n) references parent not valid, add foreign key (a) references parent deferrable;
	create table unchecked (id int references app.far); alter table unchecked disable trigger all;
	create table typed (m mood, ms mood[], p pair, c varchar(3) collate mine, d numeric(5, 2)[], g int generated always as (1) stored);
	create table indexed (a int, b text, c int, d int, unique (d) deferrable); create unique index on indexed (a) include (c);
	create unique index on indexed (c, lower(b), a); create unique index on indexed ((a + 1)); create unique index on indexed (c) where a > 0;
	create unique index on indexed (b text_pattern_ops); create unique index on indexed (d, b collate "C"); create index on indexed using hash (b);
	create index on indexed using brin (a);
	create table app.typed (); create unlogged table "é on" (id int); create table closed (id int); revoke select on closed from reader;
	create table dormant (id int); create policy p on dormant using (id > 0); create sequence counter;`

const otherTables = `create view v as select 1 as x; create materialized view stored as table v;
	create table guarded (id int); alter table guarded enable row level security;
	create domain positive as int; create table domained (x positive); create table base (id int); create table heir () inherits (base);
	create table member (id int); alter extension plpgsql add table member;`

// testBrief holds Brief against Definitions, and Excerpt against both.
func testBrief(t *testing.T, server *pgtest.Server, more string) {
	const both = "create table copy (id int primary key); create table apart (id int);"
	a, b := newSite(t, server, "a", both+ordinaryTables+otherTables+partitions(1)+more), newSite(t, server, "b", both)
	saved := importAll(t, options{Replicated: []string{"copy"}, NoValues: true}, a, b).Scenario
	run(t, a.reader, "set quote_all_identifiers = on")
	ask := func(query func([]string) string, given options, names ...string) (api.Scenario, error) {
		given.Partial = true
		made, _, err := pgimport.Scenario(outputs(t, query(names), a, b), given)
		return made, err
	}
	for _, list := range []string{"parent,child", "child", "unchecked,far", "typed", "indexed", "é on,closed,dormant", "copy", "counter,pg_class,tables,none"} {
		names := strings.Split(list, ",")
		want, err := ask(pgimport.Definitions, options{Saved: saved.Tables}, names...)
		check(t, err)
		got, err := ask(pgimport.Brief, options{Saved: saved.Tables}, names...)
		check(t, err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s, in brief:\n%s", list, diff)
		}
		if diff := cmp.Diff(want, pgimport.Excerpt(saved, names)); diff != "" {
			t.Errorf("%s, as an excerpt:\n%s", list, diff)
		}
	}
	refused := []string{"v", "stored", "guarded", "domained", "base", "e", "e_1", "member", "apart", "copy"}
	if more != "" {
		refused = append(refused, "unsure")
	}
	for _, name := range refused {
		if _, err := ask(pgimport.Brief, options{Saved: saved.Tables, Sharded: []string{"copy"}}, name); !errors.Is(err, pgimport.ErrTooBrief) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
