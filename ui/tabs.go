package ui

import (
	"slices"
	"strconv"

	"github.com/vugu/vugu"

	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/kit"
)

// Tabs holds the details below the pictures.
type Tabs struct{ *App }

// tab is a tab's title. An embed starts with none open.
type tab string

const (
	plansTab     tab = "Plans"
	compareTab   tab = "Compare"
	nodeTab      tab = "Operator"
	statementTab tab = "Statement"
	stepsTab     tab = "Steps"
	warningsTab  tab = "Warnings"
	exportTab    tab = "Export"
)

func tabs() []tab {
	return []tab{plansTab, compareTab, nodeTab, statementTab, stepsTab, warningsTab, exportTab}
}

func (c *Tabs) open(t tab) {
	if c.embedded && c.view.tab == t {
		t = ""
	}
	c.view.tab = t
}

func (c *Tabs) key(event vugu.DOMEvent) {
	kit.Move(event, slices.Index(tabs(), c.view.tab), len(tabs()), func(to int) {
		c.view.tab = tabs()[to]
		c.host.Later(func() { c.host.Focus(`[role=tab][aria-selected=true]`) })
	})
}

// tabIndex makes the row of tabs one stop for the Tab key.
func (c *Tabs) tabIndex(t tab) int {
	if t == c.view.tab || c.view.tab == "" && t == plansTab {
		return 0
	}
	return -1
}

func (c *Tabs) badge(t tab) string {
	count := map[tab]int{plansTab: len(c.result().Plans), stepsTab: (&Steps{c.App}).count(), warningsTab: len(c.result().Warnings)}[t]
	if count == 0 {
		return ""
	}
	return strconv.Itoa(count)
}

func warningLines(warnings []string) []string {
	const mostShown = 100
	lines := firstOf(warnings, mostShown)
	for i := range lines {
		lines[i] = draw.Capitalized(lines[i])
	}
	return lines
}
