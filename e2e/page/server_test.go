package page_test

import (
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// server is a plain file server: it does not compress, and sends no caching or CORS headers.
type server struct {
	*http.ServeMux
	url   string
	close func()

	mutex sync.Mutex
	// sent counts the bytes of the bodies by file name.
	sent map[string]int
}

// sitePath is the sub-path that every server holds the built site under.
const sitePath = "/tools/planfront/"

func newServer(t *testing.T) *server {
	s := startServer()
	t.Cleanup(s.close)
	return s
}

func startServer() *server {
	s := &server{ServeMux: http.NewServeMux(), sent: map[string]int{}}
	s.Handle(sitePath, siteFiles())
	s.HandleFunc("/favicon.ico", func(http.ResponseWriter, *http.Request) {})
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.ServeHTTP(countingWriter{w, s, path.Base(r.URL.Path)}, r)
	}))
	s.url, s.close = listening.URL, listening.Close
	return s
}

func siteFiles() http.Handler {
	return http.StripPrefix(sitePath, http.FileServer(http.Dir(filepath.Join(dist, "site"))))
}

func (s *server) page() string { return s.url + sitePath }

// otherSite is the server's address under a name that browsers treat as another site.
func (s *server) otherSite() string { return strings.Replace(s.url, "127.0.0.1", "localhost", 1) }

// put serves a text at a path, with the policy unless that is empty.
func (s *server) put(at, policy, text string) {
	s.Handle(at, withPolicy(policy, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if strings.HasSuffix(at, ".html") {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
		}
		_, _ = w.Write([]byte(text))
	})))
}

func withPolicy(policy string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if policy != "" {
			w.Header().Set("Content-Security-Policy", policy)
		}
		next.ServeHTTP(w, r)
	})
}

// bytesSent sums the files whose names end in suffix.
func (s *server) bytesSent(suffix string) (total int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for name, bytes := range s.sent {
		if strings.HasSuffix(name, suffix) {
			total += bytes
		}
	}
	return total
}

type countingWriter struct {
	http.ResponseWriter
	server *server
	name   string
}

func (w countingWriter) Write(data []byte) (int, error) {
	w.server.mutex.Lock()
	w.server.sent[w.name] += len(data)
	w.server.mutex.Unlock()
	return w.ResponseWriter.Write(data)
}
