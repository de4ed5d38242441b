package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

func TestDocumentedSkyline(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/skyline.md")
	if err != nil {
		t.Fatal(err)
	}
	before, block, _ := strings.Cut(string(page), "```json\n")
	block, _, _ = strings.Cut(block, "```")
	request, err := api.Decode[api.SkylineRequest]([]byte(block))
	if err != nil {
		t.Fatal(err)
	}
	result, err := core.Skyline(t.Context(), request, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var answers []string
	for _, answer := range result.Answers {
		answers = append(answers, fmt.Sprintf("%s (%.3g)", answer.ID, answer.Probability))
	}
	slices.Sort(answers)
	if last := len(answers) - 1; last < 0 || !strings.Contains(before, "the answers "+strings.Join(answers[:last], ", ")+" and "+answers[last]+":") {
		t.Errorf("the page does not give the answers %v", answers)
	}
}
