package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/chromedp/chromedp"

	"github.com/planfront/planfront/internal/chromium"
)

// runTimer hands the timer its scenarios and takes its runs, through globals.
const runTimer = `(async () => {
	const go = new Go();
	globalThis.scenarios = await (await fetch("scenarios")).text();
	await go.run((await WebAssembly.instantiateStreaming(fetch("timer.wasm"), go.importObject)).instance);
	return globalThis.runs ?? "the timer failed";
})()`

// inChromium runs the WebAssembly timer in a new browser, which has compiled nothing yet.
func (s settings) inChromium(scenarios string) func(context.Context) (outcome, error) {
	routes := http.NewServeMux()
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><script src="go.js"></script>`)
	})
	for route, file := range map[string]string{"/go.js": s.wasmExec, "/timer.wasm": s.wasm, "/scenarios": scenarios} {
		routes.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, file) })
	}
	return func(ctx context.Context) (o outcome, err error) {
		server := httptest.NewServer(routes)
		defer server.Close()
		ctx, stop := chromium.Start(ctx)
		defer stop()
		if err := chromedp.Do(ctx, chromedp.Navigate(server.URL)); err != nil {
			return o, err
		}
		runs, err := chromedp.Run(ctx, chromedp.Evaluate[string](runTimer, chromedp.EvalAwaitPromise))
		if err != nil {
			return o, err
		}
		if err := json.Unmarshal([]byte(runs), &o.runs); err != nil {
			return o, fmt.Errorf("%.80s: %w", runs, err)
		}
		return o, nil
	}
}
