package generate

import (
	"fmt"
	"strings"
)

// claims fills the table claim. The rows of shop 99, which does not exist, are the poison.
const claims = `insert into claim values
	(1, 1, 1, 2, 3, 1, 1.5, 2.5, '12', '2024-01-31', '{1,2}', '7', '01', '1', 1, '(1,1),(0,0)', '{1,2}'),
	(2, 1, 1, 3, 1, 2, 0.5, 1, '3', '2024-02-01', '{3,4}', '1', '01', '2', 2, '(2,1),(0,0)', '{}'),
	(3, 2, 2, 1, 2, 3, 2, 4, '12', '2024-02-01', '{1,2}', '2', '10', '1', 1, '(1,1),(0,0)', null),
	(4, 3, 2, null, null, null, null, null, null, null, '{5,6}', null, null, null, null, null, '{3}'),
	(5, 99, 1, -2147483648, -9223372036854775808, -32768, 1e308, 1e100000, '1(\', '5874897-12-31', '{}', '"x"', '11', '3', 9e16, null, null),
	(6, 99, 3, 2147483647, 9223372036854775807, 32767, 1e308, 'NaN', 'x', '4714-11-24 BC', null, '[]', '11', '3', 9e16, null, null),
	(7, 99, 3, 0, 0, 0, -1, 0, '', 'infinity', '{{1},{2}}', '{}', '00', '4', 0, null, null),
	(8, 98, 3, 0, 0, 0, 0, 0, '', null, null, null, null, null, null, null, null);`

// hazard returns a number that cannot be computed for some poison row of the claim with that alias.
func (g *generator) hazard(alias string) string {
	return strings.ReplaceAll(g.word(
		"?.n * ?.n", "?.n + 1", "?.n - 1", "-?.n", "abs(?.n)", "12 / ?.n", "12 % ?.tiny", "?.n / -1", "?.big + ?.n", "abs(?.big)", "?.tiny * ?.tiny",
		"?.big::int", "?.n::smallint", "?.amount::int", "?.amount::numeric(4,1)", "?.amount * ?.amount", "?.amount::float8", "?.ratio::real",
		"?.ratio * 2", "?.ratio + ?.ratio", "ln(?.ratio)", "sqrt(?.ratio)", "exp(?.ratio)", "?.ratio ^ 2", "gcd(?.n, ?.tiny - ?.tiny)",
		"?.note::int", "?.doc::int", "length(substr('abc', 1, ?.n))", "length(chr(?.n))", "length(repeat('ab', ?.n))", "length(lpad('a', ?.n))",
		"length(split_part('a,b', ',', ?.n))", "('1(a' like ?.note)::int", "('12' ~ ?.note)::int", "?.list[?.big]",
		"cardinality(?.list || array[[1, 2]])", "upper(int4range(1, ?.n + 0))", "width_bucket(1, 0, 9, ?.n)", "(?.amount < ?.ratio)::int",
		"extract(day from ?.day + 1)", "date_part('day', ?.day)", "?.day - date '2024-01-01'", "extract(day from date_trunc('month', ?.day))",
	), "?", alias)
}

// hazardousAggregate returns a number that cannot be computed for the poison rows.
func (g *generator) hazardousAggregate(value string) string {
	switch g.pick(12, 1, 1, 1) {
	case 0:
		return call(g.word("sum", "count", "min", "max", "avg"), value)
	case 1:
		return "sum(c.ratio)"
	case 2:
		return "sum(c.fee)::numeric"
	default:
		return "cardinality(array_agg(c.list))"
	}
}

// poisoned returns a query that fails if a plan evaluates its expressions on the rows that its joins drop.
func (g *generator) poisoned() result {
	return g.level("poisoned", func() result {
		claim, value := "claim c", g.hazard("c")
		if g.chance(35) {
			claim, value = fmt.Sprintf("(select c.*, %s as v from claim c) c", value), "c.v"
		}
		total := g.hazardousAggregate(value)
		forms := []func(claim, value, total string) string{g.poisonedSummary, g.poisonedRows, g.poisonedSubquery, g.oddTypes}
		return result{sql: forms[g.pick(5, 3, 3, 2)](claim, value, total)}
	})
}

// withoutPoison returns a FROM list in which s has an id and a name, and c is no poison.
func (g *generator) withoutPoison(claim string) string {
	return fmt.Sprintf(g.word(
		"shop s join %s on c.shop_id = s.id",
		"shop s left join %s on c.shop_id = s.id",
		"%s join clerk s on s.shop_id = c.shop_id",
		"%s join shop s on s.id >= c.shop_id",
		"%s join shop s on s.id = c.shop_id join item i on i.id = c.parent_id",
		"%s join claim p on p.id = c.parent_id join item s on s.shop_id = c.shop_id",
		"%s join item s on s.id = c.parent_id where c.shop_id in (select id from shop)",
	), claim)
}

func (g *generator) poisonedSummary(claim, value, total string) string {
	key, from := g.word("s.name", "s.id", "s.id, s.name", "s.name, "+value), g.withoutPoison(claim)
	switch g.pick(4, 2, 1) {
	case 0:
		return words("select", commas(key, total), "from", from, "group by", key)
	case 1:
		return words("select s.id, count(*) from", from, "group by s.id having", g.word("12 / max(c.n) > 1", "sum(c.big)::int > 1", total+" > 1"))
	default:
		return words("select count(*), sum(case when c.shop_id < 90 then", value, "end) from", claim)
	}
}

func (g *generator) poisonedRows(claim, value, _ string) string {
	switch g.pick(4, 1, 1) {
	case 0:
		return words("select s.name,", value, "from", g.withoutPoison(claim))
	case 1:
		return words("select c.id,", value, "from", claim, "where", g.word("c.shop_id in (select id from shop)", "exists (select from clerk where shop_id = c.shop_id)"))
	default:
		return words("select c.id from claim c left join claim p on p.id = c.parent_id where coalesce(", g.hazard("p"), ", 1) > 0")
	}
}

func (g *generator) poisonedSubquery(claim, value, total string) string {
	own := words("from", claim, "where c.shop_id = s.id")
	return g.word(
		words("select s.id, (select", total, own, ") from shop s"),
		words("select s.id from shop s where s.id < (select", total, own, ")"),
		words("select s.id from shop s where 12 / (select", g.word("max(c.n)", "count(c.n) - 1"), own, ")", g.word("> 1", "= s.id")),
		words("select id from (select s.id, (select", g.word("max(c.n)", "min(c.big)"), own, ") as v from shop s) d where", g.word("12 / v", "v::smallint"), "> 1"),
		words("select s.id from shop s where (select c.n from claim c where c.id = s.id) * 2", g.word("> 1", "= s.id")),
		words("select s.id, i.id from shop s, lateral (select max(c.n) as v", own, "group by c.tag) l, item i where 12 / l.v = i.id"),
		words("select s.id, (select count(*)", own, "and", value, "> 1) from shop s"),
		words("select s.id, (select", value, own, "order by 1 limit 1) from shop s"),
		words("select s.id from shop s where s.id", g.word("in", "not in"), "(select", value, own, ")"),
		words("select s.id, l.* from shop s, lateral (select", total, own, "group by c.tag) l"),
		words("select s.name, d.t from shop s join (select c.shop_id, (select max(", g.hazard("p"), ") from claim p where p.id = c.id) as t from claim c) d",
			"on d.shop_id = s.id"),
	)
}

// oddTypes groups and matches by columns that PostgreSQL can only sort, only hash, or neither.
func (g *generator) oddTypes(_, _, _ string) string {
	sorted, matched := g.word("tag", "fee"), g.word("tx", "area", "tag", "fee")
	return g.word(
		fmt.Sprintf("select %[1]s, tx, count(*) from claim group by grouping sets ((%[1]s), (tx))", sorted),
		fmt.Sprintf("select c.%[1]s, c.tx, count(*) from claim c join shop s on s.id = c.shop_id group by grouping sets ((c.%[1]s), (c.tx))", sorted),
		fmt.Sprintf("select c.id, c.%s from claim c group by c.id, c.tx", sorted),
		fmt.Sprintf("select c.id, p.id from claim c join claim p on p.%[1]s = c.%[1]s join shop s on s.id = c.shop_id", matched),
		fmt.Sprintf("select c.id, (select count(distinct p.n) from claim p where p.%[1]s = c.%[1]s) from claim c", matched),
		fmt.Sprintf("select c.id, (select p.id from claim p where p.%[1]s = c.%[1]s order by 1 limit 1) from claim c", matched),
	)
}
