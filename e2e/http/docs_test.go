package http_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/httpapi"
)

var fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

// Each sh block runs, in order. One that ends by starting the server leaves it
// running for the rest. A text or json block is what the block before it prints.
func TestDocumentedCommands(t *testing.T) {
	const serve = "planfront serve"
	for _, page := range []string{"reference/http.md", "guides/deploy.md"} {
		t.Run(page, func(t *testing.T) {
			dir, env := t.TempDir(), append(toolEnv(t), "npm_config_offline=true")
			check(t, os.CopyFS(filepath.Join(dir, "dist/edge"), os.DirFS(edgeDir())))
			check(t, os.Symlink(must(filepath.Abs(filepath.Join(checkout, "node_modules")))(t), filepath.Join(dir, "node_modules")))
			shell := func(script string) *exec.Cmd {
				command := exec.Command("bash", "-euo", "pipefail", "-c", script)
				command.Dir, command.Env = dir, env
				return command
			}
			var url, printed string
			for _, block := range fencedBlock.FindAllStringSubmatch(readFile(t, checkout, "docs", page), -1) {
				language, text := block[1], strings.TrimSpace(block[2])
				switch {
				case language != "sh":
					wantPrinted(t, language, text, printed)
				case strings.HasSuffix(text, serve):
					url = launchServe(t, shell(strings.TrimSuffix(text, serve)+"exec "+serve+" --addr 127.0.0.1:0")).url
				default:
					printed = output(t, shell(strings.ReplaceAll(text, "http://127.0.0.1:8080", url)))
				}
			}
			if printed == "" {
				t.Error("no command ran")
			}
		})
	}
}

func wantPrinted(t *testing.T, language, documented, printed string) {
	t.Helper()
	var want, got any = documented, strings.TrimSpace(printed)
	if language == "json" {
		check(t, json.Unmarshal([]byte(documented), &want))
		check(t, json.Unmarshal([]byte(printed), &got))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the docs (-) differ from the output (+):\n%s", diff)
	}
}

var limitRow = regexp.MustCompile("(?m)^\\| `(\\w+)` \\|.*" + strings.Repeat(`\| ([\d,]+|none)(?: (\w+))? `, 3) + `\|$`)

func TestDocumentedLimits(t *testing.T) {
	units := map[string]int64{"": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30, "million": 1e6, "billion": 1e9}
	rows := limitRow.FindAllStringSubmatch(readFile(t, checkout, "docs/reference/limits.md"), -1)
	for column, limits := range []any{api.DefaultLimits(), httpapi.ServeLimits(), httpapi.EdgeLimits()} {
		documented, actual := map[string]int64{}, map[string]int64{}
		for _, row := range rows {
			number, unit := strings.ReplaceAll(row[2+2*column], ",", ""), row[3+2*column]
			if number != "none" {
				documented[row[1]] = must(strconv.ParseInt(number, 10, 64))(t) * units[unit]
			}
		}
		check(t, json.Unmarshal(must(json.Marshal(limits))(t), &actual))
		if diff := cmp.Diff(documented, actual); diff != "" {
			t.Errorf("the docs (-) differ from the limits (+):\n%s", diff)
		}
	}
}
