package pgtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

func TestServerAnswersUntilStopped(t *testing.T) {
	server, err := Start()
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	conn, err := pgx.Connect(t.Context(), server.URL("postgres"))
	if err != nil {
		t.Fatal(err)
	}
	var addresses string
	if err := conn.QueryRow(t.Context(), "show listen_addresses").Scan(&addresses); err != nil || addresses != "" {
		t.Fatalf("the server listens on %q (error %v), want only its socket", addresses, err)
	}

	server.Stop()
	if err := conn.Ping(t.Context()); err == nil {
		t.Error("the server still answers")
	}
	if _, err := os.Stat(server.home); !os.IsNotExist(err) {
		t.Errorf("its folder is left: %v", err)
	}
}

func TestNewestServerIsChosen(t *testing.T) {
	root := t.TempDir()
	pattern := filepath.Join(root, "*", "bin")
	if _, err := firstWithServer(newestFirst(pattern)); err == nil || !strings.Contains(err.Error(), "install postgresql") {
		t.Errorf("with no server, got %v; want what to install", err)
	}
	for _, program := range []string{"9.6/bin/initdb", "9.6/bin/postgres", "15/bin/initdb", "15/bin/postgres", "17/bin/psql"} {
		path := filepath.Join(root, program)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := firstWithServer(newestFirst(pattern)); got != filepath.Join(root, "15", "bin") {
		t.Errorf("got %q (error %v), want version 15", got, err)
	}
}
