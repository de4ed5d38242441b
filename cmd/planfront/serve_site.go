package main

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
)

// findSite returns the page's files: those in dir, or without a dir those
// beside the program, or nil if none are there.
func findSite(dir string) (fs.FS, error) {
	named := dir != ""
	if !named {
		dir = filepath.Join(programDir(), "site")
	}
	site := os.DirFS(dir)
	switch {
	case hasPage(site, "/"):
		return site, nil
	case named:
		return nil, fmt.Errorf("--site-dir: %s holds no index.html; ./build.sh writes the page to dist/site", dir)
	}
	return nil, nil
}

// programDir follows symbolic links, so that the program can be linked into PATH.
func programDir() string {
	program, err := os.Executable()
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err != nil {
		return filepath.Dir(os.Args[0])
	}
	return filepath.Dir(program)
}

// hasPage reports whether a URL's path names a file, or a folder with an index.
func hasPage(site fs.FS, urlPath string) bool {
	name := path.Join(".", urlPath)
	info, err := fs.Stat(site, name)
	if err == nil && info.IsDir() {
		_, err = fs.Stat(site, path.Join(name, "index.html"))
	}
	return err == nil
}

// withSite serves the site's files, and leaves every other request to the API.
func withSite(site fs.FS, api http.Handler) http.Handler {
	files := http.FileServerFS(site)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if (r.Method != http.MethodGet && r.Method != http.MethodHead) || !hasPage(site, r.URL.Path) {
			api.ServeHTTP(w, r)
			return
		}
		// Pages of other origins load the embed script from here.
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Cache-Control", "no-cache")
		files.ServeHTTP(w, r)
	})
}
