package ui

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/draft"
)

// Inputs holds the editors and everything else that changes the draft.
type Inputs struct{ *App }

type choice struct {
	value int
	title string
}

func (c *Inputs) choices() []choice {
	var choices []choice
	if c.example == ownScenario || c.own != nil {
		choices = append(choices, choice{ownScenario, "Your scenario"})
	}
	for i, example := range c.examples {
		choices = append(choices, choice{i, example.Title})
	}
	return append(choices, choice{blankScenario, "Start from scratch"})
}

func (c *Inputs) choose(value string) {
	c.dismiss()
	c.resetForms()
	switch index, _ := strconv.Atoi(value); index {
	case ownScenario:
		c.load(*c.own, ownScenario)
	case blankScenario:
		c.load(draft.From(api.Scenario{Sites: []api.Site{{Name: "eu"}, {Name: "us"}}}), blankScenario)
		c.host.Later(func() { c.host.MoveCaret(string(draft.SQL), 0) })
	default:
		c.showExample(index)
	}
}

// These stand among the editors below the SQL, but have no text.
const (
	placementTab draft.Part = "Tables"
	networkTab   draft.Part = "Sites"
	searchTab    draft.Part = "Search"
	importTab    draft.Part = "Import"
)

func (c *Inputs) lowerTabs() []draft.Part {
	tabs := []draft.Part{placementTab, networkTab, draft.Schema, searchTab}
	if !c.embedded {
		tabs = append(tabs, importTab)
	}
	return append(tabs, draft.Setup)
}

func (c *Inputs) tabTitle(part draft.Part) string { return cmp.Or(part.Title(), string(part)) }

// description never goes blank on the full page, where the editors would jump under the first key.
func (c *Inputs) description() string {
	if c.embedded {
		return c.draft.Description
	}
	return cmp.Or(c.draft.Description, "Drop or paste a pg_dump, CSV data or a scenario. Then give each table a site, and write a query.")
}

// openEditor shows a part. A second click goes back to its start or, on a stacked page, closes it to save room.
func (c *Inputs) openEditor(part draft.Part) {
	if c.stacked && c.editor == part {
		part = ""
	} else if c.editor == part {
		c.resetForms()
	}
	c.editor = part
}

func (c *Inputs) objectives() []api.Objective { return api.Objectives() }

func (c *Inputs) minimizes(objective api.Objective) bool {
	return slices.Contains(c.draft.Objectives, objective)
}

// toggle changes the question and not the scenario, so an example stays one.
func (c *Inputs) toggle(objective api.Objective) {
	c.draft.ToggleObjective(objective)
	c.view.axesChosen = false
	c.plan()
	c.store()
}

func (c *Inputs) removeSample(table string) {
	c.change(func(d *draft.Draft) { d.RemoveSample(table) })
}

func (c *Inputs) stopGuessing() { c.change(func(d *draft.Draft) { d.Guess = false }) }

func sampleName(sample draft.Sample) string {
	return draw.Printable(sample.Table) + ": " + draw.Bytes(float64(len(sample.CSV))) + " of sample data"
}

func objectiveName(objective api.Objective) string { return draw.ObjectiveName(objective) }

func objectiveMeaning(objective api.Objective) string {
	return map[api.Objective]string{
		api.Latency: "Time until the client has the whole result",
		api.Work:    "CPU and disk time summed over all sites",
		api.Network: "Bytes that cross between sites",
		api.Money:   "The price of traffic and work",
		api.Rows:    "Rows that all joins produce together",
	}[objective]
}
