//go:build js

package main

import (
	"errors"
	"math"
	"strconv"

	"github.com/planfront/planfront/wasm/jsvalue"
)

// The plan's picture is zoomed by a style and panned by scrolling, so neither redraws the page.
const (
	zoomablePane          = `.tree .pane:not([data-look="Timeline"])`
	leastScale, mostScale = 0.05, 2.5
)

// rect is an element's place in the window.
type rect struct{ x, y, width, height float64 }

func rectOf(element jsvalue.Value) rect {
	r := element.Call("getBoundingClientRect")
	return rect{r.Get("x").Float(), r.Get("y").Float(), r.Get("width").Float(), r.Get("height").Float()}
}

func picture() jsvalue.Value { return element(zoomablePane + " svg") }

// setScale styles the root element, as vugu would remove a style from any of its own.
func setScale(scale float64) {
	root := element(":root")
	report(root.Get("style").Call("setProperty", "--scale", strconv.FormatFloat(max(leastScale, min(scale, mostScale)), 'f', 4, 64)).Err())
	report(root.Call("toggleAttribute", "data-zoomed", true).Err())
}

// zoomAround scales the picture, keeping in place what lies at a point of the window.
func zoomAround(factor, x, y float64) {
	before := picture().Call("getScreenCTM")
	setScale(before.Get("a").Float() * factor)
	after := picture().Call("getScreenCTM")
	growth := after.Get("a").Float() / before.Get("a").Float()
	drift := func(origin string, at float64) float64 {
		return after.Get(origin).Float() + (at-before.Get(origin).Float())*growth - at
	}
	report(element(zoomablePane).Call("scrollBy", drift("e", x), drift("f", y)).Err())
}

func (b *browser) Zoom(factor float64) {
	pane := rectOf(element(zoomablePane))
	zoomAround(factor, pane.x+pane.width/2, pane.y+pane.height/2)
}

func (b *browser) Fit() {
	setScale(mostScale) // a pane that grows with its picture then has its full height
	pane, size := rectOf(element(zoomablePane)), picture().Get("viewBox").Get("baseVal")
	setScale(min(1, (pane.width-1)/size.Get("width").Float(), (pane.height-1)/size.Get("height").Float()))
}

func (b *browser) ResetZoom() { report(element(":root").Call("removeAttribute", "data-zoomed").Err()) }

// watchPane lets a mouse drag the picture, and a pinch or Ctrl with the wheel zoom it.
func watchPane() error {
	paneOf := func(event jsvalue.Value) jsvalue.Value { return event.Get("target").Call("closest", zoomablePane) }
	place := func(event jsvalue.Value) (x, y float64) {
		return event.Get("clientX").Float(), event.Get("clientY").Float()
	}
	wheel := jsvalue.Func(func(event jsvalue.Value) {
		if event.Get("ctrlKey").Truthy() && paneOf(event).Truthy() {
			report(event.Call("preventDefault").Err())
			x, y := place(event)
			zoomAround(math.Exp(-max(-25, min(event.Get("deltaY").Float(), 25))/100), x, y)
		}
	})
	var pressed, dragging bool
	var lastX, lastY float64
	document := jsvalue.Global("document")
	return errors.Join(
		// On the document, a listener that may cancel the wheel would hold up all scrolling.
		document.On("pointerover", func(event jsvalue.Value) {
			if pane := paneOf(event); pane.Truthy() {
				report(pane.Call("addEventListener", "wheel", wheel).Err())
			}
		}),
		document.On("pointerdown", func(event jsvalue.Value) {
			pressed, dragging = event.Get("pointerType").String() == "mouse" && paneOf(event).Truthy() && !onScrollBar(event), false
			lastX, lastY = place(event)
		}),
		document.On("pointermove", func(event jsvalue.Value) {
			const slip = 5 // the pixels that a click may move
			pressed = pressed && event.Get("buttons").Int() == 1
			if !pressed {
				return
			}
			x, y := place(event)
			dragging = dragging || math.Hypot(x-lastX, y-lastY) > slip
			if dragging {
				pane := element(zoomablePane)
				pane.Call("setPointerCapture", event.Get("pointerId")) // so that the drag ends in no click on an operator
				pane.Call("scrollBy", lastX-x, lastY-y)
				lastX, lastY = x, y
			}
		}),
	)
}

func onScrollBar(event jsvalue.Value) bool {
	target := event.Get("target")
	return target.Call("matches", ".pane").Truthy() &&
		(event.Get("offsetX").Float() >= target.Get("clientWidth").Float() || event.Get("offsetY").Float() >= target.Get("clientHeight").Float())
}
