package draw

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// GridView is a moment of a simulated run. A shape's Pick indexes the map's Markers.
type GridView struct {
	Result *api.AllocateResult
	Map    GridMap
	// Now is the seconds since the query started.
	Now float64
	// Selected is the name of the node that stands out, if any.
	Selected string
}

func danger() Paint { return Paint{"danger", "#b3261e"} }

// GridActivities lists them as a legend does. Where two overlap, the later one shows.
func GridActivities() []api.GridActivity {
	return []api.GridActivity{api.GridSend, api.GridScan, api.GridBuild, api.GridRun, api.GridProbe}
}

// ActivityPaint returns the colour of a node while it does something.
func ActivityPaint(activity api.GridActivity) Paint {
	colours := [...]string{"#a6a6a6", "#1fb58c", "#56b4e9", "#e3d534", "#d98cb7"}
	return Paint{"grid-" + string(activity), colours[max(0, slices.Index(GridActivities(), activity))]}
}

// joinPaths joins path commands into a few strings, each short enough for a page to set as an attribute.
func joinPaths(commands []string) (paths []string) {
	const commandsPerPath = 250
	for some := range slices.Chunk(commands, commandsPerPath) {
		paths = append(paths, strings.Join(some, ""))
	}
	return paths
}

func pathGroup(paths []string) Shape {
	g := Shape{Tag: "g"}.with("stroke-linecap", "round", "pointer-events", "none")
	for _, d := range paths {
		g.Children = append(g.Children, path(d))
	}
	// A page keeps the old children of a group that becomes empty.
	g.Children = append(g.Children, path("M0 0"))
	return g
}

// Network draws the grid: who works, who stands by and what flows at the moment.
func (v *GridView) Network() Picture {
	places := map[string]point{}
	for _, marker := range v.Map.Markers {
		places[marker.Name] = point{marker.X, marker.Y}
	}
	arc := func(commands *[]string, from, to string) {
		a, fromShown := places[from]
		if b, toShown := places[to]; fromShown && toShown {
			const bend = 0.14
			control := point{(a.x+b.x)/2 + bend*(b.y-a.y), (a.y+b.y)/2 - bend*(b.x-a.x)}
			*commands = append(*commands, "M"+a.String()+"Q"+control.String()+" "+b.String())
		}
	}
	// Flows fall into three widths, by their part of the heaviest.
	var flows [3][]string
	var checkpoints, standing, takeovers []string
	heaviest := 0.0
	for _, flow := range v.Result.Flows {
		heaviest = max(heaviest, flow.Bytes)
	}
	for _, flow := range v.Result.Flows {
		switch {
		case v.Now < flow.Start || flow.End <= v.Now:
		case flow.Checkpoint:
			arc(&checkpoints, flow.From, flow.To)
		default:
			arc(&flows[min(2, int(6*flow.Bytes/max(heaviest, 1)))], flow.From, flow.To)
		}
	}
	for _, task := range v.Result.Tasks {
		if task.Standby != nil && task.Site == v.Selected {
			arc(&standing, task.Site, *task.Standby)
		}
	}
	for _, event := range v.Result.Events {
		if event.At <= v.Now && event.Other != event.Site && (event.Kind == api.GridTakeover || event.Kind == api.GridRecompute) {
			arc(&takeovers, event.Other, event.Site)
		}
	}
	shapes := []Shape{
		pathGroup(v.Map.Near).stroked(rule(), 1), pathGroup(v.Map.Far).stroked(wire(), 1.2),
		pathGroup(v.Map.Dots).stroked(wire(), v.Map.Radius*1.1).with("opacity", "0.55"),
	}
	for i, commands := range flows {
		shapes = append(shapes, pathGroup(joinPaths(commands)).stroked(accent(), 0.6+0.6*float64(i)).with("class", "flows", "opacity", number(0.3+0.1*float64(i))))
	}
	shapes = append(shapes,
		pathGroup(joinPaths(standing)).stroked(rival(), 2).with("stroke-dasharray", "1 4"),
		pathGroup(joinPaths(checkpoints)).stroked(rival(), 2.5),
		pathGroup(joinPaths(takeovers)).stroked(danger(), 3).with("class", "takeovers"),
	)
	return Picture{
		Title: "Simulated grid at " + seconds(v.Now), Width: v.Map.Width, Height: v.Map.Height, Shapes: append(shapes, v.markers()...),
	}
}

// nodeState is what a marker shows.
type nodeState struct {
	activity                 api.GridActivity
	works, standsBy, crashed bool
}

func (v *GridView) states() map[string]*nodeState {
	states := map[string]*nodeState{}
	of := func(site string) *nodeState {
		if states[site] == nil {
			states[site] = &nodeState{}
		}
		return states[site]
	}
	for _, marker := range v.Map.Markers {
		of(marker.Name)
	}
	order := GridActivities()
	for _, span := range v.Result.Spans {
		s := of(span.Site)
		s.works = s.works || span.Epoch == 1 || span.Start <= v.Now
		if span.Start <= v.Now && v.Now < span.End && slices.Index(order, span.Activity) > slices.Index(order, s.activity) {
			s.activity = span.Activity
		}
	}
	for _, task := range v.Result.Tasks {
		if task.Standby != nil {
			of(*task.Standby).standsBy = true
		}
	}
	for _, event := range v.Result.Events {
		s := of(event.Site)
		s.standsBy = s.standsBy || event.Kind == api.GridTakeover && v.Now < event.At
		s.crashed = s.crashed || event.Kind == api.GridCrash && event.At <= v.Now
	}
	return states
}

func (v *GridView) markers() []Shape {
	var shapes, labels []Shape
	states, r := v.states(), v.Map.Radius
	for i, marker := range v.Map.Markers {
		at, state := point{marker.X, marker.Y}, states[marker.Name]
		body := circle(at, r)
		if marker.Stores {
			body = box(at.plus(-0.9*r, -0.9*r), 1.8*r, 1.8*r, r/4)
		}
		body, lettering := state.paint(body, r)
		shapes = append(shapes, body.with("class", "node", "data-site", clip(marker.Name, 400)).picks(i, marker.Name))
		if marker.Name == v.Selected {
			labels = append(labels, circle(at, 1.2*r+3).stroked(accent(), 2))
		}
		if state.crashed { // colour alone would not tell it from a busy node
			labels = append(labels, line(at.plus(-r/2, -r/2), at.plus(r/2, r/2)).stroked(lettering, r/4),
				line(at.plus(-r/2, r/2), at.plus(r/2, -r/2)).stroked(lettering, r/4))
		}
		// A name goes inside a marker that has room for it. That of a smaller one shows only if it matters.
		size, caption := min(12, 0.75*r), ""
		if inside := size >= 7.5 && textWidth(marker.Name, size) <= 2.1*r; inside && !state.crashed {
			labels = append(labels, text(at.plus(0, size/3), size, lettering, Printable(marker.Name)))
		} else if size >= 7.5 || state.crashed || marker.Name == v.Selected {
			caption = clip(marker.Name, 16)
		}
		if marker.Name == v.Result.Client {
			caption = words(caption, "client")
		}
		if caption != "" {
			labels = append(labels, legible(text(at.plus(0, r+12), 11, ink(), caption).bold()))
		}
	}
	return append(shapes, Shape{Tag: "g", Children: labels}.anchored("middle").with("pointer-events", "none"))
}

// paint returns a marker in its colours, with that of text on it.
func (s *nodeState) paint(body Shape, radius float64) (Shape, Paint) {
	fill, lettering, outline, width := paper(), muted(), wire(), 1.0
	switch {
	case s.crashed:
		return body.filled(danger()).stroked(danger(), 2).with("data-state", "crashed"), paper()
	case s.standsBy:
		outline, width = rival(), min(2.5, radius/2.5)
	case s.works:
		outline, width = ink(), 1.2
	}
	if s.activity != "" {
		fill, lettering = ActivityPaint(s.activity), siteText()
	} else if s.works {
		lettering = ink()
	}
	return body.filled(fill).stroked(outline, width).with("data-state", string(s.activity)), lettering
}

// Describe says what a node is, and what it does at the moment.
func (v *GridView) Describe(marker GridMarker) string {
	facts := []string{clip(marker.Name, 24) + ": speed " + Fraction(marker.Speed) + ", " + Bytes(marker.MemoryMB*1e6) + " of memory"}
	if marker.FailuresPerHour > 0 {
		facts[0] += ", a crash every " + seconds(3600/marker.FailuresPerHour)
	}
	var doing, standbys []string
	for _, span := range v.Result.Spans {
		if span.Site == marker.Name && span.Start <= v.Now && v.Now < span.End {
			doing = append(doing, taskTitle(&v.Result.Tasks[span.Task], 44))
		}
	}
	for _, task := range v.Result.Tasks {
		if task.Site == marker.Name && task.Standby != nil && !slices.Contains(standbys, clip(*task.Standby, 24)) {
			standbys = append(standbys, clip(*task.Standby, 24))
		}
	}
	crash := slices.IndexFunc(v.Result.Events, func(e api.GridEvent) bool { return e.Kind == api.GridCrash && e.Site == marker.Name })
	switch {
	case crash >= 0 && v.Result.Events[crash].At <= v.Now:
		facts = append(facts, "Crashed at "+seconds(v.Result.Events[crash].At))
	case len(doing) > 1:
		facts = append(facts, doing[len(doing)-1]+", and "+strconv.Itoa(len(doing)-1)+" more")
	default:
		facts = append(facts, doing...)
	}
	if standbys != nil {
		facts = append(facts, "Standby: "+strings.Join(standbys[:min(len(standbys), 4)], ", "))
	}
	return strings.Join(facts, ". ") + "."
}

// AllocationSVG returns the grid beside its timeline as an SVG document, at the
// moment of the first takeover, or else half way through the run.
func AllocationSVG(result *api.AllocateResult) string {
	const gap, timelineWidth = 20.0, 560.0
	v := GridView{Result: result, Map: MapGrid(result), Now: result.Latency / 2}
	if i := slices.IndexFunc(result.Events, func(e api.GridEvent) bool { return e.Kind == api.GridTakeover }); i >= 0 {
		v.Now = result.Events[i].At
	}
	network, timeline := v.Network(), v.Timeline()
	height := max(network.Height, timeline.Height) + 2*gap
	inner := Shape{Tag: "svg", Children: timeline.Shapes}.with("x", number(network.Width+2*gap+GridLabelWidth), "y", number(gap),
		"width", number(timelineWidth), "height", number(timeline.Height), "overflow", "visible")
	shapes := []Shape{group(point{gap, gap}, network.Shapes...), inner, text(point{gap, height}, 12, ink(), clip("Simulation. "+GridOutcome(result), 150))}
	for i, activity := range GridActivities() {
		at := point{gap + 70*float64(i), height + 12}
		shapes = append(shapes, box(at, 11, 11, 3).filled(ActivityPaint(activity)), text(at.plus(16, 10), 11.5, muted(), string(activity)))
	}
	return SVG(Picture{Title: network.Title, Width: network.Width + 3*gap + GridLabelWidth + timelineWidth, Height: height + 2*gap, Shapes: shapes})
}
