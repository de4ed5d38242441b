package draw

import (
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
)

const (
	// GridLabelWidth is the room that a grid's timeline needs to the left of its origin, for the nodes' names.
	GridLabelWidth = 56.0
	laneRowHeight  = 19.0
	mostLaneRows   = 60
	// Bars are drawn in a box of laneUnits across, which is stretched to the picture's width.
	laneUnits = 1000.0
)

// Timeline draws a row for each node that works. The upper lane is what it sends, and the lower what it computes.
// The nodes of a failure come first.
func (v *GridView) Timeline() Picture {
	rows, hidden := v.laneRows()
	t, bottom := timeline{latency: v.Result.Latency}, timelineTop+laneRowHeight*float64(len(rows))
	shapes, tops := t.axis(bottom), map[string]float64{}
	for row, index := range rows {
		name, top := v.Map.Markers[index].Name, timelineTop+laneRowHeight*float64(row)
		band := Shape{Tag: "rect"}.with("class", "band", "data-site", clip(name, 400), "y", number(top), "width", "100%", "height", number(laneRowHeight)).filled(accent())
		label, opacity := text(point{-6, top + 13}, 11, muted(), clip(name, 8)).anchored("end"), "0"
		if name == v.Selected {
			label, opacity = label.filled(accent()).bold(), "0.12"
		}
		band.Pick, tops[name] = &index, top
		shapes = append(shapes, band.with("fill-opacity", opacity), label)
	}
	lanes := Shape{Tag: "svg", Children: v.lanes(&t, tops)}.with("width", "100%", "height", number(bottom),
		"viewBox", "0 0 "+number(laneUnits)+" "+number(bottom), "preserveAspectRatio", "none", "overflow", "visible", "pointer-events", "none")
	now := min(v.Now, t.latency)
	shapes = append(shapes, lanes, t.span(now, 18, now, bottom).stroked(accent(), 2).with("pointer-events", "none"))
	if hidden > 0 {
		bottom += 20
		shapes = append(shapes, text(point{0, bottom - 4}, 11, muted(), "Nodes left out: "+strconv.Itoa(hidden)))
	}
	return Picture{
		Title: "Simulated timeline of " + Counted(float64(len(rows)), "node") + " over " + seconds(t.latency),
		Width: timelineWidth, Height: bottom + 4, Stretches: true, Shapes: shapes,
	}
}

// laneRows returns the markers that get a row, and counts the working nodes that get none.
func (v *GridView) laneRows() (rows []int, hidden int) {
	markers, seen := map[string]int{}, map[string]bool{}
	for i, marker := range v.Map.Markers {
		markers[marker.Name] = i
	}
	add := func(site string) {
		if index, marked := markers[site]; !seen[site] && marked && len(rows) < mostLaneRows {
			rows = append(rows, index)
		} else if !seen[site] {
			hidden++
		}
		seen[site] = true
	}
	for _, event := range v.Result.Events {
		if event.Kind != api.GridCheckpoint && event.Kind != api.GridNewStandby {
			add(event.Site)
		}
	}
	for _, span := range v.Result.Spans {
		add(span.Site)
	}
	return rows, hidden
}

func (v *GridView) lanes(t *timeline, tops map[string]float64) []Shape {
	bar := func(commands *[]string, site string, start, end, y, height float64) {
		const thinnest = 3
		if top, shown := tops[site]; shown {
			x, width := laneUnits*t.share(start), max(thinnest, laneUnits*t.share(end-start))
			*commands = append(*commands, "M"+point{min(x, laneUnits-width), top + y}.String()+"h"+number(width)+"v"+number(height)+"h-"+number(width)+"z")
		}
	}
	activities := GridActivities()
	bars := make([][]string, len(activities))
	for _, span := range v.Result.Spans {
		y, height := 8.0, 8.0
		if span.Activity == api.GridScan || span.Activity == api.GridSend {
			y, height = 3, 4
		}
		bar(&bars[slices.Index(activities, span.Activity)], span.Site, span.Start, span.End, y, height)
	}
	var dead, crashes, checkpoints []string
	for _, event := range v.Result.Events {
		switch event.Kind {
		case api.GridCrash:
			bar(&dead, event.Site, event.At, t.latency, 1, laneRowHeight-2)
			fallthrough
		case api.GridSuspicion:
			bar(&crashes, event.Site, event.At, event.At+t.latency/150, 0, laneRowHeight)
		case api.GridCheckpoint:
			bar(&checkpoints, event.Site, event.At, event.At, 6, 12)
		}
	}
	var shapes []Shape
	for i, activity := range activities {
		shapes = append(shapes, pathGroup(joinPaths(bars[i])).filled(ActivityPaint(activity)))
	}
	return append(shapes,
		pathGroup(joinPaths(checkpoints)).filled(rival()),
		pathGroup(joinPaths(dead)).filled(danger()).with("opacity", "0.14"), pathGroup(joinPaths(crashes)).filled(danger()),
	)
}
