package kit

import (
	"slices"
	"strconv"

	"github.com/vugu/vugu"
)

// TabList is the row of tabs above the element whose id is "tab-panel".
type TabList struct {
	Host Host
	Tabs []Tab
	// Open is the title of the open tab, or empty.
	Open *string
	// Closable lets a click on the open tab close it.
	Closable bool
}

// Tab is a title, with a count that is shown unless it is zero.
type Tab struct {
	Title string
	Count int
}

func (t Tab) badge() string {
	if t.Count == 0 {
		return ""
	}
	return strconv.Itoa(t.Count)
}

func (c *TabList) at() int {
	return slices.IndexFunc(c.Tabs, func(t Tab) bool { return t.Title == *c.Open })
}

func (c *TabList) click(tab Tab) {
	if c.Closable && *c.Open == tab.Title {
		*c.Open = ""
	} else {
		*c.Open = tab.Title
	}
}

func (c *TabList) key(event vugu.DOMEvent) {
	Move(event, c.at(), len(c.Tabs), func(to int) {
		*c.Open = c.Tabs[to].Title
		c.Host.Later(func() { c.Host.Focus(`[role=tab][aria-selected=true]`) })
	})
}

// tabIndex makes the row one stop for the Tab key.
func (c *TabList) tabIndex(index int) int {
	if index == max(c.at(), 0) {
		return 0
	}
	return -1
}
