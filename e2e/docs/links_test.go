// Package docs_test checks the manual's links. Its commands and examples are run by the tests of the hosts that they describe.
package docs_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^````.*?^````$|^```.*?^```$")
	codeSpan    = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	checkout := os.DirFS("../..")
	for _, page := range append(manual(t, checkout), "README.md", "CHANGELOG.md") {
		for _, target := range brokenLinks(t, checkout, page) {
			t.Errorf("%s: the link %s leads nowhere", page, target)
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	checkout := os.DirFS("../..")
	listed := links(t, checkout, "README.md")
	for _, page := range manual(t, checkout) {
		if !slices.Contains(listed, page) {
			t.Errorf("README.md has no link to %s", page)
		}
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	files := fstest.MapFS{
		"a/one.md": {Data: []byte("# One\n[a](#one) [b](../two.md#the-x_y-field-2) [c](https://example.com/#c) `[d](code)`\n" +
			"[e](two.md) [f](#two) [g](../two.md#comment)\n```\n[h](fenced)\n```\n")},
		"two.md": {Data: []byte("## The `x_y` field, 2\n```sh\n# comment\n```\n")},
	}
	if diff := cmp.Diff([]string{"two.md", "#two", "../two.md#comment"}, brokenLinks(t, files, "a/one.md")); diff != "" {
		t.Error(diff)
	}
}

// manual returns the pages under docs.
func manual(t *testing.T, files fs.FS) []string {
	var pages []string
	err := fs.WalkDir(files, "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			pages = append(pages, name)
		}
		return err
	})
	if err != nil || len(pages) == 0 {
		t.Fatalf("found %d pages: %v", len(pages), err)
	}
	return pages
}

func brokenLinks(t *testing.T, files fs.FS, page string) []string {
	var broken []string
	for _, target := range links(t, files, page) {
		name, anchor, hasAnchor := strings.Cut(target, "#")
		file := page
		if name != "" {
			file = path.Join(path.Dir(page), name)
		}
		_, err := fs.Stat(files, file)
		if err != nil || hasAnchor && !slices.Contains(anchors(t, files, file), anchor) {
			broken = append(broken, target)
		}
	}
	return broken
}

// links returns the targets of a page's relative links and images.
func links(t *testing.T, files fs.FS, page string) []string {
	var targets []string
	for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose(t, files, page), ""), -1) {
		if !strings.Contains(match[1], "://") {
			targets = append(targets, match[1])
		}
	}
	return targets
}

// anchors names a page's headings as GitHub does.
func anchors(t *testing.T, files fs.FS, page string) []string {
	var names []string
	for _, match := range heading.FindAllStringSubmatch(prose(t, files, page), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

// prose returns a page without its fenced blocks.
func prose(t *testing.T, files fs.FS, page string) string {
	text, err := fs.ReadFile(files, page)
	if err != nil {
		t.Fatal(err)
	}
	return fencedBlock.ReplaceAllString(string(text), "")
}
