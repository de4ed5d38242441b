package draw

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// TimelineView chooses how much of a plan Timeline draws.
type TimelineView struct {
	// Selected is the index of the node that stands out, or -1.
	Selected int
	// Limit is the most rows. A plan with more operators gets a row for each
	// branch, and loses its shortest branches if that is still too many.
	Limit int
}

const (
	timelineWidth = 720.0
	timelineTop   = 26.0
	rowHeight     = 38.0
	// A row has its label above its bars.
	barTop, barHeight = 21.0, 11.0
	barsPerRow        = 5
)

// Timeline draws when each operator runs, below the inputs that it waits for.
// A bar lasts until the output has arrived, so it includes any transfer.
func Timeline(plan api.Plan, result *api.Result, view TimelineView) Picture {
	nodes := Nodes(plan, result)
	if len(nodes) == 0 {
		return Picture{Title: "No plan"}
	}
	t := timeline{result: result, nodes: nodes, view: view, latency: nodes[0].End, rowOf: map[int]int{}}
	rows, hidden := t.rows()
	for at, row := range rows {
		for _, index := range row {
			t.rowOf[index] = at
		}
	}
	t.chooseBars()
	bottom := rowTop(len(rows))
	shapes := t.axis(bottom)
	for _, row := range rows {
		shapes = append(shapes, t.handover(row[len(row)-1])...)
	}
	for _, row := range rows {
		shapes = append(shapes, t.row(row)...)
	}
	if hidden > 0 {
		bottom += 20
		shapes = append(shapes, text(point{0, bottom - 4}, 11, muted(), "Shorter branches left out: "+strconv.Itoa(hidden)))
	}
	return Picture{
		Title: "Timeline of " + Counted(float64(len(nodes)), "operator") + " over " + seconds(t.latency),
		Width: timelineWidth, Height: bottom + 4, Stretches: true, Shapes: shapes,
	}
}

type timeline struct {
	result  *api.Result
	nodes   []Placed
	view    TimelineView
	latency float64
	// rowOf has the nodes that lie in a row, and hasBar those of them that are drawn.
	rowOf  map[int]int
	hasBar map[int]bool
}

// rows lists the nodes of each row in the order that they run, and counts the rows left out.
func (t *timeline) rows() (rows [][]int, hidden int) {
	inputs := make([][]int, len(t.nodes))
	for index := 1; index < len(t.nodes); index++ {
		inputs[t.nodes[index].Parent] = append(inputs[t.nodes[index].Parent], index)
	}
	byBranch := len(t.nodes) > t.view.Limit
	var visit func(index int) (row int)
	visit = func(index int) int {
		// The input that arrives last comes first, which puts the critical path on top.
		slices.SortStableFunc(inputs[index], func(i, j int) int {
			return cmp.Or(trueFirst(t.nodes[i].Critical, t.nodes[j].Critical), cmp.Compare(t.nodes[j].End, t.nodes[i].End))
		})
		var inputRows []int
		for _, input := range inputs[index] {
			inputRows = append(inputRows, visit(input))
		}
		if byBranch && len(inputRows) > 0 {
			rows[inputRows[0]] = append(rows[inputRows[0]], index)
			return inputRows[0]
		}
		rows = append(rows, []int{index})
		return len(rows) - 1
	}
	visit(0)

	ranked := slices.SortedStableFunc(slices.Values(rows), func(a, b []int) int {
		return cmp.Or(trueFirst(t.critical(a), t.critical(b)), trueFirst(t.selected(a), t.selected(b)), cmp.Compare(t.duration(b...), t.duration(a...)))
	})
	dropped := map[int]bool{}
	for _, row := range ranked[min(len(ranked), max(t.view.Limit, 1)):] {
		dropped[row[0]] = true
	}
	return slices.DeleteFunc(rows, func(row []int) bool { return dropped[row[0]] }), len(dropped)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func (t *timeline) critical(row []int) bool {
	return slices.ContainsFunc(row, func(index int) bool { return t.nodes[index].Critical })
}

func (t *timeline) selected(row []int) bool { return slices.Contains(row, t.view.Selected) }

func (t *timeline) duration(row ...int) float64 {
	return t.nodes[row[len(row)-1]].End - t.nodes[row[0]].Start
}

// chooseBars keeps the longest. Those of a huge plan's other operators would be too thin to see.
func (t *timeline) chooseBars() {
	var indexes []int
	for index := range t.nodes {
		if _, shown := t.rowOf[index]; shown {
			indexes = append(indexes, index)
		}
	}
	slices.SortStableFunc(indexes, func(i, j int) int { return cmp.Compare(t.duration(j), t.duration(i)) })
	t.hasBar = map[int]bool{t.view.Selected: true}
	for _, index := range indexes[:min(len(indexes), barsPerRow*max(t.view.Limit, 1))] {
		t.hasBar[index] = true
	}
}

func rowTop(row int) float64 { return timelineTop + rowHeight*float64(row) }

// share returns a time as a part of the latency.
func (t *timeline) share(time float64) float64 {
	if t.latency <= 0 {
		return 0
	}
	return time / t.latency
}

func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 2, 64) + "%" }

// span joins two times at two heights.
func (t *timeline) span(from, fromY, to, toY float64) Shape {
	return Shape{Tag: "line"}.with("x1", percent(t.share(from)), "y1", number(fromY), "x2", percent(t.share(to)), "y2", number(toY))
}

func textAtShare(share, y float64, paint Paint, content string) Shape {
	return Shape{Tag: "text", Fill: paint, Text: content}.with("x", percent(share), "y", number(y), "font-size", "11")
}

func (t *timeline) axis(bottom float64) []Shape {
	shapes := []Shape{
		text(point{0, 13}, 11, muted(), "0"), t.span(0, 18, 0, bottom).stroked(wire(), 1),
		textAtShare(1, 13, accent(), seconds(t.latency)).anchored("end").bold(), t.span(t.latency, 18, t.latency, bottom).stroked(wire(), 1),
	}
	if t.latency <= 0 {
		return shapes
	}
	s := Axis{Objective: api.Latency}.scale([]api.Cost{{}, {Latency: t.latency}})
	for _, tick := range s.ticks {
		if tick <= 0 || tick >= t.latency {
			continue
		}
		shapes = append(shapes, t.span(tick, 18, tick, bottom).stroked(rule(), 1))
		if share := t.share(tick); share < 0.82 { // clear of the latency's own label
			shapes = append(shapes, textAtShare(share, 13, muted(), s.label(api.Latency, tick)).anchored("middle"))
		}
	}
	return shapes
}

// handover leads from the end of a node to the start of its parent, dotted while the output waits.
func (t *timeline) handover(index int) []Shape {
	n := t.nodes[index]
	parentRow, shown := t.rowOf[n.Parent]
	if !shown {
		return nil
	}
	const middle = barTop + barHeight/2
	parent, y := t.nodes[n.Parent], rowTop(t.rowOf[index])+middle
	down := t.span(parent.Start, y, parent.Start, rowTop(parentRow)+middle)
	if n.Critical && parent.Critical {
		return []Shape{down.stroked(accent(), 1.5)}
	}
	return []Shape{t.span(n.End, y, parent.Start, y).stroked(wire(), 1.5).with("stroke-dasharray", "2 3"), down.stroked(wire(), 0.6)}
}

func (t *timeline) row(row []int) []Shape {
	first, top := t.nodes[row[0]], rowTop(t.rowOf[row[0]])
	label := clip(Title(first.Node), 24) + " at " + clip(first.Site, 10)
	if len(row) > 1 {
		label += ", then " + strconv.Itoa(len(row)-1) + " more"
	} else if first.Transfer() {
		label += " → " + clip(first.To, 10)
	}
	name := text(point{6, top + 16}, 11.5, ink(), label)
	duration := Shape{Tag: "tspan", Fill: muted(), Text: seconds(t.duration(row...))}.with("dx", "8")
	if t.critical(row) {
		name, duration = name.bold(), duration.filled(accent())
	}
	name.Children = []Shape{duration}
	// The band takes the clicks that miss a thin bar.
	band := Shape{Tag: "rect"}.with("class", "band", "y", number(top+1), "width", "100%", "height", number(rowHeight-1), "rx", "4").filled(accent())
	band.Pick = &row[0]
	opacity := "0"
	if t.selected(row) {
		opacity = "0.12"
	}
	shapes := []Shape{legible(name), band.with("fill-opacity", opacity)}
	if len(row) > 1 {
		y := top + barTop + barHeight/2
		shapes = append(shapes, t.span(first.Start, y, t.nodes[row[len(row)-1]].End, y).stroked(wire(), 3))
	}
	for _, index := range row {
		if t.hasBar[index] {
			shapes = append(shapes, t.bar(index, top))
		}
	}
	return shapes
}

// legible clears the lines behind a text.
func legible(label Shape) Shape {
	return label.stroked(paper(), 3).with("paint-order", "stroke", "stroke-linejoin", "round")
}

func (t *timeline) bar(index int, top float64) Shape {
	const thinnest = 0.004
	n, width := t.nodes[index], max(t.share(t.duration(index)), thinnest)
	bar := Shape{Tag: "rect"}.with("x", percent(min(t.share(n.Start), 1-width)), "y", number(top+barTop),
		"width", percent(width), "height", number(barHeight), "rx", "2").filled(SitePaint(t.result, n.Site))
	class, note := []string{"run"}, ""
	if n.Critical {
		bar, class, note = bar.stroked(accent(), 1.5), append(class, "critical"), "On the critical path"
	} else {
		bar = bar.with("fill-opacity", "0.55")
	}
	if index == t.view.Selected {
		class = append(class, "marked")
	}
	return bar.with("class", strings.Join(class, " "), "data-op", n.Op, "data-site", clip(n.Site, 400)).
		picks(index, Title(n.Node)+" at "+n.Site, detail(n.Node), Period(n.Node), note)
}

// Period says when a node runs, such as "1.2 s to 3.4 s".
func Period(n *api.Node) string { return seconds(n.Start) + " to " + seconds(n.End) }
