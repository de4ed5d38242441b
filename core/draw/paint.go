package draw

import (
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
)

// Paint is a colour that a page can theme. The zero Paint is no colour.
type Paint struct {
	// Variable is the CSS variable that holds the colour in a page.
	Variable string
	// Hex is the colour in a file.
	Hex string
}

// Themed returns the paint as a CSS value that follows the page's theme.
func (p Paint) Themed() string { return "var(--" + p.Variable + ", " + p.Hex + ")" }

func paper() Paint    { return Paint{"panel", "#ffffff"} }
func ink() Paint      { return Paint{"ink", "#1b1f2a"} }
func muted() Paint    { return Paint{"muted", "#596174"} }
func rule() Paint     { return Paint{"rule", "#e3e6ed"} }
func wire() Paint     { return Paint{"wire", "#aab1c0"} }
func accent() Paint   { return Paint{"accent", "#5a46d6"} }
func rival() Paint    { return Paint{"rival", "#c2570c"} }
func siteText() Paint { return Paint{"site-text", "#10131a"} }

// SiteNumber counts the result's sites from 1, for pictures that have no room for names.
func SiteNumber(result *api.Result, site string) string {
	return strconv.Itoa(slices.Index(result.Sites, site) + 1)
}

// SitePaint returns a site's colour. The colours start from Okabe and Ito's
// palette, moved so that each pair stays apart for colour-blind readers and each
// carries dark text. They repeat after eight sites, so a site is always named as well.
func SitePaint(result *api.Result, site string) Paint {
	palette := [...]string{"#56b4e9", "#e69f00", "#20a95b", "#b285a3", "#f3d16f", "#d9682c", "#7682e4", "#cfd6c8"}
	index := max(slices.Index(result.Sites, site), 0) % len(palette)
	return Paint{"site-" + strconv.Itoa(index+1), palette[index]}
}
