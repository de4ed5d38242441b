package pgtest

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// running stops what was started when the test ends.
func running[T interface{ Stop() }](started T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(started.Stop)
		return started
	}
}

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// last runs statements and returns the first value of the last one, if it has any.
func last(t *testing.T, conn *pgx.Conn, sql string) string {
	t.Helper()
	results, err := conn.PgConn().Exec(t.Context(), sql).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	if rows := results[len(results)-1].Rows; len(rows) > 0 {
		return string(rows[0][0])
	}
	return ""
}

func expect(t *testing.T, conn *pgx.Conn, sql, want string) {
	t.Helper()
	if got := last(t, conn, sql); got != want {
		t.Errorf("%s: got %q, want %q", sql, got, want)
	}
}

func TestVersionsHaveSettingsExtensionsAndTLS(t *testing.T) {
	for _, version := range []int{Oldest, Newest} {
		t.Run(fmt.Sprint(version), func(t *testing.T) {
			t.Parallel()
			server := running(StartWith(Options{Version: version, TLS: true, Settings: []string{"wal_level=logical", "jit=on"}}))(t)
			last(t, connect(t, server.URL("postgres")), "create extension postgres_fdw; create extension citext; create user ann password 'secret'")
			conn := connect(t, server.LoopbackURL("ann", "secret", "postgres")+"?sslmode=verify-full&sslrootcert="+server.RootCert())
			expect(t, conn, "select current_setting('server_version_num')::int / 10000", fmt.Sprint(version))
			expect(t, conn, "select current_setting('wal_level') || ' ' || current_setting('jit')", "logical on")
			if version == Newest {
				expect(t, conn, `select 'a' < 'B' collate "en-x-icu"`, "t")
			}
		})
	}
}

func TestAbsentVersionSaysHowToInstall(t *testing.T) {
	if _, err := StartWith(Options{Version: 7}); err == nil || !strings.Contains(err.Error(), "scripts/tools.sh test") {
		t.Errorf("got %v", err)
	}
}

func TestCrashEmptiesOnlyUnloggedTables(t *testing.T) {
	t.Parallel()
	server := running(Start())(t)
	last(t, connect(t, server.URL("postgres")), "create table kept as select 1; create unlogged table lost as select 1")
	if err := server.Crash(); err != nil {
		t.Fatal(err)
	}
	expect(t, connect(t, server.URL("postgres")), "select ((select count(*) from kept), (select count(*) from lost))", "(1,0)")
}

func TestStandbyFollowsItsPrimary(t *testing.T) {
	t.Parallel()
	primary := running(StartOnLoopback())(t)
	standby := running(primary.StartStandby())(t)
	last(t, connect(t, primary.URL("postgres")), "create user ann password 'secret'")
	if err := standby.CatchUp(); err != nil {
		t.Fatal(err)
	}
	expect(t, connect(t, standby.LoopbackURL("ann", "secret", "postgres")), "select pg_is_in_recovery()", "t")
}

func TestPoolerSharesConnectionsByItsMode(t *testing.T) {
	t.Parallel()
	server := running(Start())(t)
	last(t, connect(t, server.URL("postgres")), "set password_encryption = 'scram-sha-256'; create user ann password 'secret'")
	for mode, wantShared := range map[PoolMode]bool{TransactionPooling: true, SessionPooling: false} {
		pooler := running(server.StartPooler(mode, 2))(t)
		expect(t, connect(t, pooler.URL("postgres")), "select current_user", superuser)
		backend := func() string {
			return last(t, connect(t, pooler.LoopbackURL("ann", "secret", "postgres")), "select pg_backend_pid()")
		}
		if first, second := backend(), backend(); (first == second) != wantShared {
			t.Errorf("in %s mode, two clients have the backends %s and %s", mode, first, second)
		}
	}
}

func TestRelayFreezesAndThaws(t *testing.T) {
	t.Parallel()
	relay := running(running(Start())(t).StartRelay())(t)
	url := relay.LoopbackURL(superuser, "", "postgres")
	old := connect(t, url)

	seen, answered := make(chan struct{}), make(chan error, 1)
	relay.OnText("needle", func() {
		relay.FreezeExisting()
		close(seen)
	})
	go func() { answered <- old.PgConn().Exec(t.Context(), "select 'needle'").Close() }()
	<-seen
	expect(t, connect(t, url), "select count(*) from pg_stat_activity where query = 'select ''needle'''", "0")

	relay.Freeze()
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := pgx.Connect(ctx, url); err == nil || len(answered) > 0 {
		t.Fatal("the frozen relay forwards")
	}
	relay.Thaw()
	if err := <-answered; err != nil {
		t.Error(err)
	}
}

func TestRelayFindsTextAcrossChunks(t *testing.T) {
	relay := &Relay{hooks: []hook{{text: []byte("needle")}}}
	if due := relay.takeHooks([]byte("a needle"), []byte(" passed")); len(due) != 0 {
		t.Error("text that had passed was found")
	}
	if due := relay.takeHooks([]byte("a nee"), []byte("dle")); len(due) != 1 {
		t.Error("split text was missed")
	}
}
