// Package fdw writes the statements that run a plan's stages on PostgreSQL
// servers through postgres_fdw. It does no I/O: planfront run sends the
// statements, and package script prints them.
//
// Every site of a plan gets a workspace, a schema of the same name. A stage is
// filled into an unlogged table there. A site that reads the stage pulls it,
// through a foreign table, into a table of its own, and analyzes that:
// PostgreSQL knows nothing of a foreign table's size, and may join it by a
// nested loop.
//
//	site a:  stage's SQL ─▶ s1
//	site b:                 "s1@" (foreign) ─▶ s1 ─▶ next stage's SQL
package fdw

import (
	"fmt"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// Workspace is the name of the schema, a plain identifier.
type Workspace string

// Create makes the schema.
func (w Workspace) Create() string { return "create schema " + string(w) }

// Enter puts the workspace first on the session's search path.
func (w Workspace) Enter() string {
	return fmt.Sprintf("select set_config('search_path', '%s, ' || current_setting('search_path'), false)", w)
}

// Server names the foreign server for the site of that number.
func (w Workspace) Server(site int) string { return fmt.Sprintf("%s_%d", w, site) }

// CreateServer makes a foreign server. The options are SQL, such as "host 'a'".
func (w Workspace) CreateServer(site int, options ...string) string {
	return fmt.Sprintf("create server %s foreign data wrapper postgres_fdw options (%s, fetch_size '10000')",
		w.Server(site), strings.Join(options, ", "))
}

// CreateMapping says, as SQL, which user the foreign server is entered as.
func (w Workspace) CreateMapping(site int, user string) string {
	return fmt.Sprintf("create user mapping for current_user server %s options (user %s)", w.Server(site), user)
}

// AddPassword gives the user mapping a password, as SQL.
func (w Workspace) AddPassword(site int, password string) string {
	return fmt.Sprintf("alter user mapping for current_user server %s options (password %s)", w.Server(site), password)
}

// Drop removes the schema and the foreign servers of those numbers, if they exist.
func (w Workspace) Drop(sites []int) []string {
	statements := []string{fmt.Sprintf("drop schema if exists %s cascade", w)}
	for _, site := range sites {
		statements = append(statements, fmt.Sprintf("drop server if exists %s cascade", w.Server(site)))
	}
	return statements
}

// Table names the table that holds a stage.
func (w Workspace) Table(stage string) string { return string(w) + "." + stage }

// Foreign names, within the workspace, the foreign table that a stage is pulled through.
func Foreign(stage string) string { return Name(stage + "@") }

// Fill runs a stage into its table.
//
// A read-only transaction could not create the table. So the statement turns
// read-only in a condition that PostgreSQL checks once, after creating the
// table and before reading any row: no function in the query can write.
func (w Workspace) Fill(stage api.Stage) string {
	return fmt.Sprintf("create unlogged table %s as select * from (\n%s\n) stage\n"+
		"where (select set_config('transaction_read_only', 'on', true)) = 'on'", w.Table(stage.Name), stage.SQL)
}

// Analyze gathers a stage's statistics.
func (w Workspace) Analyze(stage string) string { return "analyze " + w.Table(stage) }

// Name quotes an identifier.
func Name(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Literal quotes a string, whatever standard_conforming_strings is.
func Literal(text string) string {
	text = "'" + strings.ReplaceAll(text, "'", "''") + "'"
	if strings.Contains(text, `\`) {
		return "E" + strings.ReplaceAll(text, `\`, `\\`)
	}
	return text
}
