package postgres

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/planfront/planfront/internal/pgtest"
)

// A URL either keeps the password apart from what messages show, or is refused without being quoted.
func TestPasswordWithSpecialCharacters(t *testing.T) {
	for _, password := range []string{"secret", "#secret", "12#secret", "12/secret", "/secret", "12?secret", "12?a=secret", "p@secret", "%secret", "p secret", "p@x/secret", "12/x?secret@y=z"} {
		site, err := NewSite("eu", "postgres://app:"+password+"@db.example/shop")
		switch {
		case err != nil && strings.Contains(err.Error(), "secret"):
			t.Errorf("%s: %v", password, err)
		case err == nil && (site.config.Password != password || site.config.Host != "db.example"):
			t.Errorf("%s was read as the password %q at %q", password, site.config.Password, site.config.Host)
		}
	}
}

func TestPasswordIsThatOfTheServerThatAnswered(t *testing.T) {
	server, err := pgtest.StartWith(pgtest.Options{Loopback: true})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	admin, err := pgconn.Connect(t.Context(), server.URL("postgres"))
	if err == nil {
		err = errors.Join(admin.Exec(t.Context(), "create user ann password 'secret'").Close(), admin.Close(t.Context()))
	}
	if err != nil {
		t.Fatal(err)
	}
	_, port, _ := net.SplitHostPort(server.Addr())
	folder := t.TempDir()
	passwords := filepath.Join(folder, "passwords")
	if err := os.WriteFile(passwords, []byte("127.0.0.1:*:*:ann:secret\n*:*:*:*:other\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	site, err := NewSite("eu", fmt.Sprintf("user=ann dbname=postgres host=%s,127.0.0.1 port=%s passfile=%s", folder, port, passwords))
	if err != nil {
		t.Fatal(err)
	}
	conn, err := site.ReachedAt("inner").Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if err := conn.Close(t.Context()); err != nil || site.config.Password != "secret" || site.ForPeer()["host"] != "127.0.0.1" {
		t.Errorf("other sites get %q and %v (error %v)", site.config.Password, site.ForPeer(), err)
	}
}
