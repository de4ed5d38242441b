package live_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTutorial(t *testing.T) {
	page, err := os.ReadFile("../../docs/guides/tutorial.md")
	check(t, err)
	for _, s := range []*server{eu, us} {
		_, err := s.admin("postgres", "create database club")
		check(t, err)
		_, err = s.admin("club", "revoke temporary on database club from public")
		check(t, err)
	}
	var script strings.Builder
	for _, block := range shellBlock.FindAllStringSubmatch(string(page), -1) {
		script.WriteString(block[1])
	}
	shell := exec.Command("bash", "-euc", script.String())
	shell.Dir = t.TempDir()
	shell.Env = append(os.Environ(), "EU="+eu.url("club"), "US="+us.url("club"),
		"EU_OWNER="+eu.URL("club"), "US_OWNER="+us.URL("club"), "PATH="+filepath.Dir(program)+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	_, rest, _ := strings.Cut(string(page), "```csv\n")
	rows, _, _ := strings.Cut(rest, "```")
	wantMention(t, string(output), rows, "Baseline: ship everything to the client")
}
