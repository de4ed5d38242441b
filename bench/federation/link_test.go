package main

import (
	"bytes"
	"io"
	"net"
	"path/filepath"
	"testing"
	"time"
)

// A busy machine can only make a relay slower, so the test has no upper limit.
func TestProxyDelaysAndCounts(t *testing.T) {
	socket := filepath.Join(t.TempDir(), "echo")
	server, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	go func() {
		if conn, err := server.Accept(); err == nil {
			_, _ = io.Copy(conn, conn)
		}
	}()
	r, err := startProxy(socket, link{roundTrip: 40 * time.Millisecond, mbps: 8})
	if err != nil {
		t.Fatal(err)
	}
	defer r.stop()

	start := time.Now()
	client, err := net.Dial("tcp", r.listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	sent := bytes.Repeat([]byte("0123456789"), 10_000)
	got := make([]byte, len(sent))
	if _, err := client.Write(sent); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadFull(client, got); err != nil || !bytes.Equal(got, sent) {
		t.Fatalf("the echo differs (error %v)", err)
	}
	if elapsed, least := time.Since(start), (40+40+100)*time.Millisecond; elapsed < least {
		t.Errorf("took %v, but a handshake, a round trip and 100 kB at 8 Mbit/s take %v", elapsed, least)
	}
	if got := r.bytes.Load(); got != 200_000 {
		t.Errorf("counted %d bytes, want 200000", got)
	}
}
