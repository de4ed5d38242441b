// Package httpapi is Planfront's HTTP API: one handler that planfront serve
// and the Cloudflare Worker share.
package httpapi

import (
	_ "embed" // for the generated documents
	"io"
	"log"
	"maps"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

//go:generate go run ./specgen

var (
	//go:embed openapi.json
	openAPI []byte
	//go:embed scenario.schema.json
	scenarioSchema []byte
)

// Prefix starts the path of every route.
const Prefix = "/v1/"

// TokenVariable names the environment variable or secret that holds the token.
const TokenVariable = "PLANFRONT_TOKEN"

// Config is what differs between hosts.
type Config struct {
	// Operations each get a route.
	Operations []Operation
	// Limits caps every request.
	Limits Limits
	// Token, unless empty, is the bearer token that operations require.
	Token string
	// Workers is how many operations run at once, at least 1. The rest wait.
	Workers int
	// Timeout, unless zero, caps the time that one operation runs.
	Timeout time.Duration
	// Log receives faults of the server's own, never a request's content.
	Log io.Writer
}

// Health is the answer of the health route.
type Health struct {
	// Status is always "ok".
	Status string `json:"status"`
	// Operations names the operations that this server offers.
	Operations []string `json:"operations"`
	// Limits are this server's caps on a request.
	Limits Limits `json:"limits"`
}

type route struct {
	methods []string
	// answer sends the response, or sends nothing and returns an error.
	answer func(http.ResponseWriter, *http.Request) error
}

type handler struct {
	Config
	routes  map[string]route
	log     *log.Logger
	running slots
}

// New returns the handler of every route. Its host must bound the bodies and answers that are under way.
func New(config Config) http.Handler {
	h := &handler{
		Config:  config,
		log:     log.New(config.Log, "", log.LstdFlags),
		running: make(slots, config.Workers),
	}
	health := Health{Status: "ok", Limits: h.Limits}
	for _, op := range h.Operations {
		health.Operations = append(health.Operations, op.Name)
	}
	read := []string{http.MethodGet, http.MethodHead}
	h.routes = map[string]route{
		Prefix + "health":               {read, document(plainReply(http.StatusOK, health).body)},
		Prefix + "openapi.json":         {read, document(openAPI)},
		Prefix + "scenario.schema.json": {read, document(scenarioSchema)},
	}
	for _, op := range config.Operations {
		h.routes[Prefix+op.Name] = route{[]string{http.MethodPost}, h.operation(op)}
	}
	return h
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Any origin may call: the API has no cookies and keeps no state.
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if r.Method == http.MethodOptions {
		preflight(w)
		return
	}
	defer func() {
		if cause := recover(); cause != nil {
			h.log.Printf("panic: %v\n%s", cause, debug.Stack())
			internalFailure().send(w)
		}
	}()
	if err := h.dispatch(w, r); err != nil {
		h.failure(r.Context(), err).send(w)
	}
}

func (h *handler) dispatch(w http.ResponseWriter, r *http.Request) error {
	found, ok := h.routes[r.URL.Path]
	if !ok {
		paths := strings.Join(slices.Sorted(maps.Keys(h.routes)), ", ")
		return refuse(NotFound, "there is no such route; the routes are %s", paths)
	}
	if !slices.Contains(found.methods, r.Method) {
		w.Header().Set("Allow", strings.Join(found.methods, ", ")+", OPTIONS")
		return refuse(MethodNotAllowed, "%s takes %s", r.URL.Path, found.methods[0])
	}
	return found.answer(w, r)
}

func preflight(w http.ResponseWriter) {
	w.Header().Set("Access-Control-Allow-Methods", "GET, POST")
	w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
	w.Header().Set("Access-Control-Max-Age", "86400")
	w.WriteHeader(http.StatusNoContent)
}

func document(text []byte) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, _ *http.Request) error {
		reply{http.StatusOK, jsonType, text}.send(w)
		return nil
	}
}
