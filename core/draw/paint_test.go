package draw

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
)

type triple = [3]float64

func transformed(matrix [3]triple, v triple) (out triple) {
	for i, row := range matrix {
		out[i] = max(0, min(row[0]*v[0]+row[1]*v[1]+row[2]*v[2], 1))
	}
	return out
}

// xyz returns a colour as an eye sees it, relative to white.
func xyz(paint Paint, eye [3]triple) triple {
	var linear triple
	for i := range linear {
		value, _ := strconv.ParseUint(paint.Hex[1+2*i:3+2*i], 16, 8)
		linear[i] = math.Pow((float64(value)/255+0.055)/1.055, 2.4)
	}
	return transformed([3]triple{{0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}}, transformed(eye, linear))
}

// colourDistance is CIE76, in which about 2 is just noticeable.
func colourDistance(a, b triple) float64 {
	var d triple
	for i := range d {
		d[i] = math.Cbrt(a[i]) - math.Cbrt(b[i])
	}
	return math.Hypot(116*d[1], math.Hypot(500*(d[0]-d[1]), 200*(d[1]-d[2])))
}

func TestSiteColoursStayApartForColourBlindReaders(t *testing.T) {
	// The three deficiencies are simulated at full severity, after Machado, Oliveira and Fernandes.
	eyes := map[string][3]triple{
		"usual":        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
		"protanopia":   {{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}},
		"deuteranopia": {{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}},
		"tritanopia":   {{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}},
	}
	result := &api.Result{Sites: strings.Split("12345678", "")}
	for i, site := range result.Sites {
		paint := SitePaint(result, site)
		if contrast := (xyz(paint, eyes["usual"])[1] + 0.05) / (xyz(siteText(), eyes["usual"])[1] + 0.05); contrast < 4.5 {
			t.Errorf("a name on the colour of site %s has contrast %.1f", site, contrast)
		}
		for name, eye := range eyes {
			for _, other := range result.Sites[:i] {
				if distance := colourDistance(xyz(paint, eye), xyz(SitePaint(result, other), eye)); distance < 15 {
					t.Errorf("with %s, sites %s and %s lie %.1f apart", name, other, site, distance)
				}
			}
		}
	}
}
