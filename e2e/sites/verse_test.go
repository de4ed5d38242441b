package sites_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// verseTables have the columns whose meaning is most apt to differ between sites.
var verseTables = []string{"poem", "song", "tale"}

// phrases sort and fold in other ways under each locale. LATIN1 has them all.
var phrases = []string{"'ant'", "'Ant'", "'Yak'", "'zebu'", "'Ärger'", "'émeu'", "'ÉMEU'", "'b c'", "'_x'", "'10'", "'NULL'", "'now'", "''"}

func verses(d dice) string {
	var sql strings.Builder
	sql.WriteString("create type mood as enum ('sad', 'calm', 'glad'); create domain verse as varchar(30); create domain first_line as verse;")
	phrase := func() string { return d.oneOf(append([]string{"null"}, phrases...)...) }
	for _, table := range verseTables {
		fmt.Fprintf(&sql, `create table %s (id int primary key, ref int, body text, short varchar(9), padded char(6), opening first_line, tags text[],
			fixed text collate "C", handle citext, mood mood, doc jsonb, made timestamptz, span interval, ratio float8, raw bytea);`, table)
		for id := 1; id <= 9; id++ {
			fmt.Fprintf(&sql, `insert into %s values (%d, %d, %s, %s, %s, %s, array[%s, %s]::text[], %s, %s, %s, jsonb_build_object('k', %s::text),
				timestamptz '2021-03-04' + %[2]d * interval '11 hours', make_interval(days => -%[3]d, mins => 7), %[2]d / 7::float8, int4send(%[2]d));`,
				table, id, d.IntN(6), phrase(), phrase(), phrase(), phrase(), phrase(), phrase(), phrase(),
				d.oneOf("'ant'", "'ANT'", "'Yak'", "'_x'"), d.oneOf("'sad'", "'calm'", "'glad'"), phrase())
		}
	}
	return sql.String()
}

// verseGrammar has the alternatives of each <symbol>. The first has no symbol that leads back. <t> is any table of the join.
var verseGrammar = map[string][]string{
	"column": {"<t>.body", "<t>.body", "<t>.body", "<t>.short", "<t>.opening", "<t>.fixed", "<t>.padded::text", "<t>.tags[1]"},
	"text": {
		"<column>", "<column>", "<column>", "<column>", "<column>", "<column>", "<column>", "lower(<text>)", "upper(<text>)", "initcap(<text>)", "(<text> || <any>)",
		"coalesce(<text>, <any>)", "greatest(<text>, <any>)", "least(<any>, <text>)", "nullif(<text>, <any>)", "case when <test> then <any> else <text> end",
		"left(<text>, 2)", "reverse(<text>)", "regexp_replace(<text>, '[[:upper:]]', '-')", "substring(<text> from '[[:alpha:]]+')", "concat(<any>, <value>)",
		"(<t>.doc ->> 'k')", "<value>::text", "(<phrase> || <t>.id)", "md5(<text>)", "array_to_string(<t>.tags, '/')", `(<text> collate "C")`, "<session>",
		"case when <t>.id % 2 = 0 then <phrase> else <phrase> end", "to_char(<t>.made, 'Dy HH24')", "translate(<text>, 'é', 'E')",
		"(select max(x.body) from <table> x where x.ref = <t>.id)", "(string_to_array(<text>, ' '))[1]",
	},
	"any":     {"<phrase>", "<text>"},
	"session": {"current_user::text", "current_setting('app.tenant')", "current_schema::text", "current_setting('timezone')", "current_date::text"},
	"value": {
		"<t>.made", "<t>.span", "<t>.ratio", "<t>.raw", "<t>.tags", "<t>.mood", "<t>.made::date", "(<t>.made + <t>.span)", "date_trunc('day', <t>.made)",
		"length(<text>)", "octet_length(<text>)", "ascii(<text>)", "(<t>.made::date - current_date)", "to_tsvector(<text>)", "<t>.padded", "<t>.doc",
		"(<t>.doc -> 'k')", "to_jsonb(<text>)", "row(<text>, <t>.id)", "array[<text>, <any>]", "greatest(<t>.doc, <t>.doc)",
	},
	"op": {"<", "<=", ">", ">=", "<", ">", "=", "<>"},
	"test": {
		"<column> <op> <phrase>", "<text> <op> <any>", "<text> <op> <any>", "<text> <op> <text>", "<text> between 'a' and <any>", "<text> ilike 'é%'", "<text> like '_r%'",
		"<text> ~* '^ä'", "<text> ~ '^[[:alpha:]]+$'", "<text> not similar to '[[:lower:]]+'", "<t>.tags <op> array[<phrase>]", "(<text>, <t>.id) > (<any>, 4)",
		"<text> <op> any (<t>.tags)", "<text> in (<phrase>, <any>)", "<text> <op> any (select x.body from <table> x where x.id < 3)",
		"<text> <op> all (select lower(x.short) from <table> x where x.ref = <t>.ref)", "exists (select from <table> x where x.id = <t>.ref and x.body <op> <text>)",
		"<t>.handle = <t>.handle", "<t>.handle <op> 'b'", "<t>.mood <op> <t>.mood", "<t>.mood > 'sad'", "<t>.doc <op> <t>.doc", "<t>.made <op> '2021-03-06 12:00'",
		"<t>.made < now()", "<t>.made < 'today'", "<t>.ref = current_setting('app.tenant')::int", "<t>.padded <op> <phrase>", "starts_with(<text>, 'a')",
		"<text> between symmetric <any> and <any>", "<text> is distinct from <any>", "(<test> or <test>)", "not (<test>)", "<t>.tags && '{NULL,ant}'",
	},
	"item":  {"<text>", "<text>", "<text>", "<value>", "(<test>)"},
	"where": {"", "where <test>", "where <test>"},
	"total": {
		"min(<text>)", "max(<text>)", "count(distinct <text>)", "string_agg(<t>.id::text, '' order by <text>, a.id, b.id, c.id)", "array_agg(distinct <text>)",
		"count(*) filter (where <test>)", "max(<t>.tags)", "min(<t>.mood)", "count(distinct <t>.handle)", "percentile_disc(0.5) within group (order by <text>)",
		"count(distinct now() - <t>.made)", "upper(min(<text>))", "mode() within group (order by <text>)",
	},
	"from": {
		"<table> a join <table> b on b.id = a.ref join <table> c on c.id = a.id", "<table> a left join <table> b on b.ref = a.id join <table> c on c.id = a.ref",
		"<table> a join <table> b on b.id = a.id left join <table> c on c.body = a.body", "<table> a join <table> b on b.id = a.id join <table> c on c.id = b.id and <test>",
	},
	"ordered": {
		"select <item>, <item> from <from> <where> order by 1, 2", "select <text> from <from> <where> order by 1 desc limit 3",
		"select a.id, b.id, c.id from <from> <where> order by <text>, 1, 2, 3 limit 4", "select distinct on (1) <text>, <text> from <from> order by 1, 2",
		"select <text>, <total> from <from> <where> group by 1 order by 1",
		"select <text> from <from> <where> union select x.body from <table> x order by 1", "select x.short from <table> x union all select <text> from <from> order by 1 limit 5",
		"select upper(d.w), d.n from (select <text> w, count(*) n from <from> group by 1) d where d.w <op> <phrase> order by 1, 2",
		"with d as materialized (select a.id, <text> w from <from> <where>) select d.w, e.w from d join d e on e.id = d.id + 1 order by 1, 2",
		"select x.id from (select a.id, <value> v from <from> <where>) x order by x.v, 1 limit 3", "select a.id from <from> order by a, 1 limit 3",
		"select v.w from <from>, lateral (values (<text>), (<phrase>)) v (w) <where> order by 1",
		"with recursive r (n, w) as (select id, body from <table> x union all select n - 4, least(upper(w), 'b') from r where n > 4) select w from r join <table> y on y.id = r.n order by 1",
		"select x.body from <table> x where x.body <op> <phrase> order by 1 limit 4",
	},
	"unordered": {
		"select <item>, <item> from <from> <where>", "select <total>, <total> from <from> <where>", "select <t>.ref, <total> from <from> <where> group by 1",
		"select a.id, rank() over (order by <text>), max(<text>) over (partition by <t>.ref) from <from> <where>",
		"select <t>.ref, count(*) from <from> group by 1 having min(<text>) <op> <phrase>",
		"select a.id, u.w < 'b', upper(u.w) from <from>, unnest(<t>.tags) u (w) <where>",
	},
	"t":      {"a", "a", "b", "c"},
	"table":  verseTables,
	"phrase": phrases,
}

var symbol = regexp.MustCompile(`<[a-z]+>`)

// verseQuery returns a query that sorts, folds and matches text, or reads the session.
func verseQuery(d dice) (sql string, ordered bool) {
	ordered = d.chance(55)
	if ordered {
		return derive(d, "<ordered>", 0), true
	}
	return derive(d, "<unordered>", 0), false
}

func derive(d dice, sentence string, depth int) string {
	const deepest = 4
	return symbol.ReplaceAllStringFunc(sentence, func(name string) string {
		options := verseGrammar[strings.Trim(name, "<>")]
		if depth >= deepest && symbol.MatchString(options[0]) {
			options = options[:1]
		}
		return derive(d, d.oneOf(options...), depth+1)
	})
}

// ledger has two tables whose rows of one id always add up to the same.
const ledger = `create table purse as select generate_series(1, 9) id, 500 amount; create table vault as table purse;`

// ledgerQuery returns a query that reads the two tables in different parts of its plan. Its answer is the same at every moment.
func ledgerQuery(d dice) string {
	return derive(d, d.oneOf(
		"select (select sum(p.amount) from purse p join <table> a using (id)) + (select sum(v.amount) from vault v join <table> a using (id))",
		"select id, sum(amount) from (select id, amount from purse p join <table> a using (id) union all select id, amount from vault v ) u group by 1",
		"select a.body, p.amount + v.amount from purse p join <table> a using (id) join <table> b on b.id = a.id join vault v on v.id = b.id + 0",
	), 0)
}

func transfer(purse, vault string, n int) string {
	amount := strconv.Itoa(n%19 - 9)
	return "update " + purse + " set amount = amount - (" + amount + "); update " + vault + " set amount = amount + (" + amount + ")"
}
