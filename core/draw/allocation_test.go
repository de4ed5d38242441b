package draw

import (
	"encoding/xml"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
)

// starsOf returns a run on clusters of one size, whose gateways form a line. Every node works.
func starsOf(nodes, size int) *api.AllocateResult {
	result := &api.AllocateResult{Latency: 10, FaultFreeLatency: 10, Completed: true, Client: "n0"}
	for n := range nodes {
		name := fmt.Sprint("n", n)
		result.Sites = append(result.Sites, api.GridSite{Name: name})
		result.Tasks = append(result.Tasks, api.GridTask{Label: api.Label{Op: "join"}, Operator: 1, Site: name, End: 8})
		result.Spans = append(result.Spans, api.GridSpan{Task: n, Site: name, Activity: api.GridProbe, Epoch: 1, End: 8})
		result.Flows = append(result.Flows, api.GridFlow{From: name, To: "n0", Bytes: 1, End: 8})
		if n%size > 0 {
			result.Links = append(result.Links, api.GridLink{From: name, To: fmt.Sprint("n", n-n%size), LatencyMS: 1})
		} else if n > 0 {
			result.Links = append(result.Links, api.GridLink{From: name, To: fmt.Sprint("n", n-size), LatencyMS: 50})
		}
	}
	return result
}

func TestNodesOfAGridNeitherOverlapNorLeaveThePicture(t *testing.T) {
	for _, shape := range [][2]int{{1, 1}, {2, 1}, {3, 1}, {7, 1}, {30, 30}, {40, 7}, {100, 10}, {120, 1}} {
		view := GridView{Result: starsOf(shape[0], shape[1])}
		view.Map = MapGrid(view.Result)
		picture, r := view.Network(), view.Map.Radius
		for i, a := range view.Map.Markers {
			if a.X < r || a.Y < r || a.X > picture.Width-r || a.Y > picture.Height-r {
				t.Errorf("%v: %s is at %v, %v", shape, a.Name, a.X, a.Y)
			}
			for _, b := range view.Map.Markers[:i] {
				if math.Hypot(a.X-b.X, a.Y-b.Y) < 2*r {
					t.Errorf("%v: %s overlaps %s", shape, a.Name, b.Name)
				}
			}
		}
	}
}

func TestALargeGridFitsAPage(t *testing.T) {
	view := GridView{Result: starsOf(2000, 40), Now: 1}
	view.Map = MapGrid(view.Result)
	elements, shapes := 0, []Shape{view.Network().Root(), view.Timeline().Root()}
	for ; elements < len(shapes); elements++ {
		shapes = append(shapes, shapes[elements].Children...)
		for _, attr := range shapes[elements].Attrs {
			if len(attr.Value) > 15_000 {
				t.Errorf("%s has %d bytes", attr.Name, len(attr.Value))
			}
		}
	}
	if elements > 600 {
		t.Errorf("the pictures have %d elements", elements)
	}
}

func TestACrashShowsFromItsMomentOn(t *testing.T) {
	const name = `<n1 & "co">`
	result := starsOf(3, 1)
	result.Sites[1].Name, result.Spans[1].Site = name, name
	result.Events = []api.GridEvent{{At: 4, Kind: api.GridCrash, Site: name}, {At: 5, Kind: api.GridTakeover, Site: "n2", Other: name}}
	for now, want := range map[float64]int{3: 0, 4: 1} {
		view := GridView{Result: result, Map: MapGrid(result), Now: now}
		if got := strings.Count(SVG(view.Network()), `data-state="crashed"`); got != want {
			t.Errorf("at %v s, %d nodes are shown as crashed", now, got)
		}
	}
	if err := xml.Unmarshal([]byte(AllocationSVG(result)), new(struct{})); err != nil {
		t.Errorf("a node's name breaks the SVG: %v", err)
	}
}

func TestAChanceClaimsNoMoreThanItsTrialsCanTell(t *testing.T) {
	rows := OutlookRows(&api.GridOutlook{
		Unprotected: api.GridOdds{Chance: 1}, Restart: api.GridOdds{Chance: 0.9, Resolution: 0.01}, Standby: &api.GridOdds{Chance: 1, Resolution: 0.01},
	})
	for i, want := range []string{"over 99.99%", "90.00%", "over 99.00%"} {
		if rows[i].Chance != want {
			t.Errorf("%s: got %s, want %s", rows[i].Name, rows[i].Chance, want)
		}
	}
}
