package wire

import (
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// Pixels cover the area of a plot at twice its size, as red, green, blue and alpha.
type Pixels []byte

// The size of Pixels.
const (
	Width  = 2 * draw.SkylineAreaWidth
	Height = 2 * draw.SkylineAreaHeight
)

// Colour is red, green, blue and alpha.
type Colour [4]byte

// SitePaint returns the colour of a site in the page.
func SitePaint(sites []string, site string) draw.Paint {
	return draw.SitePaint(&api.Result{Sites: sites}, site)
}

// SiteColour returns the colour of a site in Pixels.
func SiteColour(sites []string, site string, alpha byte) Colour {
	rgb, _ := strconv.ParseUint(SitePaint(sites, site).Hex[1:], 16, 32) // always a colour
	return Colour{byte(rgb >> 16), byte(rgb >> 8), byte(rgb), alpha}
}

// Dot paints a disc where a plot has x and y.
func (p Pixels) Dot(plot *draw.SkylinePlot, x, y float64, radius int, colour Colour) {
	column, row := int(plot.X.Share(x)*float64(Width)), int((1-plot.Y.Share(y))*float64(Height))
	for j := max(row-radius, 0); j <= min(row+radius, Height-1); j++ {
		for i := max(column-radius, 0); i <= min(column+radius, Width-1); i++ {
			if (i-column)*(i-column)+(j-row)*(j-row) <= radius*radius+radius/2 {
				*(*Colour)(p[4*(j*Width+i):]) = colour
			}
		}
	}
}
