package ui

import (
	"slices"

	"github.com/vugu/vugu"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// TreePanel draws the selected plan.
type TreePanel struct{ *App }

func (c *TreePanel) picture() draw.Picture {
	return draw.Tree(c.view.plan, c.result(), draw.TreeView{Root: c.view.root, Selected: c.view.node, Limit: nodesInTree})
}

func (c *TreePanel) name() string { return draw.Printable(c.planName()) }

func (c *TreePanel) summary() string { return draw.Capitalized(draw.Printable(c.view.plan.Summary)) }

func (c *TreePanel) key(event vugu.DOMEvent) {
	move(event, c.view.node, len(c.view.nodes), c.selectNode)
}

func (c *TreePanel) showTop() {
	c.view.root, c.view.node = 0, -1
	c.later(func() { c.host.Reveal(".tree .caption") })
}

func (c *TreePanel) toggleWide() {
	c.view.wide = !c.view.wide
	c.later(func() { c.host.Reveal(".tree .caption") })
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
			keys = append(keys, newSiteKey(c.result(), site))
		}
	}
	return keys
}
