package gridview

import (
	"slices"
	"strconv"
	"time"

	"github.com/vugu/vugu"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/kit"
)

const (
	// A run plays in frames, whatever its length.
	frames     = 160
	framePause = 50 * time.Millisecond
	// notches is the resolution of the slider.
	notches = 200
)

func clock(seconds float64) string { return draw.Quantity(api.Latency, seconds) }

func (c *View) notch() string {
	return strconv.FormatFloat(notches*c.moment.Now/max(c.moment.Result.Latency, 1e-12), 'f', 0, 64)
}

func (c *View) slide(notch string) {
	if at, err := strconv.ParseFloat(notch, 64); err == nil {
		c.seek(at / notches * c.moment.Result.Latency)
	}
}

func (c *View) seek(seconds float64) {
	c.player.Pause()
	c.moment.Now = seconds
}

func (c *View) togglePlay() {
	if c.player.Playing() {
		c.player.Pause()
		return
	}
	if c.moment.Now >= c.moment.Result.Latency {
		c.moment.Now = 0
	}
	c.player.Play(c.After, framePause, func() bool {
		end := c.moment.Result.Latency
		c.moment.Now = min(end, c.moment.Now+end/frames)
		return c.moment.Now < end
	})
}

func (c *View) selected() int {
	return slices.IndexFunc(c.moment.Map.Markers, func(m draw.GridMarker) bool { return m.Name == c.moment.Selected })
}

func (c *View) selectNode(index int) { c.moment.Selected = c.moment.Map.Markers[index].Name }

func (c *View) caption() string {
	if index := c.selected(); index >= 0 {
		return c.moment.Describe(c.moment.Map.Markers[index])
	}
	return "Choose a moment, then click a node to crash it, or use the arrow keys and Enter."
}

func (c *View) key(event vugu.DOMEvent) {
	if key := event.PropString("key"); (key == "Enter" || key == " ") && c.selected() >= 0 {
		event.PreventDefault()
		c.fail(false)
		return
	}
	kit.Move(event, c.selected(), len(c.moment.Map.Markers), c.selectNode)
}

func (c *View) crash(index int) {
	c.selectNode(index)
	c.fail(false)
}

// fail fails the selected node at the moment on show, and plays what follows. A node that has crashed by then is spared instead.
func (c *View) fail(suspected bool) {
	site, now := c.moment.Selected, c.moment.Now
	if c.selected() < 0 {
		c.Notify("Select a node first, in the timeline or with the arrow keys.")
		return
	}
	earlier := slices.IndexFunc(c.request.Failures, func(f api.GridFailure) bool { return f.Site == site && !f.Suspected })
	if earlier >= 0 && c.request.Failures[earlier].At <= now {
		c.spare(earlier)
		return
	}
	if earlier >= 0 && !suspected {
		c.request.Failures = slices.Delete(c.request.Failures, earlier, earlier+1)
	}
	// The request holds the time as the page shows it.
	now, _ = strconv.ParseFloat(strconv.FormatFloat(now, 'g', 3, 64), 64)
	c.request.Failures = append(c.request.Failures, api.GridFailure{Site: site, At: now, Suspected: suspected})
	c.moment.Now = now
	c.simulate(func() {
		if !c.player.Playing() && c.moment.Now < c.moment.Result.Latency {
			c.togglePlay()
		}
	})
}

func (c *View) spare(failure int) {
	c.request.Failures = slices.Delete(c.request.Failures, failure, failure+1)
	c.simulate(func() {})
}

func failureName(f api.GridFailure) string {
	verb := " crashes at "
	if f.Suspected {
		verb = " is suspected at "
	}
	return draw.Printable(f.Site) + verb + clock(f.At)
}

// story keeps to the first events, as each is several live elements.
func (c *View) story() []api.GridEvent {
	const most = 40
	story := draw.GridStory(c.moment.Result)
	return story[:min(len(story), most)]
}
