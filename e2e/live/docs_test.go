package live_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var shellBlock = regexp.MustCompile("(?ms)^```sh\n(.*?)^```$")

func TestDocumentedCommands(t *testing.T) {
	for _, name := range []string{"run.md", "script.md"} {
		t.Run(name, func(t *testing.T) { runCommandsOf(t, name) })
	}
}

func runCommandsOf(t *testing.T, name string) {
	page, err := os.ReadFile("../../docs/guides/" + name)
	check(t, err)
	blocks := shellBlock.FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no commands")
	}
	dir := filepath.Dir(saved(t, shop()))
	check(t, os.WriteFile(filepath.Join(dir, "query.sql"), []byte(totalsQuery), 0o600))
	for _, block := range blocks {
		shell := exec.Command("bash", "-euc", block[1])
		shell.Dir = dir
		shell.Env = append(os.Environ(), "EU="+eu.url("shop"), "US="+us.url("shop"), "AP="+ap.url("shop"), "PASSWORD="+password,
			"PATH="+filepath.Dir(program)+string(os.PathListSeparator)+os.Getenv("PATH"))
		if output, err := shell.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", block[1], err, output)
		}
		if strings.Contains(block[1], "rows.csv") {
			rows, err := os.ReadFile(filepath.Join(dir, "rows.csv"))
			check(t, err)
			wantRowsOf(t, totalsQuery, string(rows))
		}
	}
}
