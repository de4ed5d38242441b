package fdw

// Settings lists the settings that change a query's rows or how they print.
// Every stage runs under the client site's values.
func Settings() []string {
	return []string{"TimeZone", "DateStyle", "IntervalStyle", "extra_float_digits", "bytea_output", "default_text_search_config"}
}

// Prepare lists the statements that every session starts with. Plans write
// standard strings, and nothing in a workspace is worth a wait for the disk.
func Prepare() []string {
	return []string{"set standard_conforming_strings = on", "set synchronous_commit = off", "set client_min_messages = warning"}
}

// Collation is an expression for all that decides how the database sorts text
// and changes its case. It reads the catalog as JSON, whose columns vary by version.
const Collation = `(select replace(lower(concat_ws(' ', datcollate, nullif(datctype, datcollate),
    j->>'daticulocale', j->>'datlocale', j->>'daticurules', getdatabaseencoding())), 'utf-8', 'utf8')
  from pg_database d, to_jsonb(d) j where datname = current_database())`
