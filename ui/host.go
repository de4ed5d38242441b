package ui

import "github.com/planfront/planfront/ui/kit"

// Host is what the page needs from the browser, beyond what every view does.
type Host interface {
	kit.Host
	// Address returns the page's own address, without a fragment.
	Address() string
	// SetFragment replaces the fragment of the page's address, without a new entry in the history.
	SetFragment(fragment string)
	// SetLink points the link to the full page at a fragment.
	SetLink(fragment string)
	// WatchSize tells of an element's size, now and whenever it changes. It ignores an element that it watches already.
	WatchSize(selector string, resized func(width, height float64))
	// Selected tells an embedding page which plan the reader chose.
	Selected(index int, planJSON []byte)
}
