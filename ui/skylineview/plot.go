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
func (a *answers) place(answer api.SkylineAnswer) (x, y float64) {
	frame := a.plot.frame
	return answer.Values[slices.Index(a.result.Columns, frame.X.Column)], answer.Values[slices.Index(a.result.Columns, frame.Y.Column)]
}

// paint follows every redraw, because vugu sets the canvas's size again, which blanks it.
func (a *answers) paint() {
	p := &a.plot
	if p.shown < p.drawn {
		p.clear()
	}
	for ; p.drawn < p.shown; p.drawn++ {
		// Dots are smaller where they would hide each other.
		answer, radius := a.result.Answers[p.drawn], 7
		if len(a.result.Columns) > 2 || p.drawn > 1000 {
			radius = 5
		}
		x, y := a.place(answer)
		p.pixels.Dot(p.frame, x, y, radius+2, wire.Colour{0x10, 0x13, 0x1a, 0xff})
		p.pixels.Dot(p.frame, x, y, radius, wire.SiteColour(p.sites, answer.Site, 0xff))
	}
	a.frame.Paint(".skyline-view canvas", wire.Width, wire.Height, p.pixels)
}

func (a *answers) picture() draw.Picture {
	a.frame.Later(a.paint)
	if a.marked < 0 {
		return a.plot.frame.Picture()
	}
	return a.plot.frame.Picture(a.place(a.result.Answers[a.marked]))
}

type swatch struct{ name, colour string }

// legend lists as many sites as have colours of their own.
func (a *answers) legend() []swatch {
	const colours = 8
	var list []swatch
	for _, site := range a.plot.sites[:min(len(a.plot.sites), colours)] {
		list = append(list, swatch{draw.Printable(site), wire.SitePaint(a.plot.sites, site).Themed()})
	}
	if more := len(a.plot.sites) - len(list); more > 0 {
		list[colours-1].name += " and " + strconv.Itoa(more) + " more"
	}
	return list
}

func (a *answers) prunedName() string {
	if len(a.result.Columns) > 2 {
		return "Pruned on these two columns; a row there can win on another"
	}
	return "Pruned"
}

func (a *answers) position() string {
	if a.plot.shown == 0 {
		return "No answers"
	}
	return draw.Counted(float64(a.plot.shown), "answer") + " after " + draw.Counted(float64(a.result.Answers[a.plot.shown-1].AfterTuples), "tuple")
}

func (a *answers) seek(text string) {
	shown, _ := strconv.Atoi(text)
	a.plot.replay.Pause()
	a.plot.shown = max(0, min(shown, len(a.result.Answers)))
}

// toggleReplay shows the answers again in the order found, slowly enough to watch.
func (a *answers) toggleReplay() {
	const frames, pause = 50, 60 * time.Millisecond
	p := &a.plot
	if p.replay.Playing() {
		p.replay.Pause()
		return
	}
	if p.shown == len(a.result.Answers) {
		p.shown = 0
	}
	p.replay.Play(a.frame.After, pause, func() bool {
		all := len(a.result.Answers)
		p.shown = min(all, p.shown+1+all/frames)
		return p.shown < all
	})
}
