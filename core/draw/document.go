package draw

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
)

const (
	documentRow    = 21.0
	documentTop    = 14.0
	documentIndent = 16.0
	// deepestIndent keeps a deep document's names in sight.
	deepestIndent = 14
	// documentColumns is the room for a row's name and detail.
	documentColumns = 40
	laneGap         = 10.0
	mostLanes       = 10
	// treeLeft leaves room for the lanes.
	treeLeft = 24 + laneGap*mostLanes
)

// AnswerText returns a query's answer in a few words, such as "12 nodes" or "number 4.5".
func AnswerText(answer api.PathAnswer) string {
	const longest = 200
	switch {
	case answer.Value == nil && answer.Count == 1:
		return "1 node"
	case answer.Value == nil:
		return strconv.Itoa(answer.Count) + " nodes"
	case answer.Type == "string":
		return `string "` + clip(*answer.Value, longest) + `"`
	}
	return answer.Type + " " + *answer.Value
}

// MatchText returns the start of a match's text, on one line.
func MatchText(match api.PathMatch) string {
	const longest = 60
	return clip(strings.Join(strings.Fields(match.Text), " "), longest)
}

// Document draws a result's outline as it stands after so many queries, with the
// last one's matches marked. Each warp edge runs down a dashed lane of its own,
// and those of the last query reach across to their nodes.
func Document(result *api.PathResult, queries int) Picture {
	d := document{rows: result.Outline, depths: make([]int, len(result.Outline))}
	deepest := 0
	for i, row := range d.rows {
		if row.Parent >= 0 {
			d.depths[i] = min(d.depths[row.Parent]+1, deepestIndent)
			deepest = max(deepest, d.depths[i])
		}
	}
	d.width = treeLeft + documentIndent*float64(deepest) + documentColumns*12*letterWidth + 24
	var shapes []Shape
	if queries > 0 {
		shapes = d.matches(result.Results[queries-1].Marks)
	}
	shapes = append(shapes, d.branches()...)
	all := lanes(result.Results[:queries])
	for _, onTop := range []bool{false, true} {
		for i, lane := range all {
			if lane.current == onTop {
				shapes = append(shapes, d.lane(lane, treeLeft-14-laneGap*float64(i)))
			}
		}
	}
	for i := range d.rows {
		shapes = append(shapes, d.row(i)...)
	}
	return Picture{
		Title: "The document's tree, with " + Counted(float64(len(all)), "warp edge"),
		Width: d.width, Height: 2*documentTop + documentRow*float64(len(d.rows)-1), Shapes: shapes,
	}
}

type document struct {
	rows   []api.OutlineRow
	depths []int
	width  float64
}

func (d *document) at(row int) point {
	return point{treeLeft + documentIndent*float64(d.depths[row]), documentTop + documentRow*float64(row)}
}

func (d *document) matches(marks []api.OutlineMark) (shapes []Shape) {
	for _, mark := range marks {
		at := d.at(mark.Row)
		band := box(at.plus(-9, 1-documentRow/2), d.width-at.x+7, documentRow-2, 5).filled(accent()).with("class", "match", "fill-opacity", "0.13")
		shapes = append(shapes, band)
		if mark.Nodes > 1 {
			shapes = append(shapes, text(point{d.width - 8, at.y + 4}, 11, ink(), Count(float64(mark.Nodes))).bold().anchored("end"))
		}
	}
	return shapes
}

// branches draws the tree's own edges, as one path for each parent.
func (d *document) branches() (shapes []Shape) {
	commands := make([][]string, len(d.rows))
	for i, row := range d.rows {
		if row.Parent >= 0 {
			from, to := d.at(row.Parent), d.at(i)
			commands[row.Parent] = append(commands[row.Parent], "M", from.String(), "V", number(to.y), "H", number(to.x))
		}
	}
	for _, branch := range commands {
		if len(branch) > 0 {
			shapes = append(shapes, path(branch...).stroked(wire(), 1))
		}
	}
	return shapes
}

func (d *document) row(index int) []Shape {
	row, at := d.rows[index], d.at(index)
	dot, name, detail := circle(at, 3).filled(muted()), clip(row.Name, documentColumns-4), row.Detail
	if row.Hidden > 0 {
		dot = dot.filled(paper()).stroked(muted(), 1.5)
		detail = words("+"+Counted(float64(row.Hidden), "element"), detail)
	}
	label := text(at.plus(9, 4), 12, muted(), "")
	label.Children = []Shape{
		Shape{Tag: "tspan", Fill: ink(), Text: name}.bold(),
		{Tag: "tspan", Text: " " + clip(detail, documentColumns-4-columns(name))},
	}
	return []Shape{dot, label.explained(words(row.Name, detail))}
}

// lane is a warp edge in the picture. It is current if the last query followed or recorded it.
type lane struct {
	api.WarpEdge
	current bool
}

// lanes lists the edges in the order that they were recorded. If there are too many, those unused for longest go.
func lanes(answers []api.PathAnswer) []lane {
	var all []lane
	var lastUse []int
	for query, answer := range answers {
		for _, edge := range answer.Edges {
			next := lane{edge, query == len(answers)-1}
			if i := slices.IndexFunc(all, func(l lane) bool { return l.From == edge.From && l.Path == edge.Path }); i >= 0 {
				all[i], lastUse[i] = next, query
				continue
			}
			if len(all) < mostLanes {
				all, lastUse = append(all, next), append(lastUse, query)
			} else if i := slices.Index(lastUse, slices.Min(lastUse)); lastUse[i] < query {
				all[i], lastUse[i] = next, query
			}
		}
	}
	return all
}

func (d *document) lane(l lane, x float64) Shape {
	const bend = 7
	paint, width, class, note := wire(), 1.25, "warp", "recorded earlier"
	switch {
	case l.current && l.Followed:
		paint, width, class, note = rival(), 2, "warp followed", "followed by this query"
	case l.current:
		paint, width, class, note = accent(), 1.5, "warp recorded", "recorded by this query"
	}
	from, nodes := d.at(l.From), 0
	bottom := from.y + 2*bend
	var stops, reaches []string
	for _, mark := range l.To {
		to := d.at(mark.Row)
		bottom, nodes = max(bottom, to.y), nodes+mark.Nodes
		stops = append(stops, "M", point{x, to.y}.String(), "h 0")
		if l.current {
			reaches = append(reaches, "M", point{x, to.y}.String(), "H", number(to.x-5))
		}
	}
	course := path(append([]string{"M", from.String(), "H", number(x + bend), "Q", point{x, from.y}.String(), point{x, from.y + bend}.String(),
		"V", number(bottom)}, reaches...)...)
	parts := []Shape{course.stroked(paint, width).with("stroke-dasharray", "5 3")}
	if len(stops) > 0 {
		parts = append(parts, path(stops...).stroked(paint, 6).with("stroke-linecap", "round"))
	} else {
		parts = append(parts, circle(point{x, bottom}, 2.5).filled(paper()).stroked(paint, width))
	}
	return Shape{Tag: "g", Children: parts}.with("class", class).explained(l.Path, "Leads to "+Counted(float64(nodes), "node")+"; "+note)
}
