package sitesql

import (
	"fmt"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// Workspace is the name of a schema, a plain identifier, that every site of a plan
// gets when rows move through postgres_fdw.
//
// A stage is filled into an unlogged table there. A site that reads the stage pulls it,
// through a foreign table, into a table of its own, and analyzes that:
// PostgreSQL knows nothing of a foreign table's size, and may join it by a nested loop.
//
//	site a:  stage's SQL ─▶ s1
//	site b:                 foreign table ─▶ copy of s1 ─▶ next stage's SQL
//
// Each stage is a transaction of its own, as no other site could see its table
// otherwise, and all of a site's stages join one snapshot. A table that was
// filled after that snapshot looks empty in it. So a stage pulls its input
// within its transaction, or carries it in through a cursor: Hold, then Carry.
type Workspace string

const (
	// WorkspacePrefix starts a workspace's name.
	WorkspacePrefix = "planfront_run_"
	// WorkspaceMark is the schema's comment, as SQL. A user's schema of such a name lacks it.
	WorkspaceMark = "'planfront clean removes this'"
)

// WorkspaceOf names a workspace after an advisory lock. It counts as abandoned when that lock is free.
func WorkspaceOf(lock int64) Workspace {
	return Workspace(fmt.Sprintf("%s%016x", WorkspacePrefix, lock))
}

// Mark lets the workspace be removed once it is abandoned.
func (w Workspace) Mark() string { return fmt.Sprintf("comment on schema %s is %s", w, WorkspaceMark) }

// Create makes the schema and its two functions.
//
// Function "read" yields a query's rows. It runs the query read-only, and then
// undoes whatever that still allows, while the statement that stores the rows
// and the DDL around it stay free to write, as an audit trigger needs to.
// Unlike a cursor or a plain INSERT, it lets PostgreSQL run the query in parallel.
func (w Workspace) Create() []string {
	statements := []string{"create schema " + string(w)}
	for _, f := range w.functions("") {
		statements = append(statements, f.head+"$$"+f.body+"$$")
	}
	return statements
}

// function is a CREATE FUNCTION, cut before its body.
type function struct{ head, body string }

// functions returns "read" and "fill". With a suffix they are a Bound's, and take the values as well.
func (w Workspace) functions(suffix string) []function {
	var parameter, second, third, using string
	if suffix != "" {
		parameter, second, third, using = ", text[]", ", $2", ", $3", " using "+typedValues
	}
	return []function{{
		fmt.Sprintf("create function %s.read%s(anyelement, text%s) returns setof anyelement language plpgsql as ", w, suffix, parameter),
		fmt.Sprintf(`
declare changed text; begin set local transaction_read_only = on; return query execute $2%s;
changed = (%s limit 1);
if changed notnull then raise sqlstate '%s' using message = changed || '%s'; end if;
raise sqlstate 'PF000'; exception when sqlstate 'PF000' then end `, using, Changed, ChangedCode, ChangedMessage),
	}, {
		fmt.Sprintf("create function %s.fill%s(text, text%s, out n bigint) language plpgsql as ", w, suffix, parameter),
		fmt.Sprintf(`
begin execute format('create unlogged table %%s as %%s with no data', $1, $2)%s;
execute format('insert into %%s select * from %s.read%s(null::%%1$s, $1%s)', $1) using $2%s; get diagnostics n = row_count; end `,
			using, w, suffix, second, third),
	}}
}

// Grantees is an expression for the roles to which the user's default privileges
// would open a new table or schema, as a list for Revoke. It is NULL if there are none.
const Grantees = `(select string_agg(distinct coalesce(nullif(grantee, 0)::regrole::text, 'public'), ',') from pg_default_acl, aclexplode(defaclacl) ` +
	`where pg_get_userbyid(defaclrole) = current_user and grantee <> defaclrole)`

// Revoke takes an object, such as "table s1", away from Grantees.
func Revoke(object, grantees string) string { return "revoke all on " + object + " from " + grantees }

// Server names the foreign server for the site of that number.
func (w Workspace) Server(site int) string { return fmt.Sprintf("%s_%d", w, site) }

// CreateServer makes a foreign server. The options are SQL, such as "host 'a'".
func (w Workspace) CreateServer(site int, options ...string) string {
	return fmt.Sprintf("create server %s foreign data wrapper postgres_fdw options (%s)", w.Server(site), strings.Join(options, ", "))
}

// DirectOptions are libpq's options for a site that is not behind a pooler. They make
// the site write money as Neutral reads it. PgBouncer refuses them at the login,
// before postgres_fdw could leave its settings on a shared connection.
const DirectOptions = "-c lc_monetary=C"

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

// Table names a table of the workspace, such as the one that holds a stage.
func (w Workspace) Table(name string) string { return string(w) + "." + name }

// Foreign names, within the workspace, the foreign table that a stage is pulled through.
func Foreign(stage string) string { return Name(stage + "@") }

// Copy names the table from which a stage reads one of its inputs, by their indexes.
func (w Workspace) Copy(stage, input int) string {
	return w.Table(Name(fmt.Sprintf("@%d.%d", stage, input)))
}

// Hold keeps a stage's table in the session, for Carry. It comes before Join.
func (w Workspace) Hold(stage string) []string {
	return []string{"begin", fmt.Sprintf("declare %s no scroll cursor with hold for table %s", stage, w.Table(stage)), "commit"}
}

// Carry copies what Hold kept to a new table. The first statement counts the rows.
func (w Workspace) Carry(stage, table string) []string {
	return []string{
		fmt.Sprintf("create unlogged table %s as select * from %s.read(null::%s, 'fetch all %s')", table, w, w.Table(stage), stage),
		"close " + stage,
	}
}

// Reading returns SQL of the stage with that index, with each input's name standing for its Copy.
func (w Workspace) Reading(index int, stage api.Stage, sql string) string {
	if len(stage.Inputs) == 0 {
		return sql
	}
	inputs := make([]string, len(stage.Inputs))
	for i, input := range stage.Inputs {
		inputs[i] = fmt.Sprintf("%s as not materialized (table %s)", input, w.Copy(index, i))
	}
	return "with " + strings.Join(inputs, ", ") + " select * from (\n" + sql + "\n) stage"
}

// Fill runs a query into a stage's table, and yields the number of rows as n.
func (w Workspace) Fill(stage, query string) string { return w.FillFrom(stage, Literal(query)) }

// FillFrom is Fill with an expression for the query's text.
func (w Workspace) FillFrom(stage, text string) string {
	return fmt.Sprintf("select n from %s.fill('%s', %s)", w, w.Table(stage), text)
}

// Count runs a query for one number, as Fill would.
func (w Workspace) Count(query string) string {
	return fmt.Sprintf("select %s.read(null::bigint, %s)", w, Literal(query))
}

// Analyze gathers a table's statistics.
func Analyze(table string) string { return "analyze " + table }
