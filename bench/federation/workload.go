package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// workload is a folder's workload.json and queries.
type workload struct {
	Sites siteList `json:"sites"`
	// Biggest is the site that holds the most data.
	Biggest string `json:"biggest"`
	// Measured names the queries to time.
	Measured []string `json:"measured"`

	folder  string
	queries map[string]string
}

// siteList keeps the order of its JSON object, because the first site is the client.
type siteList []site

type site struct {
	name   string
	tables []string
}

func (l *siteList) UnmarshalJSON(text []byte) error {
	var tables map[string][]string
	if err := json.Unmarshal(text, &tables); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var name json.Token
		if name, err = decoder.Token(); err == nil {
			*l = append(*l, site{name.(string), tables[name.(string)]})
			err = decoder.Decode(new([]string))
		}
	}
	return err
}

func readWorkload(folder string) (*workload, error) {
	path := filepath.Join(folder, "workload.json")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	w := &workload{folder: folder, queries: map[string]string{}}
	if err := json.Unmarshal(text, w); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !slices.ContainsFunc(w.Sites, func(s site) bool { return s.name == w.Biggest }) || len(w.Measured) == 0 {
		return nil, fmt.Errorf(`%s: "biggest" must name one of "sites", and "measured" some queries`, path)
	}
	files, err := os.ReadDir(filepath.Join(folder, "queries"))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), ".sql"); ok {
			if text, err = os.ReadFile(filepath.Join(folder, "queries", file.Name())); err != nil {
				return nil, err
			}
			w.queries[name] = string(text)
		}
	}
	return w, nil
}

// allTables lists each table once, parents before the tables that refer to them if each site does.
func (w *workload) allTables() (tables []string) {
	for _, s := range w.Sites {
		tables = append(tables, lacking(s.tables, tables)...)
	}
	return tables
}

func lacking(wanted, present []string) []string {
	return slices.DeleteFunc(slices.Clone(wanted), func(table string) bool { return slices.Contains(present, table) })
}
