package kit

import "github.com/vugu/vugu"

// Move answers an arrow, Home or End key with a place among count items.
func Move(event vugu.DOMEvent, from, count int, to func(int)) {
	if Modified(event) {
		return
	}
	switch event.PropString("key") {
	case "ArrowLeft", "ArrowUp":
		from--
	case "ArrowRight", "ArrowDown":
		from++
	case "Home":
		from = 0
	case "End":
		from = count - 1
	default:
		return
	}
	event.PreventDefault()
	to(max(0, min(from, count-1)))
}

// Modified reports whether a key is one of the browser's shortcuts.
func Modified(event vugu.DOMEvent) bool {
	return event.PropBool("altKey") || event.PropBool("ctrlKey") || event.PropBool("metaKey")
}

// Aria writes a boolean as ARIA wants it; vugu would drop a false attribute.
func Aria(value bool) string {
	if value {
		return "true"
	}
	return "false"
}
