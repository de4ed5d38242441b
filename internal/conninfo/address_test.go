package conninfo

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/planfront/planfront/internal/pgtest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func unadjusted(*pgx.ConnConfig) {}

// ask returns the one value of a query, over a new connection.
func ask(ctx context.Context, address *Address, query string) (value string, err error) {
	conn, err := address.Connect(ctx, unadjusted)
	if err != nil {
		return "", err
	}
	defer func() { _ = conn.Close(ctx) }()
	return value, conn.QueryRow(ctx, query).Scan(&value)
}

func parseAndAsk(ctx context.Context, text, query string) (string, error) {
	address, err := Parse(text)
	if err != nil {
		return "", err
	}
	return ask(ctx, address, query)
}

func portOf(server *pgtest.Server) string {
	_, port, _ := net.SplitHostPort(server.Addr())
	return port
}

// startPair starts a primary and its standby, where ann's password is "secret".
func startPair(t *testing.T) (primary, standby *pgtest.Server) {
	primary, err := pgtest.StartWith(pgtest.Options{Version: pgtest.Newest, TLS: true})
	check(t, err)
	t.Cleanup(primary.Stop)
	check(t, exec.Command(primary.Program("psql"), "-X", primary.URL("postgres"),
		"-c", "create user ann password 'secret'", "-c", `create user "b@b" password 'it''s a/b+c'`, "-c", "create database ann").Run())
	standby, err = primary.StartStandby()
	check(t, err)
	t.Cleanup(standby.Stop)
	return primary, standby
}

// Each case is a connection string, perhaps after variables and a "|".
// After "=>" stands a word of the error, where psql fails too.
const asPsqlDoes = `
URL
URL?keepalives=1&keepalives_idle=30&keepalives_interval=4&keepalives_count=2&tcp_user_timeout=9000&connect_timeout=-1
URL?keepalives=0&gssencmode=disable&gsslib=gssapi&gssdelegation=0&krbsrvname=pg&sslcompression=1&replication=false&client_encoding=utf-8
URL?keepalives_idle=soon => keepalives_idle
URL?options=-c%20work_mem%3D7MB&application_name=a+b&
URL?ssl=true&ssl_max_protocol_version=TLSv1.2
URL?requiressl=1&ssl_min_protocol_version=tlsv1.3&sslsni=0&sslcertmode=disable
URL?ssl_min_protocol_version=TLSv1.3&ssl_max_protocol_version=TLSv1.2 => ssl_max_protocol_version
URL?sslmode=require&sslnegotiation=direct&channel_binding=require&require_auth=scram-sha-256&max_protocol_version=latest
URL?sslmode=disable&sslnegotiation=direct => sslnegotiation
URL?sslmode=disable&channel_binding=require => channel binding
URL?sslmode=disable&sslrootcert=/missing&sslcert=/missing
URL?sslmode=allow
URL?sslmode=strong => sslmode
URL?require_auth=md5 => require_auth
URL?sslcertmode=require => sslcertmode
URL?sslmode=verify-full&sslrootcert=/missing => sslrootcert
URL?sslmode=require&sslrootcert=OTHERROOT => certificate
URL?sslmode=verify-full&sslrootcert=CA&sslcrl=CLEARING
URL?sslmode=verify-full&sslrootcert=CA&sslcrl=REVOKING => revoked
URL?sslmode=verify-ca&sslrootcert=CA&sslcrl=OTHERLIST => no current revocation list
URL?sslmode=verify-ca&sslrootcert=CA&sslcrldir=FILES => sslcrldir
PGSSLCRL=REVOKING | URL?sslmode=require&sslrootcert=CA => revoked
postgres://b%40b:it's%20a%2Fb+c@127.0.0.1:PRIMARY/postgres
postgresql://127.0.0.1:PRIMARY/postgres?password=it's%20a/b+c&user=b@b
user = b@b password='it\'s a/b+c' host=127.0.0.1 port=PRIMARY dbname=post\gres
LOGIN hostaddr=127.0.0.1 port=PRIMARY
LOGIN host=db.test hostaddr=127.0.0.1 port=PRIMARY sslmode=verify-full sslrootcert=CA
LOGIN host=other.test hostaddr=127.0.0.1 port=PRIMARY sslmode=verify-full sslrootcert=CA => other.test
LOGIN host=db.test hostaddr=db.test => hostaddr
LOGIN host=a.test,b.test hostaddr=127.0.0.1 => hostaddr
PGHOSTADDR=127.0.0.1 PGPORT=PRIMARY PGTZ=Asia/Tokyo PGDATESTYLE=German PGOPTIONS=--work_mem=9MB | LOGIN host=db.test
PGHOST=127.0.0.1 PGPORT=PRIMARY PGUSER=ann PGPASSWORD=secret PGSSLMAXPROTOCOLVERSION=TLSv1.2 | postgres
postgres://ann:secret@127.0.0.1:STANDBY,127.0.0.1:PRIMARY
postgres://ann:secret@127.0.0.1:STANDBY,127.0.0.1:PRIMARY?target_session_attrs=read-write&load_balance_hosts=random
postgres://ann:secret@127.0.0.1:PRIMARY,127.0.0.1:STANDBY?target_session_attrs=prefer-standby
LOGIN host=FILES,127.0.0.1 port=PRIMARY target_session_attrs=prefer-standby
URL?target_session_attrs=standby => standby
LOGIN host=FILES,127.0.0.1 port=1,2,3 => port
user=ann host=FILES,127.0.0.1 port=PRIMARY passfile=FILES/passwords
user=ann password=wrong host=127.0.0.1 port=PRIMARY => password authentication failed
PGSERVICEFILE=FILES/pg_service.conf PGPORT=STANDBY | service=shop
PGSYSCONFDIR=FILES PGSERVICE=shop | port=STANDBY
PGSYSCONFDIR=FILES | service=absent => service
SOCKET&sslmode=verify-full
SOCKET&requirepeer=somebody => requirepeer
URL?requirepeer=somebody`

func TestConnectsAsPsqlDoes(t *testing.T) {
	primary, standby := startPair(t)
	files := t.TempDir()
	t.Setenv("HOME", files)
	clearing, revoking := primary.RevocationLists()
	otherList, _ := standby.RevocationLists()
	fill := strings.NewReplacer("URL", primary.LoopbackURL("ann", "secret", "postgres"), "SOCKET", primary.URL("postgres"),
		"LOGIN", "user=ann password=secret", "PRIMARY", portOf(primary), "STANDBY", portOf(standby), "FILES", files,
		"CA", primary.RootCert(), "OTHERROOT", standby.RootCert(), "CLEARING", clearing, "REVOKING", revoking, "OTHERLIST", otherList).Replace
	for name, content := range map[string]string{
		"passwords":       "127.0.0.1:PRIMARY:ann:ann:secret\n*:*:*:*:wrong\n",
		"pg_service.conf": "[shop]\nhost=db.test\nhostaddr=127.0.0.1\nport=PRIMARY\nuser=ann\npassword=secret\nkeepalives=1\n",
	} {
		check(t, os.WriteFile(filepath.Join(files, name), []byte(fill(content)), 0o600))
	}
	const session = `select (current_setting('port'), user, current_database(), (select version from pg_stat_ssl where pid = pg_backend_pid()),
		replace(current_setting('application_name'), 'psql', 'planfront'), current_setting('work_mem'), '2020-01-02 00:00Z'::timestamptz)::text`
	for line := range strings.Lines(strings.TrimSpace(asPsqlDoes)) {
		t.Run("", func(t *testing.T) {
			text, mention, fails := strings.Cut(strings.TrimSpace(line), " => ")
			if variables, rest, found := strings.Cut(text, " | "); found {
				for variable := range strings.FieldsSeq(variables) {
					name, value, _ := strings.Cut(variable, "=")
					t.Setenv(name, fill(value))
				}
				text = rest
			}
			want, psqlErr := exec.Command(primary.Program("psql"), "-XAtw", "-c", session, "-d", fill(text)).CombinedOutput()
			got, err := parseAndAsk(t.Context(), fill(text), session)
			switch {
			case fails != (psqlErr != nil):
				t.Errorf("%spsql says %s", line, want)
			case fails && (err == nil || !strings.Contains(err.Error(), mention) || strings.Contains(err.Error(), "secret")):
				t.Errorf("%sgot %v", line, err)
			case !fails && got+"\n" != string(want):
				t.Errorf("%sgot %s, %v, and psql gives %s", line, got, err, want)
			}
		})
	}
}

func TestWhatCannotBeHonouredIsRefusedByName(t *testing.T) {
	for _, parameter := range []string{
		"gssencmode=require", "replication=database", "client_encoding=LATIN1", "oauth_client_secret=secret", "scram_client_key=secret",
		"sslkeylogfile=keys", "host=@abstract", "sslcrl=/missing", "sslcrl=/missing sslmode=verify-full", "load_balance_hosts=secret",
	} {
		name, _, _ := strings.Cut(parameter, "=")
		_, err := Parse("host=db.test password=secret " + parameter)
		if err == nil || !strings.Contains(err.Error(), name) || strings.Contains(strings.ReplaceAll(err.Error(), name, ""), "secret") {
			t.Errorf("%s: got %v", parameter, err)
		}
	}
	t.Setenv("PGGSSENCMODE", "require")
	if _, err := Parse("host=db.test"); err == nil || !strings.Contains(err.Error(), "PGGSSENCMODE") {
		t.Errorf("got %v", err)
	}
}

func TestAPasswordThatLacksItsEscapesIsNotShown(t *testing.T) {
	for _, text := range []string{
		"password=my secret", "password=my secret=1", "password='my secret", "postgres://db.test?password=my&secret=1", "postgres://ann:secret/shop",
		"ann:secret@db.test/shop", "mysql://ann:secret@db.test/shop?a=b", "host=db.test password=secret channel_binding=always",
	} {
		if _, err := Parse(text); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestAllConnectionsGoToTheServerThatAnswered(t *testing.T) {
	primary, standby := startPair(t)
	servers := map[string]*pgtest.Server{portOf(primary): primary, portOf(standby): standby}
	text := fmt.Sprintf("postgres://ann:secret@%s,%s?load_balance_hosts=random", primary.Addr(), standby.Addr())
	firsts := map[uint16]bool{}
	var address *Address
	for range 64 {
		var err error
		address, err = Parse(text)
		check(t, err)
		firsts[address.Config().Port] = true
	}
	if len(firsts) != 2 {
		t.Errorf("the first server is always %v", firsts)
	}

	ports := make([]string, 6)
	var calls sync.WaitGroup
	for i := range ports {
		calls.Go(func() { ports[i], _ = ask(t.Context(), address, "show port") })
	}
	calls.Wait()
	chosen := address.ForPeer("", "")["port"]
	for _, port := range ports {
		if port != chosen {
			t.Fatalf("the connections went to %q, and other sites are sent to %s", ports, chosen)
		}
	}
	servers[chosen].Stop()
	if port, err := ask(t.Context(), address, "show port"); err == nil {
		t.Errorf("a later connection went to %s", port)
	}
}

func TestANameOfSeveralServersIsResolvedOnce(t *testing.T) {
	server, err := pgtest.StartOnLoopback()
	check(t, err)
	defer server.Stop()
	check(t, exec.Command(server.Program("psql"), "-X", server.URL("postgres"), "-c", "alter user postgres password 'secret'").Run())
	address, err := Parse("user=postgres password=secret host=db.test port=" + portOf(server))
	check(t, err)
	lookups := 0
	for range 2 {
		conn, err := address.Connect(t.Context(), func(config *pgx.ConnConfig) {
			config.LookupFunc = func(context.Context, string) ([]string, error) {
				lookups++
				return []string{"127.0.0.1", "127.0.0.2"}, nil
			}
		})
		check(t, err)
		check(t, conn.Close(t.Context()))
	}
	if peer := address.ForPeer("", ""); lookups != 1 || peer["host"] != "db.test" || peer["hostaddr"] != "127.0.0.1" {
		t.Errorf("after %d lookups, other sites get %v", lookups, peer)
	}
}
