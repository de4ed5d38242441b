package http_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/planfront/planfront/internal/httpapi"
)

// writeSite makes a small site in dir/site, with a file outside it.
func writeSite(t *testing.T, dir string) string {
	site := filepath.Join(dir, "site")
	writeFile(t, filepath.Join(site, "index.html"), "<title>the page</title>")
	writeFile(t, filepath.Join(site, "examples", "shop.json"), smallQuery)
	writeFile(t, filepath.Join(dir, "outside.txt"), "not part of the site")
	return site
}

func wantSite(t *testing.T, h *host) {
	t.Helper()
	for path, want := range map[string]string{"/": "<title>the page</title>", "/examples/shop.json": smallQuery} {
		if got := h.get(t, path); got.body != want || got.header.Get("Access-Control-Allow-Origin") != "*" {
			t.Errorf("%s: got %+v", path, got)
		}
	}
	for _, path := range []string{"/missing.js", "/examples/", "/../outside.txt", "/%2e%2e/outside.txt"} {
		if err := fails(httpapi.NotFound)(h.get(t, path)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	check(t, isHealthy(h.get(t, "/v1/health")))
}

func TestSiteFromTheFlag(t *testing.T) {
	wantSite(t, launchServe(t, serveCommand(t, cliPath(), "--site-dir", writeSite(t, t.TempDir()))))
}

func TestSiteBesideTheLinkedProgram(t *testing.T) {
	dir := t.TempDir()
	writeSite(t, dir)
	program, link := filepath.Join(dir, "planfront"), filepath.Join(t.TempDir(), "planfront")
	check(t, os.WriteFile(program, []byte(readFile(t, cliPath())), 0o755))
	check(t, os.Symlink(program, link))
	wantSite(t, launchServe(t, serveCommand(t, link)))
}

func TestServeListensOnLoopbackByDefault(t *testing.T) {
	if help := output(t, exec.Command(cliPath(), "serve", "--help")); !strings.Contains(help, `(default "127.0.0.1:8080")`) {
		t.Errorf("the help says:\n%s", help)
	}
}

func TestServeRefusesToStart(t *testing.T) {
	taken := strings.TrimPrefix(startServe(t, "").url, "http://")
	for mention, flags := range map[string][]string{
		"holds no index.html":    {"--site-dir", t.TempDir()},
		"choose another address": {"--addr", taken},
	} {
		printed, err := serveCommand(t, cliPath(), flags...).CombinedOutput()
		if err == nil || !strings.Contains(string(printed), mention) {
			t.Errorf("%v: %v, and it printed %q", flags, err, printed)
		}
	}
}

func TestInterruptLetsARequestFinish(t *testing.T) {
	h := startServe(t, "")
	address := strings.TrimPrefix(h.url, "http://")
	connection := must(net.Dial("tcp", address))(t)
	defer func() { check(t, connection.Close()) }()
	replies := bufio.NewReader(connection)
	wantStatus := func(want int) {
		reply := must(http.ReadResponse(replies, nil))(t) //nolint:bodyclose // closed with the connection
		if reply.StatusCode != want {
			t.Fatalf("got status %d, want %d", reply.StatusCode, want)
		}
	}

	// The server asks for the body once the request is in its hands.
	fmt.Fprintf(connection, "POST /v1/optimize HTTP/1.1\r\nHost: %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", address, len(smallQuery))
	wantStatus(http.StatusContinue)
	check(t, h.process.Process.Signal(os.Interrupt))
	for accepting(address) {
		time.Sleep(time.Millisecond)
	}
	must(io.WriteString(connection, smallQuery))(t)
	wantStatus(http.StatusOK)
	check(t, h.process.Wait())
}

func accepting(address string) bool {
	connection, err := net.Dial("tcp", address)
	return err == nil && connection.Close() == nil
}
