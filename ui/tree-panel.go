package ui

import (
	"fmt"
	"slices"

	"github.com/vugu/vugu"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/kit"
	"github.com/planfront/planfront/ui/reading"
)

// TreePanel draws the selected plan.
type TreePanel struct {
	*App
	made lazy[treeKey]
}

type treeKey struct {
	plan       *reading.Plan
	look       look
	node, root int
	folded     string
}

// look is a way to draw a plan, and the title of its button.
type look string

const (
	asTree     look = "Tree"
	asOutline  look = "Outline"
	asTimeline look = "Timeline"
)

const (
	zoomStep = 1.3
	// foldedTreeWidth is about what the pane shows legibly.
	foldedTreeWidth = 900
)

// looks offers the outline only where the tree cannot show everything.
func (c *TreePanel) looks() []look {
	if len(c.view.nodes) > nodesInTree {
		return []look{asTree, asOutline, asTimeline}
	}
	return []look{asTree, asTimeline}
}

func (c *TreePanel) look() look {
	if slices.Contains(c.looks(), c.view.look) {
		return c.view.look
	}
	return asTree
}

func (c *TreePanel) setLook(l look) {
	c.view.look = l
	c.host.ResetZoom()
	c.host.Later(c.revealNode)
}

// partial reports whether the picture starts below the top of the plan.
func (c *TreePanel) partial() bool {
	return c.view.root != 0 && (c.look() == asTree || c.look() == asOutline && len(c.view.nodes) > nodesInOutline)
}

func (c *TreePanel) picture() draw.Picture {
	v := &c.view
	key := treeKey{v.reading, c.look(), v.node, v.root, fmt.Sprint(v.folded)}
	if len(v.nodes) <= fewNodes || key.plan == c.made.key.plan {
		return c.made.picture(c.App, false, key, c.draw)
	}
	// Stepping or sliding through large plans draws only those that the reader stops at.
	return c.made.picture(c.App, true, key, func() draw.Picture {
		if v.answer == nil || v.reading != key.plan {
			return draw.Picture{} // the panel has gone
		}
		c.host.Later(c.revealNode)
		return c.draw()
	})
}

func (c *TreePanel) draw() draw.Picture {
	view := draw.TreeView{Selected: c.view.node, Limit: nodesInTree, Folded: c.view.folded, Flags: c.view.reading.Flags()}
	if c.partial() {
		view.Root = c.view.root
	}
	switch c.look() {
	case asOutline:
		view.Limit = nodesInOutline
		return draw.Outline(c.view.plan, c.result(), view)
	case asTimeline:
		return draw.Timeline(c.view.plan, c.result(), draw.TimelineView{Selected: c.view.node, Limit: rowsInTimeline})
	}
	view.Width = foldedTreeWidth
	return draw.Tree(c.view.plan, c.result(), view)
}

func (c *TreePanel) name() string { return draw.Printable(c.planName()) }

func (c *TreePanel) summary() string { return draw.Capitalized(draw.Printable(c.view.plan.Summary)) }

func (c *TreePanel) robustness() string { return "Robustness " + draw.Robustness(c.view.plan) }

func (c *TreePanel) pinLabel() string {
	if c.view.pinned(c.view.selected) {
		return "Unpin"
	}
	return "Pin to compare"
}

func (c *TreePanel) showComparison() {
	c.view.tab = compareTab
	c.host.Later(func() { c.host.Focus(".compare .pane") }) // which also scrolls the page there
}

// hotspot names a node where much of the plan's cost lies.
type hotspot struct {
	name, text string
	node       int
}

func (c *TreePanel) hotspots() []hotspot {
	var spots []hotspot
	plan := c.view.reading
	if at := plan.Costliest; at >= 0 {
		n := plan.Nodes[at]
		spots = append(spots, hotspot{"Costliest operator", draw.Printable(draw.Title(n.Node)+" at "+n.Site) + ", " + plan.Time(at), at})
	}
	if at := plan.Largest; at >= 0 {
		n := plan.Nodes[at]
		spots = append(spots, hotspot{"Largest transfer", draw.Bytes(n.Bytes) + draw.Printable(" from "+n.Site+" to "+n.To), at})
	}
	return spots
}

// pick selects a clicked node, and opens it if it is folded.
func (c *TreePanel) pick(index int) {
	if !c.made.current() {
		return
	}
	delete(c.view.folded, index)
	c.selectNode(index)
}

func (c *TreePanel) foldable() bool {
	return c.look() != asTimeline && c.view.node >= 0 && len(c.view.nodes[c.view.node].Inputs) > 0
}

func (c *TreePanel) foldLabel() string {
	if c.view.folded[c.view.node] {
		return "Unfold"
	}
	return "Fold"
}

func (c *TreePanel) toggleFold() {
	c.view.folded[c.view.node] = !c.view.folded[c.view.node]
	c.host.Later(c.revealNode)
}

func (c *TreePanel) key(event vugu.DOMEvent) {
	zoomable := c.look() != asTimeline && !kit.Modified(event)
	switch key := event.PropString("key"); {
	case key == "Enter" && c.foldable():
		c.toggleFold()
	case zoomable && (key == "+" || key == "="):
		c.host.Zoom(zoomStep)
	case zoomable && key == "-":
		c.host.Zoom(1 / zoomStep)
	case zoomable && key == "0":
		c.host.Fit()
	default:
		kit.Move(event, c.view.node, len(c.view.nodes), c.selectNode)
	}
}

func (c *TreePanel) showTop() {
	c.view.root, c.view.node = 0, -1
	c.host.Later(c.revealNode)
}

func (c *TreePanel) toggleWide() {
	c.view.wide = !c.view.wide
	c.host.Later(c.revealNode)
}

// mark is an entry of the legend.
type mark struct{ class, name string }

func (c *TreePanel) marks() []mark {
	var warp []mark
	if slices.ContainsFunc(c.view.nodes, func(n draw.Placed) bool { return n.Warp }) {
		warp = []mark{{"wire warp", "Reused"}}
	}
	switch c.look() {
	case asOutline:
		return append([]mark{{"apart wire critical", "Critical path"}, {"wire transfer", "Transfer"}}, warp...)
	case asTimeline:
		return []mark{{"apart wire outlined", "Critical path"}, {"wire waiting", "Waiting"}, {"", "Bars include transfers"}}
	}
	return slices.Concat([]mark{{"apart wire", "Local"}, {"wire transfer", "Transfer"}}, warp, []mark{{"", "Width shows bytes"}})
}

// siteKey is a site as the scenario spells it, and as the page shows it.
type siteKey struct{ id, name, colour string }

func newSiteKey(result *api.Result, site string) siteKey {
	return siteKey{site, draw.Printable(site), draw.SitePaint(result, site).Themed()}
}

// sites lists the sites that the plan uses.
func (c *TreePanel) sites() []siteKey {
	var keys []siteKey
	for _, site := range c.result().Sites {
		if slices.ContainsFunc(c.view.nodes, func(n draw.Placed) bool { return n.Site == site }) {
			key := newSiteKey(c.result(), site)
			if c.look() == asOutline {
				key.name = draw.SiteNumber(c.result(), site) + " " + key.name
			}
			keys = append(keys, key)
		}
	}
	return keys
}
