//go:build !js

package schema_test

import (
	"iter"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
)

// migrationGrammar expands each $name to one of its choices. Many statements
// are invalid where they land; PostgreSQL sorts those out.
var migrationGrammar = map[string][]string{
	"table":  {"t", "u", "v", "w"},
	"column": {"a", "b", "c"},
	"list":   {"$column", "$column", "a", "$column, $column"},
	"only":   {"", "", "only"},
	"defer":  {"", "", "", "deferrable"},
	"option": {"", "", "not null", "unique $defer", "primary key $defer", "references $table $defer"},
	"body":   {"(a int $option, b int $option, c int $option)"},
	"given":  {"x", "y"},
	"named":  {"", "constraint $given"},
	"name": {
		"$given", "$given", "${table}_pkey", "${table}_pkey", "${table}_pkey1", "${table}_${column}_key",
		"${table}_${column}_key1", "${table}_${column}_fkey", "${table}_${column}_idx",
	},
	"create": {
		"create table $table $body",
		"create table $table $body",
		"create table $table $body partition by list (a)",
		"create table $table partition of $table default",
		"create table $table () inherits ($table)",
		"create table $table $body inherits ($table)",
		"create table $table (like $table including all)",
	},
	"change": {
		"add $named primary key ($list) $defer", "add $named unique ($list) $defer", "add $named unique using index $name $defer",
		"add $named foreign key ($column) references $table ($column) $defer", "add $named foreign key ($column) references $table not valid",
		"validate constraint $name", "alter constraint $name $defer", "drop constraint $name cascade", "drop constraint $name cascade",
		"alter $column set not null", "alter $column drop not null", "alter $column type bigint",
		"add $column int $option", "drop $column cascade", "inherit $table", "no inherit $table",
	},
	"statement": {
		"$create",
		"alter table $only $table $change", "alter table $only $table $change", "alter table $only $table $change",
		"alter table $only $table $change", "alter table $only $table $change", "alter table $only $table $change, $change",
		"alter table $table attach partition $table default", "alter table $table detach partition $table",
		"alter table $table rename to $table", "alter table $table rename $column to $column",
		"alter table $table rename constraint $name to $given", "alter index $name rename to $given",
		"create unique index on $only $table ($list)", "create unique index if not exists $given on $table ($list)",
		"drop index $name cascade", "$rarely",
	},
	"rarely": {"drop table $table cascade", "$create", "$create"},
}

// newestChoices are the forms that PostgreSQL 18 adds.
var newestChoices = map[string][]string{
	"option": {"$named not null $heirs", "$named not null $heirs", "references $table $force", "generated always as (1) virtual"},
	"heirs":  {"", "no inherit"},
	"force":  {"enforced", "not enforced"},
	"valid":  {"", "not valid"},
	"name":   {"${table}_${column}_not_null", "${table}_${column}_not_null", "${table}_${column}_not_null1", "$given"},
	"create": {"create table $table (a int, b int, c int, $named not null $column $heirs)"},
	"change": {
		"add $named not null $column $heirs $valid", "add $named not null $column $heirs $valid", "validate constraint $name",
		"alter constraint $name no inherit", "alter constraint $name inherit", "alter constraint $name $force",
		"add $named foreign key ($column) references $table ($column) $force",
	},
}

func migration(seed uint64, more map[string][]string) iter.Seq[string] {
	const creations, statements = 8, 400
	random := rand.New(rand.NewPCG(seed, 0))
	var expand func(name string) string
	expand = func(name string) string {
		choices := slices.Concat(migrationGrammar[name], more[name])
		return strings.Join(strings.Fields(os.Expand(choices[random.IntN(len(choices))], expand)), " ")
	}
	return func(yield func(string) bool) {
		for i := range creations + random.IntN(statements) {
			if i < creations && !yield(expand("create")) || i >= creations && !yield(expand("statement")) {
				return
			}
		}
	}
}
