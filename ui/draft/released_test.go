package draft

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planfront/planfront/core"
	"github.com/planfront/planfront/core/api"
)

// The files in testdata/v1 are what users have stored. Never change them: a new format adds a folder.
func TestVersion1OpensWhole(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile("testdata/v1/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(text))
	}
	var opened Draft
	_, refusal := opened.Open(File{Name: "scenario.json", Text: read("scenario.json")})
	_, fragment, _ := strings.Cut(read("link.txt"), "#")
	linked, at, err := FromFragment(fragment)
	if refusal != nil || err != nil {
		t.Fatal(refusal, err)
	}
	wantAt := Selection{Plan: 1, Compared: new(0), X: Axis{api.Network, true}, Y: Axis{Objective: api.Latency}, Limits: api.Max{Money: new(0.5)}}
	if diff := cmp.Diff(wantAt, at); diff != "" {
		t.Errorf("the link's selection (-want +got):\n%s", diff)
	}
	resume := func(tab, shared map[string]string) Draft {
		d, _ := (&Store{Tab: &memory{texts: tab}, Shared: &memory{texts: shared}}).Resume()
		return d
	}
	for form, d := range map[string]Draft{
		"file": opened, "link": linked,
		"tab":   resume(map[string]string{"planfront.draft.v1": read("saved.json")}, nil),
		"saved": resume(nil, map[string]string{"planfront.saved.v1.1798000000000": read("saved.json")}),
	} {
		s, err := new(Assembler).Scenario(d)
		if err == nil {
			_, err = core.Optimize(t.Context(), s, core.Options{})
		}
		if diff := cmp.Diff(plainJSON(t, read("scenario.json")), plainJSON(t, string(Encode(s)))); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", form, err, diff)
		}
	}
}

func plainJSON(t *testing.T, text string) (fields map[string]any) {
	if err := json.Unmarshal([]byte(text), &fields); err != nil {
		t.Fatal(err)
	}
	return fields
}
