package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/chromedp/chromedp"

	"github.com/planfront/planfront/bench/harness"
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
func (s settings) inChromium(scenarios string) func(context.Context) outcome {
	routes := http.NewServeMux()
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><script src="go.js"></script>`)
	})
	for route, file := range map[string]string{"/go.js": s.wasmExec, "/timer.wasm": s.wasm, "/scenarios": scenarios} {
		routes.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, file) })
	}
	return func(ctx context.Context) (o outcome) {
		server := httptest.NewServer(routes)
		defer server.Close()
		ctx, stop := chromium.Start(ctx)
		defer stop()
		harness.Check(chromedp.Do(ctx, chromedp.Navigate(server.URL)))
		runs := harness.Must(chromedp.Run(ctx, chromedp.Evaluate[string](runTimer, chromedp.EvalAwaitPromise)))
		err := json.Unmarshal([]byte(runs), &o.runs)
		harness.Require(err == nil, "%.80s: %v", runs, err)
		return o
	}
}
