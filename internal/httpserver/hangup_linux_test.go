package httpserver

import (
	"io"
	"net/http"
	"testing"
	"time"
)

func TestLeavingCancelsTheRequest(t *testing.T) {
	begun, cancelled := make(chan bool), make(chan bool)
	f := start(t, roomy, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.ReadFull(r.Body, make([]byte, 10))
		begun <- true
		select {
		case <-r.Context().Done():
			cancelled <- true
		case <-time.After(longEnough):
			cancelled <- false
		}
	})
	for name, c := range map[string]struct{ bodyBytes, laterBytes int }{
		"after the body": {10, 0}, "with the body unread": {20, 10}, "after bytes beyond the body": {10, 2},
	} {
		conn := f.post(c.bodyBytes, 0)
		_, _ = conn.Write(zeros[:10])
		<-begun
		_, _ = conn.Write(zeros[:c.laterBytes])
		_ = conn.Close()
		if !<-cancelled {
			t.Errorf("a client that left %s went unnoticed", name)
		}
	}
}
