// Package http_test tests the built Worker in workerd, and planfront serve as
// built, installed and released, against the command line.
package http_test

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

const checkout = "../.."

// dist holds what ./build.sh release makes for this platform.
var dist = os.Getenv("PLANFRONT_DIST")

func cliPath() string { return filepath.Join(dist, "planfront") }
func edgeDir() string { return filepath.Join(dist, "edge") }

func TestMain(m *testing.M) {
	if dist != "" {
		m.Run()
	} else if err := buildAndRun(m); err != nil {
		log.Fatal(err)
	}
}

func buildAndRun(m *testing.M) (err error) {
	if dist, err = os.MkdirTemp("", "planfront-http"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dist) }()
	build := exec.Command(filepath.Join(checkout, "build.sh"), "release", runtime.GOOS+"/"+runtime.GOARCH)
	build.Env = append(os.Environ(), "PLANFRONT_DIST="+dist)
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", build, err, output)
	}
	m.Run()
	return nil
}

// must returns a function that ends the test on an error, and else passes the value on.
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t testing.TB, path ...string) string {
	t.Helper()
	return string(must(os.ReadFile(filepath.Join(path...)))(t))
}

func writeFile(t testing.TB, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o644))
}

// output runs a command that must succeed, and returns all that it printed.
func output(t testing.TB, command *exec.Cmd) string {
	t.Helper()
	text, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, text)
	}
	return string(text)
}

// examples returns the page's example scenarios by file name.
func examples(t testing.TB) map[string]string {
	t.Helper()
	scenarios := map[string]string{}
	for _, path := range must(filepath.Glob(filepath.Join(checkout, "public/examples/*.json")))(t) {
		scenarios[filepath.Base(path)] = readFile(t, path)
	}
	if len(scenarios) == 0 {
		t.Fatal("there are no examples")
	}
	return scenarios
}
