//go:build js

package main

import (
	"strings"
	"time"

	"github.com/planfront/planfront/ui"
	"github.com/planfront/planfront/ui/draft"
	"github.com/planfront/planfront/wasm/jsvalue"
)

// browser implements ui.Host.
type browser struct {
	loader jsvalue.Value
	update updater
	// copied and copyRefused settle the clipboard's promises.
	copied, copyRefused jsvalue.Value
}

func newBrowser(loader jsvalue.Value, update updater) *browser {
	notify := func(notice string) jsvalue.Value {
		return jsvalue.Func(func(jsvalue.Value) { update(func(app *ui.App) { app.Notify(notice) }) })
	}
	return &browser{loader: loader, update: update, copied: notify("Copied"), copyRefused: notify("The browser did not allow copying")}
}

func element(selector string) jsvalue.Value {
	return jsvalue.Global("document").Call("querySelector", selector)
}

func editor(part draft.Part) jsvalue.Value { return element("#editor-" + string(part)) }

func fragment() string { return jsvalue.Global("location").Get("hash").String() }

// narrow reports whether the styles put the inputs above the results.
func narrow() bool {
	return jsvalue.Global("window").Call("matchMedia", "(width < 900px)").Get("matches").Truthy()
}

// report logs a failed call that the page can do without.
func report(err error) {
	if err != nil {
		jsvalue.Global("console").Call("error", err.Error())
	}
}

func (b *browser) SetText(part draft.Part, text string) {
	report(editor(part).Set("value", text))
	report(editor(part).Call("scrollTo", 0, 0).Err())
}

func (b *browser) MoveCaret(part draft.Part, offset int) {
	// Browsers scroll to the caret when an editor gains the focus.
	report(editor(part).Call("setSelectionRange", offset, offset).Err())
	report(editor(part).Call("focus").Err())
}

func (b *browser) ResetFields() {
	if form := element("form"); form.Truthy() {
		report(form.Call("reset").Err())
	}
}

// stored is empty where the browser forbids storage.
func stored() string {
	return jsvalue.Global("sessionStorage").Call("getItem", draft.StorageKey).String()
}

func (b *browser) Store(stored string) {
	storage := jsvalue.Global("sessionStorage")
	if storage.Call("setItem", draft.StorageKey, stored).Err() != nil {
		storage.Call("removeItem", draft.StorageKey) // past the quota, an older draft must not come back
	}
	if fragment() != "" {
		report(jsvalue.Global("history").Call("replaceState", nil, "", b.Address()).Err())
	}
}

func (b *browser) SetLink(fragment string) {
	report(element("#full-page").Set("href", b.Address()+"#"+fragment))
}

func (b *browser) Address() string {
	address, _, _ := strings.Cut(jsvalue.Global("location").Get("href").String(), "#")
	return strings.TrimSuffix(address, "?embed")
}

func (b *browser) Reveal(selector string) {
	target := element(selector)
	if !target.Truthy() {
		return
	}
	pane := target.Call("closest", ".pane")
	inner, outer := target.Call("getBoundingClientRect"), pane.Call("getBoundingClientRect")
	shift := func(start, end string) int {
		before, after := inner.Get(start).Int()-outer.Get(start).Int(), inner.Get(end).Int()-outer.Get(end).Int()
		if before >= 0 && after <= 0 {
			return 0
		}
		return (before + after) / 2
	}
	report(pane.Call("scrollBy", shift("left", "right"), shift("top", "bottom")).Err())
}

func (b *browser) After(pause time.Duration, action func()) {
	time.AfterFunc(pause, func() { b.update(func(*ui.App) { action() }) })
}

func (b *browser) Focus(selector string) { report(element(selector).Call("focus").Err()) }

func (b *browser) ChooseFiles() { report(element("#files").Call("click").Err()) }

func (b *browser) Copy(text string) {
	if jsvalue.Global("navigator").Get("clipboard").Call("writeText", text).Call("then", b.copied, b.copyRefused).Err() != nil {
		jsvalue.Global("window").Call("setTimeout", b.copyRefused) // pages on plain HTTP have no clipboard
	}
}

func (b *browser) Download(name, mediaType, text string) {
	report(b.loader.Call("download", name, mediaType, text).Err())
}

func (b *browser) Selected(index int, planJSON []byte) {
	if embed := b.loader.Get("embed"); embed.Truthy() {
		report(embed.Call("selected", index, string(planJSON)).Err())
	}
}
