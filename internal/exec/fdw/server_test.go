package fdw

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/internal/pgtest"
	"github.com/planfront/planfront/internal/postgres"
)

func TestReachedAt(t *testing.T) {
	site, err := postgres.NewSite("eu", "postgres://app@db.example:6432/shop")
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string][]string{
		"inner":      {"host 'inner'", "port '6432'", "keepalives_idle '15'"},
		"inner:5433": {"host 'inner'", "port '5433'"},
		"[::1]:5433": {"host 'db.example'", "hostaddr '::1'", "port '5433'"},
		"::1":        {"host 'db.example'", "hostaddr '::1'", "port '6432'"},
	} {
		options := serverOptions(site.ReachedAt(address), false)
		if slices.ContainsFunc(want, func(option string) bool { return !slices.Contains(options, option) }) {
			t.Errorf("%s gave %v", address, options)
		}
	}
}

// linkServer starts a server with postgres_fdw, and returns a superuser's connection.
func linkServer(t *testing.T, options pgtest.Options) (*pgtest.Server, *pgconn.PgConn) {
	server, err := pgtest.StartWith(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	conn, err := pgconn.Connect(t.Context(), server.URL("postgres"))
	if err == nil {
		err = conn.Exec(t.Context(), `create extension postgres_fdw; set password_encryption = 'scram-sha-256'; create user ann password 'secret';
			create view secured as select ssl from pg_stat_ssl where pid = pg_backend_pid(); grant select on secured to ann`).Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	return server, conn
}

// linkIsEncrypted has a server read from a site, and asks the site how it was reached.
func linkIsEncrypted(t *testing.T, receiver *pgconn.PgConn, source postgres.Site, password string) (bool, error) {
	results, err := receiver.Exec(t.Context(), fmt.Sprintf(`create server link foreign data wrapper postgres_fdw options (%s);
		create user mapping for current_user server link options (user 'ann', password '%s');
		create foreign table probe (ssl bool) server link options (table_name 'secured');
		select ssl from probe; drop server link cascade`, strings.Join(serverOptions(source, false), ", "), password)).ReadAll()
	if fault, ok := errors.AsType[*pgconn.PgError](err); ok {
		err = fmt.Errorf("%w: %s", err, fault.Detail)
	}
	if err != nil {
		return false, adviseLink(adviseSetUp(err), source.Name)
	}
	return string(results[3].Rows[0][0]) == "t", nil
}

func TestSitesMeetAsSecurelyAsTheURLSays(t *testing.T) {
	source, newest := linkServer(t, pgtest.Options{Version: pgtest.Newest, TLS: true})
	plain, oldest := linkServer(t, pgtest.Options{Version: pgtest.Oldest, Loopback: true})
	impostor, _ := linkServer(t, pgtest.Options{TLS: true})
	_, port, _ := net.SplitHostPort(source.Addr())
	clearing, revoking := source.RevocationLists()
	// The runner reads this copy, which is gone by the time that a server looks for it.
	private := filepath.Join(t.TempDir(), "root.crt")
	authority, err := os.ReadFile(source.RootCert())
	if err != nil {
		t.Fatal(err)
	}
	verified := "sslmode=verify-full sslrootcert=" + source.RootCert()

	for _, c := range []struct {
		parameters, peer, password, advice, adviceOfOldest string
		plaintext                                          bool
	}{
		{parameters: "sslmode=disable", plaintext: true},
		{parameters: "sslmode=allow", plaintext: true},
		{parameters: "keepalives_idle=5 tcp_user_timeout=9000 gssencmode=disable load_balance_hosts=random"},
		{parameters: verified + " channel_binding=require ssl_min_protocol_version=TLSv1.3 sslcrl=" + clearing},
		{parameters: verified, peer: source.Addr()},
		{parameters: "require_auth=scram-sha-256", adviceOfOldest: "too old"},
		{parameters: verified, peer: "localhost", advice: "lacks the name"},
		{parameters: verified + " host=other.test", peer: source.Addr(), advice: "lacks the name"},
		{parameters: verified, peer: impostor.Addr(), advice: "does not trust"},
		{parameters: "sslmode=require sslrootcert=" + source.RootCert(), peer: impostor.Addr(), advice: "does not trust"},
		{parameters: verified + " sslcrl=" + revoking, advice: "does not trust"},
		{parameters: "sslmode=verify-full sslrootcert=" + private, advice: "needs the authority's file"},
		{parameters: "sslmode=require", peer: plain.Addr(), advice: "could not set up TLS"},
		{password: "wrong", advice: "the login from that server failed"},
		{peer: t.TempDir(), advice: "--peer us=HOST:PORT"},
	} {
		if err := os.WriteFile(private, authority, 0o600); err != nil {
			t.Fatal(err)
		}
		site, err := postgres.NewSite("us", "user=ann dbname=postgres host=db.test hostaddr=127.0.0.1 port="+port+" "+c.parameters)
		if err := cmp.Or(err, os.Remove(private)); err != nil {
			t.Fatal(err)
		}
		if c.peer != "" {
			site = site.ReachedAt(c.peer)
		}
		for receiver, advice := range map[*pgconn.PgConn]string{newest: c.advice, oldest: cmp.Or(c.adviceOfOldest, c.advice)} {
			encrypted, err := linkIsEncrypted(t, receiver, site, cmp.Or(c.password, "secret"))
			if (err == nil) != (advice == "") || !strings.Contains(fmt.Sprint(err), advice) || (err == nil && encrypted == c.plaintext) {
				t.Errorf("%+v from version %s: encrypted is %t, and the error %v", c, receiver.ParameterStatus("server_version"), encrypted, err)
			}
		}
	}
}
