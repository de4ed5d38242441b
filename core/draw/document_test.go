package draw

import (
	"strconv"
	"testing"

	"github.com/planfront/planfront/core/api"
)

func TestLanesKeepTheirPlaceAndMakeRoom(t *testing.T) {
	var answers []api.PathAnswer
	for i := range mostLanes + 1 {
		answers = append(answers, api.PathAnswer{Edges: []api.WarpEdge{{Path: "//a", Followed: i > 0}, {Path: "//a/b" + strconv.Itoa(i)}}})
	}
	got := lanes(answers)
	if len(got) != mostLanes || got[0].Path != "//a" || !got[0].Followed || !got[0].current {
		t.Fatalf("the edge in constant use lost its lane: %+v", got)
	}
	for i, want := range map[int]string{1: "//a/b9", 2: "//a/b10", 3: "//a/b2"} {
		if got[i].Path != want || got[i].current != (i == 2) {
			t.Errorf("lane %d is %+v, want %s", i, got[i], want)
		}
	}
}

func TestADeepDocumentStaysNarrow(t *testing.T) {
	result := &api.PathResult{}
	for i := range 200 {
		result.Outline = append(result.Outline, api.OutlineRow{Parent: i - 1, Name: "a"})
	}
	if picture := Document(result, 0); picture.Width > 700 {
		t.Errorf("the picture is %g wide", picture.Width)
	}
}
