package httpapi_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/httpapi"
)

func TestRequestsQueueForAWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const workers, callers = 3, 100
		var started, answered atomic.Int32
		finish := make(chan struct{})
		config := configFor(func(context.Context, string) error {
			started.Add(1)
			<-finish
			return nil
		})
		config.Workers = workers
		handler := httpapi.New(config)
		var calls sync.WaitGroup
		for range callers {
			calls.Go(func() {
				if call(handler, post("/v1/try", "")).Code == http.StatusOK {
					answered.Add(1)
				}
			})
		}
		synctest.Wait()
		if started.Load() != workers {
			t.Errorf("%d operations run at once, want %d", started.Load(), workers)
		}
		if health := call(handler, httptest.NewRequest(http.MethodGet, "/v1/health", nil)); health.Code != http.StatusOK {
			t.Errorf("health of a busy server: %d", health.Code)
		}
		oversized := post("/v1/try", "")
		oversized.ContentLength = int64(config.Limits.BodyBytes) + 1
		wantFailure(t, call(handler, oversized), http.StatusRequestEntityTooLarge, httpapi.BodyTooLarge, "body_bytes")
		close(finish)
		calls.Wait()
		if answered.Load() != callers {
			t.Errorf("%d of %d callers were answered", answered.Load(), callers)
		}
	})
}

func TestACallerWhoLeavesTheQueueIsNotServed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := httpapi.New(configFor(func(_ context.Context, body string) error {
			if body == "impatient" {
				t.Error("work started for a caller who had left")
			}
			time.Sleep(time.Minute)
			return nil
		}))
		var calls sync.WaitGroup
		calls.Go(func() { call(handler, post("/v1/try", "slow")) })
		synctest.Wait()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		call(handler, post("/v1/try", "impatient").WithContext(ctx))
		calls.Wait()
	})
}

func TestTimeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := configFor(func(ctx context.Context, _ string) error {
			<-ctx.Done()
			return ctx.Err()
		})
		config.Timeout = time.Minute
		response := call(httpapi.New(config), post("/v1/try", ""))
		wantFailure(t, response, http.StatusUnprocessableEntity, api.LimitExceeded, "time limit of 1m0s")
	})
}

func TestWorkStopsWhenTheConnectionCloses(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	var log strings.Builder
	config := configFor(func(work context.Context, _ string) error {
		leave()
		<-work.Done()
		close(stopped)
		return work.Err()
	})
	config.Log = &log
	server := httptest.NewServer(httpapi.New(config))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL+"/v1/try", strings.NewReader("body"))
	if err != nil {
		t.Fatal(err)
	}
	if response, err := server.Client().Do(request); err == nil {
		t.Fatalf("got status %d; closing: %v", response.StatusCode, response.Body.Close())
	}
	<-stopped
	server.Close()
	if log.Len() > 0 {
		t.Errorf("a caller's leaving was logged as a fault: %s", log.String())
	}
}
