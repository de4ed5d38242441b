package draw_test

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

func sharingWorkload() *api.WorkloadResult {
	node := func(op, id string, inputs ...*api.Node) *api.Node {
		return &api.Node{Label: api.Label{Op: op, Detail: "a < '</text>'"}, ID: id, Site: "eu", Inputs: inputs}
	}
	deep := node("ref", "shared_1")
	for range 3 {
		deep = node("join", "", node("join", "", node("scan", ""), node("scan", "")), deep)
	}
	return &api.WorkloadResult{
		Cost: api.WorkloadCost{Objective: api.Work, Separate: 20, Shared: 14, Setup: 12}, Sites: []string{"eu"}, Client: "eu",
		Shared:  []api.SharedResult{{Name: "shared_1", Readers: []int{0, 2}, Tree: node("stage", "shared_1", node("scan", ""))}},
		Queries: []api.WorkloadQuery{{Tree: node("ref", "shared_1")}, {Tree: node("scan", "")}, {Tree: deep}},
	}
}

func TestWorkloadJoinsEachReaderToItsResult(t *testing.T) {
	result := sharingWorkload()
	if order := draw.QueriesByReads(result); !slices.Equal(order, []int{0, 2, 1}) {
		t.Errorf("the queries are drawn in the order %v", order)
	}
	for want, queries := range [][]int{{1}, {2}, {0, 2, 1}} {
		// The limit folds the third query, but not the way to its ref.
		svg := draw.SVG(draw.Workload(result, draw.WorkloadView{Queries: queries, Selected: -1, Limit: 7}))
		if edges, stages := strings.Count(svg, "edge warp"), strings.Count(svg, `data-op="stage"`); edges != want || stages != min(want, 1) {
			t.Errorf("queries %v have %d shared edges, to %d results", queries, edges, stages)
		}
		if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil {
			t.Error(err)
		}
	}
}

func TestWorkloadsWithoutCostHavePictures(t *testing.T) {
	result := sharingWorkload()
	result.Cost = api.WorkloadCost{Objective: api.Network}
	if svg := draw.SVG(draw.WorkloadCosts(result, 0)) + draw.SVG(draw.WorkloadHistory([]api.WorkloadProgress{{}}, api.Network)); strings.Contains(svg, "NaN") {
		t.Error(svg)
	}
}

func TestWorkloadWords(t *testing.T) {
	for got, want := range map[string]string{
		draw.WorkloadVerdict(sharingWorkload()):                          "30% less work with 1 shared result: 14 s together, 20 s apart.",
		draw.QueryOpening("-- frequency: 2\n-- Sales\nselect 1"):         "Sales",
		draw.QueryOpening("select a, -- why\n  b\n-- not a title\nfrom"): "select a, -- why b from",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
