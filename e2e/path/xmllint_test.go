package path

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// longestCommand is what xmllint's shell reads of a line.
const longestCommand = 390

// xmllint returns the command that reads a document into XPath's data model.
func xmllint(t *testing.T, document string, args ...string) *exec.Cmd {
	t.Helper()
	program, err := exec.LookPath("xmllint")
	if err != nil {
		t.Fatal("these tests need xmllint (Debian: libxml2-utils)")
	}
	file := filepath.Join(t.TempDir(), "document.xml")
	if err := os.WriteFile(file, []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	return exec.CommandContext(t.Context(), program, append(args, "--nonet", "--noent", "--nocdata", file)...)
}

// shell runs commands in xmllint's shell, where the prefix p is urn:p, and returns what each printed.
func shell(t *testing.T, document string, commands []string) []string {
	t.Helper()
	command := xmllint(t, document, "--shell")
	command.Stdin = strings.NewReader("setns p=urn:p\n" + strings.Join(commands, "\n") + "\n")
	output, err := command.CombinedOutput()
	replies := strings.Split(string(output), "/ > ")
	if err != nil || len(replies) != len(commands)+3 {
		t.Fatalf("xmllint gave %d replies to %d commands: %v\n%.2000s", len(replies)-3, len(commands), err, output)
	}
	return replies[2 : len(replies)-1]
}
