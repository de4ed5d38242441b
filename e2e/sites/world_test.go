package sites_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/e2e/sql/generate"
	"github.com/planfront/planfront/internal/pgtest"
)

// world is a random fleet, with the scenario that was imported before its tables changed.
type world struct {
	*fleet
	dice
	locales map[string]locale
	tables  []*placedTable
	// views has the statements of those that only the scenario has.
	views string
	saved api.Scenario
	// transport has the flags of its runs.
	transport []string
	// story tells what was drawn, for the report of a failure.
	story []string
}

// dice draws the choices of a seed.
type dice struct{ *rand.Rand }

func newDice(seed, stream uint64) dice { return dice{rand.New(rand.NewPCG(seed, stream))} }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

func (d dice) oneOf(options ...string) string { return options[d.IntN(len(options))] }

// locale is the options of a database, and the collation that does as its default does.
type locale struct{ options, collation string }

var (
	plain   = locale{"", "C"}
	latin1  = locale{"encoding 'LATIN1'", "C"}
	unicode = locale{"locale 'C.utf8'", "C.utf8"}
	english = locale{"locale_provider icu icu_locale 'en'", "en-x-icu"}
	swedish = locale{"locale_provider icu icu_locale 'sv'", "sv-x-icu"}
)

// settings has values that a site may have in place of the usual ones. Only the client's count.
var settings = [][]string{
	{"timezone", "'Asia/Kathmandu'", "'America/St_Johns'", "'Pacific/Kiritimati'"},
	{"datestyle", "'SQL, DMY'", "'Postgres, MDY'", "'German'"},
	{"intervalstyle", "sql_standard", "iso_8601", "postgres_verbose"},
	{"extra_float_digits", "-2", "0", "3"},
	{"bytea_output", "escape"},
	{"array_nulls", "off"},
	{"standard_conforming_strings", "off"},
	{"quote_all_identifiers", "on"},
	{"default_text_search_config", "simple", "german"},
}

// The client's path has the first three schemas. Every other site prefers the last, which has only decoys.
const (
	oddSchema   = `"Odd ""x.y"""`
	clientsPath = `"$user", ` + oddSchema + `, public, decoy`
	othersPath  = `decoy, public`
)

// newWorld has a site on each of the servers. The first is the client's.
func newWorld(t *testing.T, seed uint64, servers [3]string) *world {
	w := &world{fleet: newFleet(t), dice: newDice(seed, 0), locales: map[string]locale{}}
	w.createDatabases(servers)
	views := regexp.MustCompile(`(?s)create view .*?;`)
	content := views.ReplaceAllString(generate.Schema, "") + generate.DataSets(seed)[w.IntN(2)].Inserts + ";" + verses(w.dice) + ledger
	for _, site := range w.everywhere() {
		w.admin(site, content)
	}
	w.placeTables()
	for _, view := range views.FindAllString(generate.Schema, -1) {
		// Shards have no key for the other columns to depend on.
		w.placeView(strings.Replace(view, "group by s.id", "group by s.id, s.city", 1))
	}
	for _, site := range w.sites {
		w.admin(site, analyze)
	}
	w.saved = w.imported(w.declarations())
	w.saved.Schema += w.views
	w.change()
	w.transport = transports["fdw"]
	if seed%2 == 1 {
		w.transport = transports["client"]
		w.restrict(seed%6 == 3)
	}
	return w
}

// restrict leaves the login nothing but SELECT. It puts the last site behind a pooler in transaction mode, and perhaps the second on a standby.
func (w *world) restrict(standby bool) {
	for _, site := range w.sites {
		w.admin(site, "revoke create, temporary on database :db from public; alter role app in database :db set default_transaction_read_only = on")
	}
	pooler, err := w.databases[w.sites[2]].server.StartPooler(pgtest.TransactionPooling, 1)
	check(w.t, err)
	w.t.Cleanup(pooler.Stop)
	w.databases[w.sites[2]].front = pooler
	w.tell("through the client, with %s behind a pooler", w.sites[2])
	if standby {
		server, err := w.databases[w.sites[1]].server.StartStandby()
		check(w.t, err)
		w.t.Cleanup(server.Stop)
		w.databases[w.sites[1]].front = server
		w.tell("and %s on a standby", w.sites[1])
	}
}

func (w *world) everywhere() []string { return append(slices.Clone(w.sites), whole) }

func (w *world) tell(format string, args ...any) {
	w.story = append(w.story, fmt.Sprintf(format, args...))
}

func (w *world) createDatabases(servers [3]string) {
	choices := []locale{plain, plain, latin1, unicode, english, english, swedish}
	if servers != usualServers {
		// The oldest server has no ICU, and the others' libraries differ.
		choices = []locale{plain, plain, latin1}
	}
	// Most fleets have at most two locales, since one database cannot compare text of two that are not its own.
	few := []locale{choices[w.IntN(len(choices))], choices[w.IntN(len(choices))]}
	if w.chance(80) {
		choices = few
	}
	for i, site := range generate.Sites() {
		l := choices[w.IntN(len(choices))]
		if i > 0 && l == unicode && w.locales[w.sites[0]] == latin1 {
			l = plain
		}
		w.locales[site] = l
		w.create(site, servers[i], l.options)
		setUp := w.randomSettings(i)
		w.tell("%s on the %s server: %s %s", site, servers[i], l.options, strings.ReplaceAll(setUp, "alter database :db set", ""))
		setUp += "create schema app; create schema decoy; create extension citext; create schema " + oddSchema
		if w.admin(site, setUp); i == 0 {
			w.create(whole, servers[i], l.options)
			w.admin(whole, setUp)
		}
	}
}

func (w *world) randomSettings(site int) string {
	path := othersPath
	if site == 0 {
		path = clientsPath
	}
	var sql strings.Builder
	fmt.Fprintf(&sql, "alter database :db set search_path = %s; alter database :db set app.tenant = %d;", path, site+1)
	for _, s := range settings {
		// A query with a backslash would be refused.
		if w.chance(35) && (site > 0 || s[0] != "standard_conforming_strings") {
			fmt.Fprintf(&sql, "alter database :db set %s = %s;", s[0], w.oneOf(s[1:]...))
		}
	}
	return sql.String()
}

// change does to some tables what a migration might. Each statement gives the same for shards as for their union.
func (w *world) change() {
	changes := [][2]string{
		{"shop", "alter table ? drop constraint if exists shop_pkey cascade; insert into ? select * from ? where id < 3"},
		{"stock", "alter table ? drop constraint if exists stock_pkey cascade; insert into ? select * from ? where item_id = 2"},
		{"clerk", "alter table ? drop constraint if exists clerk_badge_key; update ? set badge = 1 where id < 4"},
		{"clerk", "alter table ? alter name drop not null; update ? set name = null where id in (2, 5)"},
		{"item", "alter table ? alter shop_id drop not null; update ? set shop_id = null where id = 1"},
		{"item", "alter table ? drop constraint if exists item_shop_id_fkey; update ? set shop_id = 5 where id = 2"},
		{"sale", "alter table ? alter qty type bigint"},
		{"delivery", "alter table ? add late int default 1"},
		{"poem", "alter table ? alter short type text collate \"C\""},
	}
	for _, change := range changes {
		table := w.table(change[0])
		if !w.chance(30) {
			continue
		}
		sql := strings.ReplaceAll(change[1], "?", table.fullName())
		w.tell("after the import: %s", sql)
		for _, site := range append(table.holders(), whole) {
			w.admin(site, sql)
		}
	}
}
