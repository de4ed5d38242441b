package http_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/planfront/planfront/core/api"
)

// patience only ends a test that hangs. It is less than a silent client is given.
const patience = 40 * time.Second

// startOneWorker starts planfront serve with one processor, and a large file in its site.
func startOneWorker(t *testing.T) *host {
	site := writeSite(t, t.TempDir())
	check(t, os.WriteFile(filepath.Join(site, "large.wasm"), make([]byte, 16<<20), 0o644))
	process := serveCommand(t, cliPath(), "--site-dir", site)
	process.Env = []string{"GOMAXPROCS=1"}
	return launchServe(t, process)
}

// begin opens a connection and sends text on it.
func (h *host) begin(t *testing.T, text string) net.Conn {
	t.Helper()
	conn := must(net.Dial("tcp", strings.TrimPrefix(h.url, "http://")))(t)
	t.Cleanup(func() { _ = conn.Close() })
	check(t, conn.SetDeadline(time.Now().Add(patience)))
	must(io.WriteString(conn, text))(t)
	return conn
}

func (c call) wire() string {
	return fmt.Sprintf("POST /v1/%s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", c.operation, len(c.body), c.body)
}

// wantAnswerBegun reads no more than the headers.
func wantAnswerBegun(t *testing.T, conn net.Conn) {
	t.Helper()
	reply := must(http.ReadResponse(bufio.NewReader(conn), nil))(t) //nolint:bodyclose // closed with the connection
	if reply.StatusCode != http.StatusOK {
		t.Fatalf("got status %d: %.200s", reply.StatusCode, must(io.ReadAll(reply.Body))(t))
	}
}

func TestSilentClientsBlockNobody(t *testing.T) {
	h, small := startOneWorker(t), call{"optimize", smallQuery}.wire()
	for range 40 {
		h.begin(t, "")
		h.begin(t, small[:20])
		h.begin(t, small[:len(small)-1])
	}
	wantAnswerBegun(t, h.begin(t, small))

	// This answer is more than the system buffers for a connection.
	const repeats = 8
	long := callOf(t, "path", api.PathRequest{XML: "<a>" + strings.Repeat("x", 1<<20) + "</a>", Queries: slices.Repeat([]string{"string(/a)"}, repeats)})
	for range 10 {
		wantAnswerBegun(t, h.begin(t, long.wire()))
		wantAnswerBegun(t, h.begin(t, "GET /large.wasm HTTP/1.1\r\nHost: localhost\r\n\r\n"))
	}
	wantAnswerBegun(t, h.begin(t, small))
}

func TestCallersWhoLeaveFreeTheWorker(t *testing.T) {
	h := startOneWorker(t)
	endless := callOf(t, "optimize", spread(star(60), 60, 8, api.Search{Method: api.NSGA2, Generations: 100000, Budget: h.limits.Budget}))
	var callers []net.Conn
	for range 12 {
		callers = append(callers, h.begin(t, endless.wire()))
	}
	check(t, callers[0].SetReadDeadline(time.Now().Add(500*time.Millisecond)))
	if n, _ := callers[0].Read(make([]byte, 1)); n > 0 {
		t.Fatal("the work that should last has ended")
	}
	for _, caller := range callers {
		// Some clients end a body with a line break that it does not count.
		must(io.WriteString(caller, "\r\n"))(t)
		check(t, caller.Close())
	}
	wantAnswerBegun(t, h.begin(t, call{"optimize", smallQuery}.wire()))
}
