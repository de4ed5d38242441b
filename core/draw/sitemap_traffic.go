package draw

import (
	"math"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// Traffic is all that a plan sends from one site to another.
type Traffic struct {
	// Route runs from the sender to the receiver, through any sites that relay.
	Route []string
	Bytes float64
}

// PlanTraffic lists a plan's traffic, which adds up to its network cost, except that the cost
// counts both legs of what passes through the client. The inputs of a CTE count once.
func PlanTraffic(plan api.Plan, result *api.Result) []Traffic {
	var all []Traffic
	for _, n := range Nodes(plan, result) {
		if !n.Transfer() {
			continue
		}
		route := slices.Concat([]string{n.Site}, n.Via, []string{n.To})
		i := slices.IndexFunc(all, func(t Traffic) bool { return slices.Equal(t.Route, route) })
		if i < 0 {
			i, all = len(all), append(all, Traffic{Route: route})
		}
		all[i].Bytes += n.Bytes
	}
	return all
}

// String describes the traffic, as in "plant → gateway → office: 12 MB".
func (t Traffic) String() string {
	return Printable(strings.Join(t.Route, " → ")) + ": " + Bytes(t.Bytes)
}

// traffic draws an arrow for each hop in the sender's colour, and one label for each route.
func (p *siteMapPainter) traffic() (arrows, labels []Shape) {
	most, uses := 0.0, map[[2]string]float64{}
	for _, t := range p.Traffic {
		most = max(most, t.Bytes)
	}
	for _, t := range p.Traffic {
		if slices.ContainsFunc(t.Route, func(site string) bool { return p.index(site) < 0 }) {
			continue
		}
		paint, label := p.Sites[p.index(t.Route[0])].Paint, Bytes(t.Bytes)
		var hops []Shape
		var spots []point
		for i := range t.Route[1:] {
			ends := [2]string{t.Route[i], t.Route[i+1]}
			uses[ends]++
			course := p.bent(ends[0], ends[1], 12+14*uses[ends])
			hops, spots = append(hops, course.arrow(paint, 0.6*edgeWidth(t.Bytes, most))...), append(spots, course.spots()...)
		}
		if len(t.Route) > 2 {
			label += " to " + clip(t.Route[len(t.Route)-1], 10)
		}
		arrows = append(arrows, Shape{Tag: "g", Children: hops}.with("class", "traffic", "data-traffic", t.String(), "pointer-events", "none"))
		width := textWidth(label, 10.5) + 10
		at, _ := p.claim(spots, width)
		labels = append(labels, group(at, box(point{-width / 2, -8}, width, 16, 8).filled(paper()).stroked(paint, 1),
			text(point{0, 3.7}, 10.5, ink(), label).anchored("middle").bold()).with("pointer-events", "none"))
	}
	return arrows, labels
}

// mapCourse is a quadratic curve between the borders of two sites.
type mapCourse struct{ from, control, to point }

// bent returns a course that keeps to its left by so much, which parts it from the way back.
func (p *siteMapPainter) bent(from, to string, bend float64) mapCourse {
	a, b := p.centres[p.index(from)], p.centres[p.index(to)]
	aside := 2 * bend / math.Hypot(b.x-a.x, b.y-a.y)
	control := a.towards(b, 0.5).plus((b.y-a.y)*aside, (a.x-b.x)*aside)
	border := func(centre point) point {
		return centre.towards(control, min((siteBoxWidth/2+3)/math.Abs(control.x-centre.x), (siteBoxHeight/2+3)/math.Abs(control.y-centre.y), 0.9))
	}
	return mapCourse{border(a), control.towards(a.towards(b, 0.5), 0.2), border(b)}
}

func (p point) towards(other point, share float64) point {
	return p.plus((other.x-p.x)*share, (other.y-p.y)*share)
}

// spots are the places for a label, the best first.
func (c mapCourse) spots() []point {
	var spots []point
	for _, share := range []float64{0.5, 0.38, 0.62, 0.26, 0.74, 0.16} {
		spots = append(spots, c.from.towards(c.control, share).towards(c.control.towards(c.to, share), share))
	}
	return spots
}

func (c mapCourse) arrow(paint Paint, width float64) []Shape {
	const length = 9
	base := c.to.towards(c.control, length/math.Hypot(c.control.x-c.to.x, c.control.y-c.to.y))
	wing := (width/2 + 3.5) / length
	x, y := (c.to.y-base.y)*wing, (base.x-c.to.x)*wing
	return []Shape{
		path("M", base.String(), "Q", c.control.String(), c.from.String()).stroked(paint, width).with("stroke-dasharray", "5 2.5"),
		path("M", c.to.String(), "L", base.plus(x, y).String(), "L", base.plus(-x, -y).String(), "Z").filled(paint),
	}
}
