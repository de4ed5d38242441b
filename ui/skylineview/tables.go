package skylineview

import (
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/skylineview/wire"
)

// Table is a table whose rows can be picked.
type Table struct {
	Label string
	Heads []string
	Rows  []Row
}

// Row starts with a coloured name, and goes on with figures.
type Row struct {
	swatch
	figures []string
	current bool
	pick    func()
}

func (c *View) curvePicture() draw.Picture {
	return draw.SkylineCurves(c.curves, c.Method, c.result.Rows)
}

func (c *View) methodRows() []Row {
	var rows []Row
	for _, method := range api.SkylineMethods() {
		figures := []string{"–", "–", "–"}
		if i := slices.IndexFunc(c.curves, func(curve draw.SkylineCurve) bool { return curve.Method == method }); i >= 0 {
			curve := c.curves[i]
			figures[0], figures[1] = strconv.Itoa(curve.Traffic.Tuples), strconv.Itoa(curve.Traffic.Rounds)
			if len(curve.Steps) > 0 {
				figures[2] = strconv.Itoa(curve.Steps[0][0])
			}
		}
		rows = append(rows, Row{swatch{methodName(method), draw.SkylinePaint(method).Themed()}, figures, method == c.Method, func() { c.choose(method) }})
	}
	return rows
}

const answersListed = 10

func (c *View) answerHeads() []string {
	return slices.Concat([]string{"Row", "Site", "Probability"}, c.result.Columns, []string{"After tuples"})
}

func (c *View) answerRows() []Row {
	var rows []Row
	for i := c.firstListed; i < min(c.firstListed+answersListed, len(c.result.Answers)); i++ {
		answer := c.result.Answers[i]
		figures := []string{answer.Site, draw.Fraction(answer.Probability)}
		for _, value := range answer.Values {
			figures = append(figures, draw.SkylineValue(value))
		}
		rows = append(rows, Row{
			swatch{draw.Printable(answer.ID), wire.SitePaint(c.plot.sites, answer.Site).Themed()},
			append(figures, strconv.Itoa(answer.AfterTuples)), i == c.marked, func() { c.marked = i },
		})
	}
	return rows
}

func (c *View) pages() int { return (len(c.result.Answers) + answersListed - 1) / answersListed }

func (c *View) turnTo(page int) { c.firstListed = page * answersListed }
