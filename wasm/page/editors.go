//go:build js

package main

import (
	"errors"
	"time"

	"github.com/planfront/planfront/ui"
	"github.com/planfront/planfront/wasm/jsvalue"
)

// typingPause is how long the editors must rest before the page plans again.
const typingPause = 250 * time.Millisecond

// binding is what a view last knew of an editor.
type binding struct {
	text   string
	change func(string)
}

func editor(name string) jsvalue.Value { return element("#editor-" + name) }

func (b *browser) Bind(name, text string, change func(string)) {
	changed := b.editors[name].text != text
	b.editors[name] = binding{text, change}
	// Before other actions, which may move the caret in this text.
	b.first = append(b.first, func() {
		// vugu may have made a new element, or reused another editor's.
		if box := editor(name); changed || box.Get("boundTo").String() != name {
			report(errors.Join(box.Set("value", text), box.Set("boundTo", name), box.Call("scrollTo", 0, 0).Err()))
		}
	})
}

func (b *browser) MoveCaret(name string, offset int) {
	// Browsers scroll to the caret when an editor gains the focus.
	report(editor(name).Call("setSelectionRange", offset, offset).Err())
	report(editor(name).Call("focus").Err())
}

// watchEditors listens outside vugu, which would copy the whole text and redraw
// the whole page on every key.
func (b *browser) watchEditors() error {
	edited := map[string]jsvalue.Value{}
	rested := time.AfterFunc(typingPause, func() {
		b.update(func(*ui.App) {
			for name, box := range edited {
				bound := binding{box.Get("value").String(), b.editors[name].change}
				b.editors[name] = bound
				bound.change(bound.text)
			}
			clear(edited)
		})
	})
	rested.Stop()
	document := jsvalue.Global("document")
	return errors.Join(
		document.On("input", func(event jsvalue.Value) {
			if box := event.Get("target"); box.Get("boundTo").Truthy() {
				edited[box.Get("boundTo").String()] = box
				b.app.Typing()
				rested.Reset(typingPause)
			}
		}),
		// Whatever the user does next must see the text just typed.
		document.On("focusout", func(jsvalue.Value) {
			if rested.Stop() {
				rested.Reset(0)
			}
		}),
	)
}
