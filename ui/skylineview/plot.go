package skylineview

import (
	"slices"
	"strconv"
	"time"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/kit"
	"github.com/planfront/planfront/ui/skylineview/wire"
)

// plot is the rows as the worker painted them, with the answers on top.
type plot struct {
	frame   *draw.SkylinePlot
	sites   []string
	painted wire.Painted
	rows    wire.Pixels
	// pixels hold the rows and the first drawn answers. They catch up with shown at each redraw.
	pixels       wire.Pixels
	drawn, shown int
	replay       kit.Player
}

// reset keeps the rows if no others are given.
func (p *plot) reset(frame *draw.SkylinePlot, sites []string, rows wire.Pixels, painted wire.Painted) {
	if len(rows) > 0 {
		p.rows, p.painted = rows, painted
	}
	p.frame, p.sites, p.shown = frame, sites, 0
	p.replay.Pause()
	p.clear()
}

func (p *plot) clear() { p.pixels, p.drawn = append(p.pixels[:0], p.rows...), 0 }

// place returns an answer's values on the two axes.
func (c *View) place(answer api.SkylineAnswer) (x, y float64) {
	frame := c.plot.frame
	return answer.Values[slices.Index(c.result.Columns, frame.X.Column)], answer.Values[slices.Index(c.result.Columns, frame.Y.Column)]
}

// paint follows every redraw, because vugu sets the canvas's size again, which blanks it.
func (c *View) paint() {
	p := &c.plot
	if p.shown < p.drawn {
		p.clear()
	}
	for ; p.drawn < p.shown; p.drawn++ {
		// Dots are smaller where they would hide each other.
		answer, radius := c.result.Answers[p.drawn], 7
		if len(c.result.Columns) > 2 || p.drawn > 1000 {
			radius = 5
		}
		x, y := c.place(answer)
		p.pixels.Dot(p.frame, x, y, radius+2, wire.Colour{0x10, 0x13, 0x1a, 0xff})
		p.pixels.Dot(p.frame, x, y, radius, wire.SiteColour(p.sites, answer.Site, 0xff))
	}
	c.Paint(".skyline-view canvas", wire.Width, wire.Height, p.pixels)
}

func (c *View) picture() draw.Picture {
	c.Later(c.paint)
	if c.marked < 0 {
		return c.plot.frame.Picture()
	}
	return c.plot.frame.Picture(c.place(c.result.Answers[c.marked]))
}

func (c *View) axes() []Choice {
	axis := func(name string, own, other *string) Choice {
		return Choice{Label: name, Value: *own, Options: c.result.Columns, Pick: func(column string) {
			if column == *other {
				*other = *own
			}
			*own = column
			c.run()
		}}
	}
	return []Choice{axis("X", &c.x, &c.y), axis("Y", &c.y, &c.x)}
}

type swatch struct{ name, colour string }

// legend lists as many sites as have colours of their own.
func (c *View) legend() []swatch {
	const colours = 8
	var list []swatch
	for _, site := range c.plot.sites[:min(len(c.plot.sites), colours)] {
		list = append(list, swatch{draw.Printable(site), wire.SitePaint(c.plot.sites, site).Themed()})
	}
	if more := len(c.plot.sites) - len(list); more > 0 {
		list[colours-1].name += " and " + strconv.Itoa(more) + " more"
	}
	return list
}

func (c *View) prunedName() string {
	if len(c.result.Columns) > 2 {
		return "Pruned on these two columns; a row there can win on another"
	}
	return "Pruned"
}

func (c *View) position() string {
	if c.plot.shown == 0 {
		return "No answers"
	}
	return draw.Counted(float64(c.plot.shown), "answer") + " after " + draw.Counted(float64(c.result.Answers[c.plot.shown-1].AfterTuples), "tuple")
}

func (c *View) seek(text string) {
	shown, _ := strconv.Atoi(text)
	c.plot.replay.Pause()
	c.plot.shown = max(0, min(shown, len(c.result.Answers)))
}

// toggleReplay shows the answers again in the order found, slowly enough to watch.
func (c *View) toggleReplay() {
	const frames, pause = 50, 60 * time.Millisecond
	p := &c.plot
	if p.replay.Playing() {
		p.replay.Pause()
		return
	}
	if p.shown == len(c.result.Answers) {
		p.shown = 0
	}
	p.replay.Play(c.After, pause, func() bool {
		all := len(c.result.Answers)
		p.shown = min(all, p.shown+1+all/frames)
		return p.shown < all
	})
}
