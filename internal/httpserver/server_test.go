package httpserver

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"time"
)

const megabyte = 1 << 20

// roomy drops nobody within a test's time.
var roomy = Limits{Connections: 1000, BodyBytes: 1 << 30, AnswerBytes: 1 << 30, StallTimeout: time.Hour, Grace: 200 * time.Millisecond}

var zeros = make([]byte, 32*megabyte)

// sized reads the body, and answers with as many bytes as the path says.
func sized(w http.ResponseWriter, r *http.Request) {
	if _, err := io.Copy(io.Discard, r.Body); err != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	size, _ := strconv.Atoi(r.URL.Path[1:])
	_, _ = w.Write(zeros[:size])
}

type fixture struct {
	*testing.T
	*registry
	address string
}

func start(t *testing.T, limits Limits, handler http.HandlerFunc) fixture {
	t.Parallel()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	server := New(handler, limits)
	go func() { _ = server.Serve(listener) }()
	f := fixture{t, server.registry, listener.Addr().String()}
	t.Cleanup(func() {
		_ = server.Close()
		f.await("everything to be given back", func() bool {
			return len(f.clients)+len(f.paused) == 0 && f.bodies == 0 && f.answers == 0 && f.exempt.client == nil
		})
	})
	return f
}

// longEnough only ends a test that hangs.
const longEnough = 30 * time.Second

func (f fixture) await(what string, condition func() bool) {
	f.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	for begun := time.Now(); !condition(); f.pause() {
		if time.Since(begun) > longEnough {
			f.Fatalf("waited in vain for %s", what)
		}
	}
}

func (f fixture) dial(text string) net.Conn {
	f.Helper()
	conn, err := net.Dial("tcp", f.address)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(longEnough))
	_, _ = io.WriteString(conn, text)
	return conn
}

// post sends only the headers.
func (f fixture) post(bodyBytes, answerBytes int) net.Conn {
	return f.dial(fmt.Sprintf("POST /%d HTTP/1.1\r\nHost: test\r\nContent-Length: %d\r\n\r\n", answerBytes, bodyBytes))
}

func (f fixture) wantAnswer(from io.Reader, size int) {
	f.Helper()
	response, err := http.ReadResponse(bufio.NewReaderSize(from, smallBytes), nil)
	if err != nil {
		f.Errorf("no answer: %v", err)
		return
	}
	defer func() { _ = response.Body.Close() }()
	if body, err := io.ReadAll(response.Body); err != nil || response.StatusCode != http.StatusOK || !bytes.Equal(body, zeros[:size]) {
		f.Errorf("got status %d and %d of %d bytes (error %v)", response.StatusCode, len(body), size, err)
	}
}

func (f fixture) wantServed(bodyBytes, answerBytes int) {
	f.Helper()
	conn := f.post(bodyBytes, answerBytes)
	_, _ = conn.Write(zeros[:bodyBytes])
	f.wantAnswer(conn, answerBytes)
}

const tick = 10 * time.Millisecond

// drip sends pieces one tick apart, until the connection fails.
func drip(conn net.Conn, pieces, pieceBytes int) {
	for range pieces {
		time.Sleep(tick)
		if _, err := conn.Write(zeros[:pieceBytes]); err != nil {
			return
		}
	}
}

// sipper takes a tick for each read.
type sipper struct{ io.Reader }

func (s sipper) Read(p []byte) (int, error) {
	time.Sleep(tick)
	return s.Reader.Read(p[:min(len(p), smallBytes)])
}

func TestStallTimeoutEndsOnlyWithoutProgress(t *testing.T) {
	limits := roomy
	limits.StallTimeout = 500 * time.Millisecond
	f := start(t, limits, sized)
	f.post(10, 0)
	f.post(0, len(zeros))
	slow := f.post(100, 8*megabyte)
	drip(slow, 100, 1)
	f.wantAnswer(sipper{slow}, 8*megabyte)
	f.await("the silent clients to go", func() bool { return len(f.clients) == 1 })
}

func TestWorkMayOutlastStallTimeout(t *testing.T) {
	limits := roomy
	limits.StallTimeout = 300 * time.Millisecond
	f := start(t, limits, func(w http.ResponseWriter, r *http.Request) {
		sized(w, r)
		_, _ = r.Body.Read(make([]byte, 1))
		select {
		case <-r.Context().Done():
			t.Error("the request was cancelled")
		case <-time.After(2 * limits.StallTimeout):
		}
	})
	f.wantServed(0, 0)
	f.wantServed(10, 0)
}

func TestSilentConnectionsGiveWay(t *testing.T) {
	limits := roomy
	limits.Connections = 16
	f := start(t, limits, sized)
	honest := f.post(100*progressBytes, 1)
	var sending sync.WaitGroup
	sending.Go(func() { drip(honest, 100, progressBytes) })
	for range 10 {
		f.dial("")
		f.dial("GET /0 HTTP/1.1\r\nHost: ")
		f.dial("GET /0 HTTP/1.1\r\nHost: test\r\n\r\n")
		f.post(10, 0)
		f.post(0, len(zeros))
		go drip(f.post(megabyte, 0), 1000, 1)
	}
	f.wantServed(10, 10)
	f.locked(func() {
		if len(f.clients) > limits.Connections {
			t.Errorf("%d connections are open", len(f.clients))
		}
	})
	sending.Wait()
	f.wantAnswer(honest, 1)
}

// boundBodies checks at each read that the bodies stay within their limit, which the exempt upload and one read each may pass.
func boundBodies(t *testing.T, largest int, then http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		clients := r.Context().Value(clientKey{}).(*client).registry
		for buffer, err := make([]byte, 4<<10), error(nil); err == nil; {
			_, err = r.Body.Read(buffer)
			clients.locked(func() {
				if clients.bodies > clients.BodyBytes+2*largest {
					t.Errorf("bodies take %d bytes", clients.bodies)
				}
			})
		}
		then(w, r)
	}
}

func TestStalledUploadsGiveWay(t *testing.T) {
	limits := roomy
	limits.BodyBytes = 4 * megabyte
	f := start(t, limits, boundBodies(t, megabyte, sized))
	honest := f.post(150*2*progressBytes, 1)
	drip(honest, 50, 2*progressBytes)
	for range 16 {
		stalled := f.post(megabyte, 0)
		go func() { _, _ = stalled.Write(zeros[:megabyte-1]) }()
	}
	var sending sync.WaitGroup
	sending.Go(func() { drip(honest, 100, 2*progressBytes) })
	f.await("memory to fill", func() bool { return f.bodies >= limits.BodyBytes })
	f.wantServed(megabyte, 1)
	sending.Wait()
	f.wantAnswer(honest, 1)
}

func TestUploadsThatCrawlGiveWay(t *testing.T) {
	limits := roomy
	limits.BodyBytes = megabyte
	f := start(t, limits, sized)
	crawler := f.post(len(zeros), 0)
	_, _ = crawler.Write(zeros[:megabyte+smallBytes])
	go drip(crawler, 10000, progressBytes/4)
	f.await("it to be exempt", func() bool { return f.exempt.client != nil })
	f.wantServed(megabyte, 1)
}

func TestFastUploadsWaitTheirTurn(t *testing.T) {
	limits := roomy
	limits.BodyBytes, limits.Grace = 2*megabyte, longEnough
	var worker sync.Mutex
	f := start(t, limits, boundBodies(t, megabyte, func(w http.ResponseWriter, r *http.Request) {
		worker.Lock()
		defer worker.Unlock()
		time.Sleep(tick)
		sized(w, r)
	}))
	var calls sync.WaitGroup
	for range 24 {
		calls.Go(func() { f.wantServed(megabyte, 1) })
	}
	calls.Wait()
}

func TestUnreadAnswersGiveWay(t *testing.T) {
	limits := roomy
	limits.AnswerBytes = 3 * len(zeros)
	f := start(t, limits, sized)
	var reading sync.WaitGroup
	honest := f.post(0, 16*megabyte)
	reading.Go(func() { f.wantAnswer(sipper{honest}, 16*megabyte) })
	for range 6 {
		_, _ = f.post(0, len(zeros)).Read(make([]byte, 1))
		time.Sleep(limits.Grace)
		f.locked(func() {
			if f.answers > limits.AnswerBytes {
				t.Errorf("answers take %d bytes", f.answers)
			}
		})
	}
	f.wantServed(0, len(zeros))
	reading.Wait()
}
