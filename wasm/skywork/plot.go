package skywork

import (
	"errors"
	"math"
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
	"github.com/planfront/planfront/ui/skylineview/wire"
)

// cloud is the rows as a plot sees them, site by site.
type cloud struct {
	draw.SkylinePlot
	x, y, p [][]float64
}

// plot reports the plot of the requested columns, or of others if the query does not compare those.
func (d *dataset) plot(request wire.Request, query api.SkylineRequest, page Page) error {
	compared := slices.Concat(query.Minimize, query.Maximize)
	pick := func(wanted, taken string) string {
		if wanted != taken && slices.Contains(compared, wanted) {
			return wanted
		}
		return compared[slices.IndexFunc(compared, func(column string) bool { return column != taken })]
	}
	xName := pick(request.X, "")
	yName := pick(request.Y, xName)
	x, xErr := d.column(xName, nil)
	y, yErr := d.column(yName, nil)
	if err := errors.Join(xErr, yErr); err != nil {
		return err
	}
	p, err := d.column(query.Probability, x)
	if err != nil {
		return err
	}
	c := cloud{x: x, y: y, p: p}
	c.X, c.Y = axisOver(xName, x, query), axisOver(yName, y, query)
	c.Pruned = c.pruned(*query.Threshold)
	var pixels wire.Pixels
	if request.Painted != (wire.Painted{Data: d.data, X: xName, Y: yName}) {
		pixels = c.paint(d.names())
	}
	page.Report(wire.Encode(wire.Report{Plot: &c.SkylinePlot}, pixels))
	return nil
}

func axisOver(column string, sites [][]float64, query api.SkylineRequest) draw.SkylineAxis {
	low, high := math.Inf(1), math.Inf(-1)
	for _, values := range sites {
		for _, value := range values {
			low, high = min(low, value), max(high, value)
		}
	}
	margin := max((high-low)*0.03, math.Abs(low)*1e-9, 1e-100)
	if low > high {
		low, high = 0, 0
	}
	if low == high {
		margin = max(1, math.Abs(low)*0.1)
	}
	return draw.SkylineAxis{Column: column, Low: low - margin, High: high + margin, Maximized: slices.Contains(query.Maximize, column)}
}

// paint takes a row from each site in turn, so that none hides the others.
func (c *cloud) paint(sites []string) wire.Pixels {
	pixels, colours := make(wire.Pixels, 4*wire.Width*wire.Height), make([]wire.Colour, len(sites))
	rows, longest := 0, 0
	for _, values := range c.x {
		rows, longest = rows+len(values), max(longest, len(values))
	}
	radius, alpha := 1, byte(130)
	if rows <= 500 {
		radius, alpha = 5, 170
	} else if rows <= 10_000 {
		radius, alpha = 2, 170
	}
	for k, site := range sites {
		colours[k] = wire.SiteColour(sites, site, alpha)
	}
	for row := range longest {
		for k := range sites {
			if row < len(c.x[k]) {
				pixels.Dot(&c.SkylinePlot, c.x[k][row], c.y[k][row], radius, colours[k])
			}
		}
	}
	return pixels
}

// pruned finds the cells of the plot in which the chance that no row is better on both axes is below the threshold.
func (c *cloud) pruned(threshold float64) []int {
	const width, height = draw.SkylineAreaWidth, draw.SkylineAreaHeight
	// Cells count from the better side.
	cell := func(axis draw.SkylineAxis, value float64, size int) int {
		share := axis.Share(value)
		if axis.Maximized {
			share = 1 - share
		}
		return min(int(share*float64(size)), size-1)
	}
	none := slices.Repeat([]float64{1}, width*height)
	for k := range c.x {
		for row, x := range c.x[k] {
			none[cell(c.X, x, width)*height+cell(c.Y, c.y[k][row], height)] *= 1 - c.p[k][row]
		}
	}
	// before holds, for each line of cells, the none of the columns passed so far.
	heights, before := make([]int, width), slices.Repeat([]float64{1}, height)
	for i := range width {
		for j, product := 0, 1.0; j < height; j++ {
			if product < threshold*(1-1e-9) {
				heights[width-1-i] = height - j
				break
			}
			product *= before[j]
		}
		for j := range before {
			before[j] *= none[i*height+j]
		}
	}
	return heights
}
