package skylineview

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// Choice is a labelled list to pick from.
type Choice struct {
	Label, Value string
	Options      []string
	Pick         func(option string)
}

func (c *Choice) title(option string) string { return draw.Printable(option) }

const ownFiles = "Your files"

func (c *View) sources() []string {
	all := []string{"Independent", "Correlated", "Anticorrelated"}
	if len(c.files) > 0 {
		all = append(all, ownFiles)
	}
	return all
}

func (c *View) source() string {
	if len(c.files) > 0 {
		return ownFiles
	}
	return draw.Capitalized(c.Generate.Distribution)
}

func (c *View) chooseSource(source string) {
	if source != ownFiles {
		c.guess = c.guess || len(c.files) > 0
		c.files, c.Generate.Distribution = nil, strings.ToLower(source)
		c.inputs.Commit()
	}
}

func (c *View) description() string {
	if len(c.files) > 0 {
		return "Each CSV file is a site. Open or drop more to add sites, and check what each column is for."
	}
	return "Which rows are probably the best, when each exists only with some probability? These are generated; drop CSV files, one for each site, to use your own."
}

func (c *View) sizes() []Choice {
	size := func(label string, field *int, options ...int) Choice {
		choice := Choice{Label: label, Value: draw.Count(float64(*field))}
		for _, option := range options {
			choice.Options = append(choice.Options, draw.Count(float64(option)))
		}
		choice.Pick = func(option string) {
			*field = options[slices.Index(choice.Options, option)]
			c.guess = c.guess || field == &c.Generate.Columns
			c.inputs.Commit()
		}
		return choice
	}
	return []Choice{
		size("Rows", &c.Generate.Rows, 200, 2000, 20_000, 100_000, 250_000),
		size("Sites", &c.Generate.Sites, 2, 4, 8, 20, 60, 100),
		size("Columns", &c.Generate.Columns, 2, 3, 4, 5, 6, 7, 8),
	}
}

func (c *View) shuffle() {
	c.Generate.Seed++
	c.inputs.Commit()
}

// The roles of a column.
const ignored, minimized, maximized, probability, label = "Ignore", "Minimize", "Maximize", "Probability", "Label"

// roles lists the first site's columns. A very wide file must not flood the page.
func (c *View) roles() []Choice {
	const mostListed = 60
	var choices []Choice
	for i, column := range c.table.Columns {
		if role := roleOf(c.query, column); i < mostListed || role != ignored {
			choices = append(choices, Choice{
				Label: column, Value: role, Options: []string{ignored, minimized, maximized, probability, label},
				Pick: func(role string) { c.setRole(column, role) },
			})
		}
	}
	return choices
}

func sameName(column string) func(string) bool {
	return func(other string) bool { return strings.EqualFold(other, column) }
}

func roleOf(query api.SkylineRequest, column string) string {
	switch is := sameName(column); {
	case slices.ContainsFunc(query.Minimize, is):
		return minimized
	case slices.ContainsFunc(query.Maximize, is):
		return maximized
	case is(query.Probability):
		return probability
	case is(query.ID):
		return label
	}
	return ignored
}

// setRole keeps the file's order of columns, and takes the probability or the label from any other that had it.
func (c *View) setRole(column, role string) {
	var query api.SkylineRequest
	give := func(name, role string) {
		switch role {
		case minimized:
			query.Minimize = append(query.Minimize, name)
		case maximized:
			query.Maximize = append(query.Maximize, name)
		case probability:
			query.Probability = name
		case label:
			query.ID = name
		}
	}
	for _, name := range c.table.Columns {
		if old := roleOf(c.query, name); name == column {
			give(name, role)
		} else if old != role || role == minimized || role == maximized {
			give(name, old)
		}
	}
	c.query = query
	c.inputs.Commit()
}

func (c *View) axes() []Choice {
	axis := func(name string, own, other *string) Choice {
		return Choice{Label: name, Value: *own, Options: c.answers.result.Columns, Pick: func(column string) {
			if column == *other {
				*other = *own
			}
			*own = column
			c.inputs.Commit()
		}}
	}
	return []Choice{axis("X", &c.x, &c.y), axis("Y", &c.y, &c.x)}
}

func (c *View) threshold() string { return strconv.FormatFloat(c.Threshold, 'g', -1, 64) }

func (c *View) setThreshold(text string) {
	if value, err := strconv.ParseFloat(text, 64); err == nil {
		c.Threshold = value
		c.inputs.Commit()
	}
}

func (c *View) choose(method api.SkylineMethod) {
	c.Method = method
	c.inputs.Commit()
}

func methodName(method api.SkylineMethod) string {
	switch method {
	case api.SkylineEDSUD:
		return "e-DSUD"
	case api.SkylineADSUD, api.SkylineDSUD:
		return strings.ToUpper(string(method))
	}
	return draw.Capitalized(string(method))
}

func aboutMethod(method api.SkylineMethod) string {
	switch method {
	case api.SkylineADSUD:
		return "Sites send their strongest rows in growing batches, and get back corners that prune the rest."
	case api.SkylineEDSUD:
		return "As DSUD, but a candidate whose upper bound is too low is dropped without a broadcast."
	case api.SkylineDSUD:
		return "Each candidate is broadcast in turn, and every other site says how likely it is to be beaten."
	case api.SkylineOneRound:
		return "Each site sends, once, every row that its own rows do not rule out."
	}
	return "Picks the method that two counts from each site favour."
}
