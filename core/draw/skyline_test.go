package draw_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

func TestSkylineCSVHoldsNoFormula(t *testing.T) {
	for id, want := range map[string]string{
		"plain-text":     "plain-text",
		"-12":            "-12",
		"+12":            "'+12",
		"=1+1":           "'=1+1",
		"-2+3":           "'-2+3",
		"@SUM(A1)":       "'@SUM(A1)",
		"＝1":             "'＝1",
		"\t=1":           "\"\t'=1\"",
		"a; =1":          "a; '=1",
		"a\n=1,\"b\"":    "\"a\n'=1,\"\"b\"\"\"",
		"a;\"=HYPER()\"": "\"a;\"\"'=HYPER()\"\"\"",
	} {
		got := draw.SkylineCSV(&api.SkylineResult{
			Columns: []string{"=x", "y"},
			Answers: []api.SkylineAnswer{{ID: id, Site: "eu", Probability: 0.30000000000000004, Values: []float64{-1234567.5, 1e-30}}},
		})
		want = "id,site,skyline_probability,'=x,y\n" + want + ",eu,0.3,-1234567.5,1e-30\n"
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSkylineCurveHasAStepForEachRound(t *testing.T) {
	result := &api.SkylineResult{}
	for _, after := range []int{4, 4, 9, 20, 20, 20} {
		result.Answers = append(result.Answers, api.SkylineAnswer{AfterTuples: after})
	}
	if diff := cmp.Diff([][2]int{{4, 2}, {9, 3}, {20, 6}}, draw.NewSkylineCurve(api.SkylineADSUD, result).Steps); diff != "" {
		t.Error(diff)
	}
	for after := range 10_000 {
		result.Answers = append(result.Answers, api.SkylineAnswer{AfterTuples: 21 + after})
	}
	if steps := draw.NewSkylineCurve(api.SkylineDSUD, result).Steps; len(steps) > 210 || steps[len(steps)-1] != [2]int{10_020, 10_006} {
		t.Errorf("a long curve has %d steps, and ends at %v", len(steps), steps[len(steps)-1])
	}
}

func TestSkylinePicturesOfExtremes(t *testing.T) {
	plot := draw.SkylinePlot{
		X: draw.SkylineAxis{Column: "<a>", Low: -1e100, High: 1e100}, Y: draw.SkylineAxis{Column: "b", Low: -1e-100, High: 1e-100, Maximized: true},
		Pruned: []int{5, 5, 2},
	}
	for _, picture := range []draw.Picture{
		plot.Picture(0, 0), draw.SkylineCurves(nil, api.SkylineAuto, 0), draw.SkylineCurves([]draw.SkylineCurve{{Method: api.SkylineAuto}}, api.SkylineAuto, 1),
	} {
		if svg := draw.SVG(picture); strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") || strings.Contains(svg, "<a>") {
			t.Error(svg)
		}
	}
	// The worse corner is at the right, and at the bottom because b is maximized.
	if svg := draw.SVG(plot.Picture()); !strings.Contains(svg, `d="M 388 336 H 388 V 331 H 386 V 334 H 385 V 336 Z"`) {
		t.Error(svg)
	}
}
