package live_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/sitesql"
)

// foreignTables makes a site's tables foreign tables, which app may only read.
func foreignTables(t *testing.T, s *server) string {
	address, err := url.Parse(s.url("shop"))
	check(t, err)
	return fmt.Sprintf(`
		create server %[1]s foreign data wrapper postgres_fdw options (host '%s', port '%s', dbname 'shop');
		create user mapping for public server %[1]s options (user 'app', password %[4]s);
		import foreign schema public from server %[1]s into public;`, s.name, address.Hostname(), address.Port(), sitesql.Literal(password))
}

func TestReadOnlyPlanNeedsNoRightButSelect(t *testing.T) {
	const query = "select c.name, o.total from customer c join orders o on o.customer_id = c.id where c.name = 'name 7' order by o.id"
	_, err := eu.admin("postgres", "create database portal")
	check(t, err)
	_, err = eu.admin("portal", "create extension postgres_fdw;"+foreignTables(t, us)+foreignTables(t, ap)+
		"grant select on all tables in schema public to app; revoke temporary on database portal from public")
	check(t, err)
	scenario := saved(t, shop())
	run := runCommand(t, scenario, query, "--site", "eu="+eu.url("portal"), "--read-only", "--pick", "network")
	wantRowsOf(t, query, run.exits(t, 0))

	wantRowsOf(t, query, runCommand(t, scenario, query, append(addresses(eu, us, ap), "--read-only")...).exits(t, 0))

	staged := shop()
	staged.Stages, staged.Objectives = true, []api.Objective{api.Network}
	var result api.Result
	check(t, json.Unmarshal([]byte(command(t, query, "optimize", "--json", "--read-only", saved(t, staged), "-").exits(t, 0)), &result))
	explained, err := psql(t, eu.url("portal"), "explain verbose "+result.Plans[0].Stages[0].SQL)
	check(t, err)
	wantMention(t, explained, "FROM public.orders WHERE ((customer_id = ANY ($1")
}
