package pgskyline

import (
	"strconv"
	"strings"
)

// dialect writes the statements for points of so many coordinates. No name or value of the user's is in them.
//
// Products are sums of logarithms, because PostgreSQL has no product and raises an error on underflow.
type dialect struct{ dims int }

// never stands for ln 0. It is far below the logarithm of any threshold, and so is every sum with it.
const never = -1000

// each repeats a pattern for every coordinate, with its number in place of #.
func (d dialect) each(pattern, separator string) string {
	parts := make([]string, d.dims)
	for i := range parts {
		parts[i] = strings.ReplaceAll(pattern, "#", strconv.Itoa(i+1))
	}
	return strings.Join(parts, separator)
}

func (d dialect) list(pattern string) string { return d.each(pattern, ", ") }

// lnNone is the logarithm of the chance that no row of a relation dominates the row t.
func (d dialect) lnNone(relation string) string {
	return `(select coalesce(sum(s.ln_absent), 0) from ` + relation + ` s
		where ` + d.each("s.x# <= t.x#", " and ") + ` and (` + d.each("s.x# < t.x#", " or ") + `))`
}

func ln(p string) string {
	return "case when " + p + " > 0 then ln(" + p + ") else " + strconv.Itoa(never) + " end"
}

// save keeps an expression's values, in the order of n, until the transaction ends.
func save(name, expression string) string {
	return "set_config('planfront." + name + "', coalesce(array_agg(" + expression + " order by n)::text, '{}'), true) is not null"
}

func load(name, kind string) string {
	return "current_setting('planfront." + name + "')::" + kind + "[]"
}

// findContenders sieves the table, given the floor's logarithm as $1. Each pass
// takes a block of the strongest rows left, multiplies all rows left by their
// dominators in it, and drops those that fall below the floor. A row's
// dominators sort before it, so its product is final once its own block is done.
func (d dialect) findContenders(points string) string {
	const firstBlock, largestBlock = "4", "512"
	columns := "n, key, id, " + d.list("x#") + ", p"
	// The floors under the sides keep the division from underflowing.
	return `with recursive sieve as (
		(with source as not materialized (` + points + `),
			box as (select ` + d.list("min(x#) as low#, greatest(max(x#) - min(x#), 1e-100) as side#") + ` from source)
		select row_number() over () as n, ` + d.each("greatest(x# - low#, 1e-200) / side#", " + ") + ` as key, id, ` + d.list("x#") + `, p,
			0::float8 as ln_none, false as done, ` + firstBlock + ` as size
		from source, box)
		union all
		(with rest as materialized (select * from sieve where not done),
			block as materialized (
				select n, ` + d.list("x#") + `, ` + ln("1 - p") + ` as ln_absent from rest
				order by key, ` + d.list("x#") + `, n limit (select size from rest limit 1))
		select * from (
			select ` + columns + `, ln_none + ` + d.lnNone("block") + ` as ln_none,
				n in (select n from block), least(2 * size, ` + largestBlock + `)
			from rest t offset 0) multiplied
		where ln_none >= $1))
	select ` + save("id", "id") + ", " + d.list(save("x#", "x#")) + ", " + save("p", "p") + ", " + save("key", "key::numeric") + ", " +
		save("ln_none", "ln_none") + ", " + save("ln_bound", "ln_none") + ` from sieve where done`
}

// withSaved starts a statement that reads the saved rows. A row that was sent has the bound never.
func (d dialect) withSaved() string {
	return `with saved as materialized (
		select *, ` + ln("p") + ` as ln_p, ` + ln("1 - p") + ` as ln_absent
		from unnest(` + load("id", "text") + ", " + d.list(load("x#", "float8")) + ", " + load("p", "float8") + ", " + load("key", "numeric") + ", " +
		load("ln_none", "float8") + ", " + load("ln_bound", "float8") + `)
		with ordinality as saved(id, ` + d.list("x#") + `, p, key, ln_none, ln_bound, n)) `
}

// receive takes probes and corners as an array for each coordinate, and one of ln(1 - p).
// It prunes with all of them, and returns ln None for as many as its last parameter says.
// The saved rows are enough for that: a dominator that is no contender has dominators that rule the probe out.
func (d dialect) receive() string {
	absent, probes := "$"+strconv.Itoa(d.dims+1), "$"+strconv.Itoa(d.dims+2)
	return d.withSaved() + `, received as materialized (
		select * from unnest(` + d.list("$#::float8[]") + `, ` + absent + `::float8[]) with ordinality as received(` + d.list("x#") + `, ln_absent, n))
	select array(select ` + d.lnNone("saved") + ` from received t where n <= ` + probes + ` order by n),
		(select ` + save("ln_bound", "ln_bound + "+d.lnNone("received")) + ` from saved t)`
}

// reorder takes a weight for each coordinate. Numeric sums cannot underflow.
func (d dialect) reorder() string {
	return d.withSaved() + "select " + save("key", d.each("x#::numeric * $#::float8::numeric", " + ")) + " from saved"
}

const isContender, isCandidate = "ln_bound >= $1", "ln_bound + ln_p >= $1"

func (d dialect) count() string {
	return d.withSaved() + "select count(*) filter (where " + isContender + "), count(*) filter (where " + isCandidate + ") from saved"
}

// low needs only the saved rows, because each least coordinate is on the skyline.
func (d dialect) low() string {
	return d.withSaved() + "select array[" + d.list("min(x#)") + "] from saved"
}

func (d dialect) sendContenders() string { return d.send(isContender, "key, "+d.list("x#")+", n") }

func (d dialect) sendCandidates() string {
	return d.send(isCandidate, "ln_p + ln_none desc, key, "+d.list("x#")+", n")
}

// send returns the first $2 rows, and marks them as sent.
func (d dialect) send(condition, order string) string {
	return d.withSaved() + `, chosen as materialized (select * from saved where ` + condition + ` order by ` + order + ` limit $2),
		marked as materialized (
			select ` + save("ln_bound", "case when n in (select n from chosen) then "+strconv.Itoa(never)+" else ln_bound end") + ` from saved)
	select id, array[` + d.list("x#") + `], p, ln_none from chosen, marked order by ` + order
}
