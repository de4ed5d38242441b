package gridview

import (
	"slices"
	"strconv"
	"time"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/gridview/wire"
	"github.com/planfront/planfront/ui/kit"
)

const (
	// A run plays in frames, whatever its length.
	frames     = 160
	framePause = 50 * time.Millisecond
	// notches is the resolution of the slider.
	notches = 200
)

// playback is the moment of a run that the pictures show.
type playback struct {
	draw.GridView
	host   kit.Host
	player kit.Player
}

// show stays at the same moment of another run.
func (p *playback) show(scene wire.Scene) {
	p.Result, p.Map, p.Now = scene.Result, scene.Map, min(p.Now, scene.Result.Latency)
}

// open goes to a moment at which there is something to see.
func (p *playback) open() {
	const share = 0.4
	p.Now, p.Selected = share*p.Result.Latency, ""
}

// resume plays the rest of the run, if there is any.
func (p *playback) resume() {
	if !p.player.Playing() && p.Now < p.Result.Latency {
		p.togglePlay()
	}
}

func clock(seconds float64) string { return draw.Quantity(api.Latency, seconds) }

func (p *playback) notch() string {
	return strconv.FormatFloat(notches*p.Now/max(p.Result.Latency, 1e-12), 'f', 0, 64)
}

func (p *playback) slide(notch string) {
	if at, err := strconv.ParseFloat(notch, 64); err == nil {
		p.seek(at / notches * p.Result.Latency)
	}
}

func (p *playback) seek(seconds float64) {
	p.player.Pause()
	p.Now = seconds
}

func (p *playback) togglePlay() {
	if p.player.Playing() {
		p.player.Pause()
		return
	}
	if p.Now >= p.Result.Latency {
		p.Now = 0
	}
	p.player.Play(p.host.After, framePause, func() bool {
		end := p.Result.Latency
		p.Now = min(end, p.Now+end/frames)
		return p.Now < end
	})
}

func (p *playback) selected() int {
	return slices.IndexFunc(p.Map.Markers, func(m draw.GridMarker) bool { return m.Name == p.Selected })
}

func (p *playback) selectNode(index int) { p.Selected = p.Map.Markers[index].Name }

func (p *playback) caption() string {
	if index := p.selected(); index >= 0 {
		return p.Describe(p.Map.Markers[index])
	}
	return "Choose a moment, then click a node to crash it, or use the arrow keys and Enter."
}

// story keeps to the first events, as each is several live elements.
func (p *playback) story() []api.GridEvent {
	const most = 40
	story := draw.GridStory(p.Result)
	return story[:min(len(story), most)]
}
