// Package golden runs tests whose cases are kept in a file, each with its expected output.
package golden

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

var update = flag.Bool("update", false, "write the actual outputs into the case files")

// Run reads a txtar archive in which each file is an input, a blank line and the output that produce must write.
func Run(t *testing.T, path string, produce func(t *testing.T, input string, output *strings.Builder)) {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for i, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			input, _, _ := strings.Cut(string(file.Data), "\n\n")
			var got strings.Builder
			got.WriteString(strings.TrimSpace(input) + "\n\n")
			produce(t, input, &got)
			if diff := cmp.Diff(string(file.Data), got.String()); diff != "" && !*update {
				t.Errorf("-want +got:\n%s", diff)
			}
			archive.Files[i].Data = []byte(got.String())
		})
	}
	if *update {
		if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
