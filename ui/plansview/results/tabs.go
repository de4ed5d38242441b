package results

import (
	"github.com/planfront/planfront/ui/kit"
)

// Tabs holds the details below the pictures.
type Tabs struct{ *Results }

// The titles of the tabs.
const (
	plansTab     = "Plans"
	compareTab   = "Compare"
	nodeTab      = "Operator"
	statementTab = "Statement"
	stepsTab     = "Steps"
	warningsTab  = "Warnings"
	exportTab    = "Export"
)

func (c *Tabs) tabs() []kit.Tab {
	result := c.Result()
	return []kit.Tab{
		{Title: plansTab, Count: len(result.Plans)},
		{Title: compareTab},
		{Title: nodeTab},
		{Title: statementTab},
		{Title: stepsTab, Count: stepCount(result)},
		{Title: warningsTab, Count: len(result.Warnings)},
		{Title: exportTab},
	}
}
