package exec_test

import (
	"go/build"
	"slices"
	"strings"
	"testing"
)

// A browser must be able to run the package, over a transport of its own.
func TestItReachesNoSiteByItself(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range pkg.Imports {
		if slices.ContainsFunc(strings.Split(path, "/"), func(part string) bool {
			return slices.Contains([]string{"net", "os", "syscall", "pgx", "postgres", "conninfo", "fdw", "relay"}, part)
		}) {
			t.Errorf("it imports %s", path)
		}
	}
}
