//go:build js

// Command page runs the ui package in a browser. public/loader.js starts it.
package main

import (
	"errors"
	"runtime/debug"
	"time"

	"github.com/vugu/vugu"
	"github.com/vugu/vugu/domrender"

	"github.com/planfront/planfront/public/examples"
	"github.com/planfront/planfront/ui"
	"github.com/planfront/planfront/wasm/jsvalue"
)

func main() {
	debug.SetGCPercent(400) // the heap is small, and every render replaces most of it
	var err error
	if job := jsvalue.Global("unpackJob"); job.Truthy() {
		err = unpack(job)
	} else {
		err = run()
	}
	if err != nil {
		panic(err) // the loader tells the user
	}
}

// updater changes the page from outside vugu's own events, and has it redrawn.
type updater func(change func(*ui.App))

func run() error {
	scenarios, err := examples.All()
	if err != nil {
		return err
	}
	renderer, err := newRenderer()
	if err != nil {
		return err
	}
	events := renderer.EventEnv()
	builder, err := vugu.NewBuildEnv(events)
	if err != nil {
		return err
	}

	var app *ui.App
	update := func(change func(*ui.App)) {
		events.Lock()
		defer events.UnlockRender()
		change(app)
	}
	// Most reports only move the progress bar, which is not worth redrawing the page for.
	advance := func(change func(*ui.App)) {
		events.Lock()
		before, _ := app.Progress()
		change(app)
		if text, share := app.Progress(); text == before {
			events.UnlockOnly()
			report(element(".status progress").Set("value", share))
		} else {
			events.UnlockRender()
		}
	}
	loader := jsvalue.Global("planfront")
	engine := &engine{loader: loader, update: update, advance: advance, animate: animator(events, func() *ui.App { return app })}
	app = ui.New(newBrowser(loader, update), engine, scenarios)
	if embed := loader.Get("embed"); embed.Truthy() {
		app.Embed(embed.Get("scenario").String(), embed.Get("editable").Truthy())
	} else {
		app.Start(fragment(), stored(), narrow())
		err = errors.Join(watchFiles(update), watchAddress(update))
	}
	if err := errors.Join(err, watchEditors(engine, update), watchNotice(update), watchPane()); err != nil {
		return err
	}

	root := &ui.Page{App: app}
	for running := true; running; running = renderer.EventWait() {
		built := builder.RunBuild(root)
		ui.Mend(built)
		if err := renderer.Render(built); err != nil {
			return err
		}
		app.Settle()
	}
	return nil
}

// animator returns an updater that draws all the changes of a short while at once.
func animator(events vugu.EventEnv, app func() *ui.App) updater {
	const frame = 35 * time.Millisecond
	due := false
	return func(change func(*ui.App)) {
		events.Lock()
		defer events.UnlockOnly()
		change(app())
		if !due {
			due = true
			time.AfterFunc(frame, func() {
				events.Lock()
				defer events.UnlockRender()
				due = false
			})
		}
	}
}

// newRenderer keeps vugu from loading its script with eval, which a strict
// content policy forbids. page.js holds that script already.
func newRenderer() (*domrender.JSRenderer, error) {
	window := jsvalue.Global("window")
	eval := window.Get("eval")
	if err := window.Set("eval", jsvalue.Func(func(jsvalue.Value) {})); err != nil {
		return nil, err
	}
	renderer, err := domrender.New("#page")
	return renderer, errors.Join(err, window.Set("eval", eval))
}
