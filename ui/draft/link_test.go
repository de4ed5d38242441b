package draft

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/planfront/planfront/core/api"
)

func linkHolding(text string) string {
	var packed bytes.Buffer
	packer := zlib.NewWriter(&packed)
	_, _ = packer.Write([]byte(text))
	_ = packer.Close()
	return "#v1=" + base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

func TestBadLinks(t *testing.T) {
	for fragment, want := range map[string]string{
		"": "no scenario", "#section": "no scenario", "#v2=e30": "newer", "#v1=eJzLSM0": "cut short", "#v1=!": "cut short",
		linkHolding(`{"sql": "", "x": 1}`):              `"x"`,
		linkHolding(`{"version": 2, "x": 1}`):           "newer",
		linkHolding(strings.Repeat(" ", 2*LargestFile)): "8 MB",
	} {
		if _, _, err := FromFragment(fragment); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %q", fragment, err, want)
		}
	}
	noise := make([]byte, longestLink)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	if _, err := Fragment(api.Scenario{Schema: base64.StdEncoding.EncodeToString(noise)}, Selection{}); err == nil {
		t.Error("a link past the limit was made")
	}
}

func TestNoSlipGivesAnotherScenario(t *testing.T) {
	want := api.Scenario{SQL: "select 1 from orders where total > 100"}
	link, _ := Fragment(want, Selection{})
	for i := len("v1="); i < len(link); i++ {
		for _, damaged := range []string{link[:i], link[:i] + link[i+1:], link[:i] + "A" + link[i+1:]} {
			if d, _, err := FromFragment(damaged); err == nil && d.SQL != want.SQL {
				t.Errorf("%s opens as %q", damaged, d.SQL)
			}
		}
	}
}

func TestLinksSurviveMailAndProse(t *testing.T) {
	want := Selection{Plan: 3, Compared: new(0), Limits: api.Max{Latency: new(2.5)}}
	link, _ := Fragment(api.Scenario{SQL: "select 1"}, want)
	for _, sent := range []string{link, link + ").", link + "&later=1", strings.NewReplacer("=", "%3D", "&", "%26").Replace(link)} {
		if d, at, err := FromFragment(sent); err != nil || d.SQL != "select 1" || !reflect.DeepEqual(at, want) {
			t.Errorf("%s gives %q, %+v, %v", sent, d.SQL, at, err)
		}
	}
}

func FuzzFromFragment(f *testing.F) {
	for _, s := range scenarios(f) {
		f.Add(string(Encode(s)), `{"plan":1}`, true)
	}
	f.Add("v1=eJzLSM0&at=e30", "", false)
	f.Fuzz(func(t *testing.T, text, selection string, pack bool) {
		if pack { // random text would never pass the checksum
			text = linkHolding(text) + selectionKey + base64.RawURLEncoding.EncodeToString([]byte(selection))
		}
		opened, at, err := FromFragment(text)
		if err != nil {
			return
		}
		s, err := new(Assembler).Scenario(opened)
		if err != nil {
			t.Fatalf("the link opened as an invalid draft: %v", err)
		}
		again, _ := Fragment(s, at)
		reopened, _, err := FromFragment(again)
		if same, _ := new(Assembler).Scenario(reopened); err != nil || !bytes.Equal(Encode(same), Encode(s)) {
			t.Errorf("sharing again gives %s, %v; want %s", Encode(same), err, Encode(s))
		}
	})
}
