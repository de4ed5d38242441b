package pgskyline_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/pgskyline"
	"github.com/planfront/planfront/internal/pgtest"
	"github.com/planfront/planfront/internal/postgres"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	check(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// ask runs statements and returns the first value that the last one gives, if any.
func ask(t *testing.T, conn *pgx.Conn, sql string) string {
	t.Helper()
	results, err := conn.PgConn().Exec(t.Context(), sql).ReadAll()
	check(t, err)
	if rows := results[len(results)-1].Rows; len(rows) > 0 {
		return string(rows[0][0])
	}
	return ""
}

func open(t *testing.T, url, table string) (api.SkylineSession, error) {
	site, err := postgres.NewSite("eu", url)
	if err != nil {
		return nil, err
	}
	return pgskyline.Source{Site: site, Table: table}.Open(t.Context(), api.SkylineQuery{Minimize: []string{"price"}, Floor: 0.5})
}

func TestReadingASite(t *testing.T) {
	server, err := pgtest.Start()
	check(t, err)
	defer server.Stop()
	url := server.URL("postgres")
	admin := connect(t, url)
	ask(t, admin, "create table offers as select id, id * 10 as price from generate_series(1, 3) id")

	t.Run("leaves nothing for a pooler's next client", func(t *testing.T) {
		pooler, err := server.StartPooler(pgtest.TransactionPooling, 1)
		check(t, err)
		defer pooler.Stop()
		ask(t, admin, "create view locking as select * from offers where pg_try_advisory_lock(7)")
		const state = `select ((select count(*) from pg_prepared_statements), (select count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()),
			current_setting('planfront.id', true), array(select (name, setting) from pg_settings where source in ('session', 'client') order by name))`
		next := connect(t, pooler.URL("postgres"))
		before := ask(t, next, state)
		for _, table := range []string{"offers", "locking", "missing"} {
			session, err := open(t, pooler.URL("postgres"), table)
			if table != "missing" {
				check(t, err)
				reply, err := session.Exchange(t.Context(), api.SkylineMessage{Count: true, Low: true, Candidates: 5})
				if err != nil || len(reply.Tuples) != 1 {
					t.Errorf("%s gave %+v, %v", table, reply, err)
				}
				session.Close()
			}
			if after := ask(t, next, state); after != before {
				t.Errorf("after %s the connection has %s, and it had %s", table, after, before)
			}
		}
	})

	t.Run("never writes", func(t *testing.T) {
		ask(t, admin, `create table written (x int);
			create function writer() returns int language sql as 'insert into written values (1) returning x';
			create view writing as select * from offers where (select writer()) = 1`)
		if _, err := open(t, url, "writing"); err == nil || !strings.Contains(err.Error(), "read-only") {
			t.Errorf("got %v", err)
		}
	})

	t.Run("sees a table that is being reloaded whole", func(t *testing.T) {
		loader := connect(t, url)
		ask(t, loader, "begin; truncate offers; insert into offers select id, id from generate_series(1, 5) id")
		rows := make(chan int, 1)
		go func() {
			defer close(rows)
			if session, err := open(t, url, "offers"); err == nil {
				defer session.Close()
				rows <- session.Rows()
			}
		}()
		for len(rows) == 0 && ask(t, admin, "select count(*) from pg_locks where not granted") == "0" {
			time.Sleep(5 * time.Millisecond)
		}
		ask(t, loader, "commit")
		if got := <-rows; got != 5 {
			t.Errorf("got %d rows, want 5", got)
		}
	})

	t.Run("reads what cannot be locked", func(t *testing.T) {
		ask(t, admin, `create materialized view stored as select 1 as id, 1 as price;
			create role clerk; grant select (id, price) on offers to clerk;
			create view narrow as select id, price from offers; alter view narrow owner to clerk`)
		for _, table := range []string{"stored", "narrow"} {
			session, err := open(t, url, table)
			check(t, err)
			session.Close()
		}
	})
}
