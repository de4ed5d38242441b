package pgtest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// debianFolders holds the server's programs, which Debian and Ubuntu keep off PATH.
const debianFolders = "/usr/lib/postgresql/*/bin"

var errNotInstalled = errors.New(`no PostgreSQL server found: install it ("apt-get install postgresql" or "brew install postgresql"), ` +
	"or put the folder that holds initdb and postgres on PATH")

// findBinaries returns the folder with the programs of a major version, or for zero of the machine's own.
func findBinaries(version int) (string, error) {
	if version == 0 {
		return firstWithServer(slices.Concat(folderOnPath(), folderOfPGConfig(), newestFirst(debianFolders)))
	}
	folder := filepath.Join(fetchedFolder(), fmt.Sprint("postgresql-", version), "bin")
	if _, err := firstWithServer([]string{folder}); err != nil {
		return "", fmt.Errorf(`PostgreSQL %d is not in %s: run "scripts/tools.sh test", which installs %d and %d`, version, folder, Oldest, Newest)
	}
	return folder, nil
}

// fetchedFolder is where scripts/tools.sh installs servers. Root's run as another user, who cannot enter its home.
func fetchedFolder() string {
	if os.Geteuid() == 0 {
		return "/var/cache/planfront"
	}
	return filepath.Join(os.Getenv("HOME"), ".cache", "planfront")
}

func firstWithServer(folders []string) (string, error) {
	for _, folder := range folders {
		// A client package has pg_config and a folder, but not these.
		_, noInitdb := exec.LookPath(filepath.Join(folder, "initdb"))
		_, noServer := exec.LookPath(filepath.Join(folder, "postgres"))
		if noInitdb == nil && noServer == nil {
			return folder, nil
		}
	}
	return "", errNotInstalled
}

func folderOnPath() []string {
	initdb, err := exec.LookPath("initdb")
	if err == nil {
		initdb, err = filepath.EvalSymlinks(initdb)
	}
	if err != nil {
		return nil
	}
	return []string{filepath.Dir(initdb)}
}

func folderOfPGConfig() []string {
	folder, err := exec.Command("pg_config", "--bindir").Output()
	if err != nil {
		return nil
	}
	return []string{strings.TrimSpace(string(folder))}
}

// newestFirst lists the folders that match a pattern, by falling version number.
func newestFirst(pattern string) []string {
	// Glob fails only on a malformed pattern.
	folders, _ := filepath.Glob(pattern)
	version := func(folder string) int {
		major, _, _ := strings.Cut(filepath.Base(filepath.Dir(folder)), ".")
		number, _ := strconv.Atoi(major)
		return number
	}
	slices.SortFunc(folders, func(a, b string) int { return cmp.Compare(version(b), version(a)) })
	return folders
}
