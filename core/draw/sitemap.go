package draw

import (
	"math"
	"slices"
	"strings"
)

// SiteMap is a network with a plan's traffic on it. Its shapes pick a site by
// its index, and a link by its index after the sites.
type SiteMap struct {
	// Sites stand clockwise from the top. More than MostSitesOnMap would overlap.
	Sites []MapSite
	// Links join sites of the map.
	Links []MapLink
	// Traffic is drawn where the map has all of its route.
	Traffic []Traffic
	// Selected is the site or link that stands out, or -1.
	Selected int
}

// MostSitesOnMap is as many as a SiteMap has room for.
const MostSitesOnMap = 10

// MapSite is a site, with a few words to go below its name.
type MapSite struct {
	Name, Note string
	Paint      Paint
}

// MapLink is a pair of sites, with a label that is drawn where there is room.
type MapLink struct {
	From, To, Label string
	// Faint is for a pair without a link of its own. Forbidden crosses the link out.
	Faint, Forbidden bool
}

const (
	siteMapWidth  = 380
	siteBoxWidth  = 84
	siteBoxHeight = 34
)

// Picture draws the map.
func (m SiteMap) Picture() Picture {
	p := &siteMapPainter{SiteMap: m}
	height := p.arrange()
	arrows, amounts := p.traffic()
	var links, labels, sites []Shape
	for i, link := range m.Links {
		shape, label := p.link(link, len(m.Sites)+i)
		links, labels = append(links, shape), append(labels, label...)
	}
	for i := range m.Sites {
		sites = append(sites, p.site(i))
	}
	title := []string{"Map of " + Counted(float64(len(m.Sites)), "site")}
	for _, t := range m.Traffic {
		title = append(title, t.String())
	}
	return Picture{Title: strings.Join(title, ". "), Width: siteMapWidth, Height: height, Shapes: slices.Concat(links, arrows, labels, sites, amounts)}
}

type siteMapPainter struct {
	SiteMap
	centres []point
	// taken holds the sites and the labels so far.
	taken []mapArea
}

type mapArea struct {
	centre        point
	width, height float64
}

func (p *siteMapPainter) index(site string) int {
	return slices.IndexFunc(p.Sites, func(s MapSite) bool { return s.Name == site })
}

// arrange spreads the sites round an ellipse that fills the picture, and returns its height.
func (p *siteMapPainter) arrange() float64 {
	const side, top, bottom = siteBoxWidth/2 + 8, siteBoxHeight/2 + 8, siteBoxHeight/2 + 22
	count := len(p.Sites)
	height := min(109+25*float64(count), 300)
	switch count {
	case 0, 1:
		height, p.centres = 60, []point{{siteMapWidth / 2, 30}}
	case 2:
		height, p.centres = 110, []point{{side, 55}, {siteMapWidth - side, 55}}
	default:
		var widest, lowest float64
		for i := range count {
			x, y := math.Sincos(2 * math.Pi * float64(i) / float64(count))
			p.centres, widest, lowest = append(p.centres, point{x, 1 - y}), max(widest, x), max(lowest, 1-y)
		}
		for i, c := range p.centres {
			p.centres[i] = point{siteMapWidth/2 + c.x/widest*(siteMapWidth/2-side), top + c.y/lowest*(height-top-bottom)}
		}
	}
	for _, centre := range p.centres {
		p.taken = append(p.taken, mapArea{centre, siteBoxWidth, siteBoxHeight})
	}
	return height
}

// claim takes the first of some spots where a label covers nothing. If there is none, it returns the first and false.
func (p *siteMapPainter) claim(spots []point, width float64) (point, bool) {
	const height = 16
	for i, spot := range spots {
		spots[i].x = max(width/2, min(spot.x, siteMapWidth-width/2))
		covers := func(a mapArea) bool {
			return 2*math.Abs(a.centre.x-spots[i].x) < a.width+width && 2*math.Abs(a.centre.y-spot.y) < a.height+height
		}
		if !slices.ContainsFunc(p.taken, covers) {
			p.taken = append(p.taken, mapArea{spots[i], width, height})
			return spots[i], true
		}
	}
	return spots[0], false
}

func (p *siteMapPainter) site(index int) Shape {
	const columns = 10
	site, corner := p.Sites[index], point{-siteBoxWidth / 2, -siteBoxHeight / 2}
	shape := group(p.centres[index],
		box(corner, siteBoxWidth, siteBoxHeight, 8).filled(site.Paint),
		text(point{0, -2}, 12, siteText(), clip(site.Name, columns)).anchored("middle").bold(),
		text(point{0, 11}, 10, siteText(), site.Note).anchored("middle"))
	if index == p.Selected {
		ring := box(corner.plus(-3, -3), siteBoxWidth+6, siteBoxHeight+6, 11).stroked(accent(), 2)
		shape.Children = append(shape.Children, ring)
		shape = shape.with("aria-current", "true")
	}
	return shape.with("class", "map-site", "data-name", Printable(site.Name)).picks(index, site.Name)
}

func (p *siteMapPainter) link(link MapLink, index int) (shape Shape, label []Shape) {
	const reach = 16
	course := p.bent(link.From, link.To, 0)
	wireLine, paint, width := line(course.from, course.to), wire(), 2.0
	if link.Faint || link.Forbidden {
		wireLine, width = wireLine.with("stroke-dasharray", "2 4"), 1.5
	}
	if link.Forbidden {
		paint = rival()
	}
	shape = Shape{Tag: "g"}.with("class", "map-link", "data-name", Printable(link.From+" ↔ "+link.To))
	if index == p.Selected {
		shape, paint, width = shape.with("aria-current", "true"), accent(), 3.5
	}
	shape.Children = []Shape{line(course.from, course.to).stroked(paint, reach).with("stroke-opacity", "0"), wireLine.stroked(paint, width)}
	if link.Forbidden {
		shape.Children = append(shape.Children, path("M", course.spots()[0].plus(-5, -5).String(), "l 10 10 m 0 -10 l -10 10").stroked(rival(), 2.5))
	} else if link.Label != "" {
		size := textWidth(link.Label, 10)
		if at, free := p.claim(course.spots(), size); free {
			label = []Shape{group(at, box(point{-size / 2, -7}, size, 14, 4).filled(paper()),
				text(point{0, 3.5}, 10, muted(), link.Label).anchored("middle")).with("pointer-events", "none")}
		}
	}
	return shape.picks(index, link.From+" ↔ "+link.To, link.Label), label
}
