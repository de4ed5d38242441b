package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/pgskyline"
	"github.com/planfront/planfront/internal/postgres"
)

// skylineInput is a request with the origin of each part, so that errors can point into files.
type skylineInput struct {
	request api.SkylineRequest
	// document is the request's JSON, or nil.
	document *file
	// origins maps the path of a field that the command line set to its file or flag.
	origins map[string]*file
}

func sitePath(k int) string { return fmt.Sprintf("sites[%d]", k) }

func (f *skylineFlags) load(command *cobra.Command, args []string) (*skylineInput, error) {
	switch {
	case len(args)+len(f.servers) == 0:
		return nil, usageError(`name CSV files, servers with --site, or a request; "-" is standard input`)
	case len(f.servers) > 0 != (f.table != ""):
		return nil, usageError("--site and --table go together, as in --site eu=postgres://user@host/database --table offers")
	}
	in := &skylineInput{origins: map[string]*file{}}
	if err := in.readFiles(args, &fileReader{stdin: command.InOrStdin()}, api.DefaultLimits().DataBytes); err != nil {
		return nil, err
	}
	if len(f.servers) > 0 {
		servers, err := postgres.ParseSites(f.servers)
		if err != nil {
			return nil, usageError(err.Error())
		}
		for _, server := range servers {
			in.addSite(api.SkylineSite{Name: server.Name, Source: pgskyline.Source{Site: server, Table: f.table}}, &file{})
		}
	}
	if in.document == nil && len(f.minimize)+len(f.maximize) == 0 {
		return nil, usageError("name the columns to compare, as in --minimize price,distance --maximize rating")
	}
	f.apply(in, command.Flags().Changed)
	return in, nil
}

func (in *skylineInput) readFiles(args []string, files *fileReader, mostBytes int) error {
	var sites []savedSite
	room := mostBytes
	for _, argument := range args {
		// The argument is not quoted back, because it may hold a password.
		if strings.Contains(argument, "://") {
			return usageError("a server goes behind a flag: --site NAME=URL")
		}
		name, path := cutName(argument)
		given, err := files.readFilled(path)
		switch {
		case err != nil:
			return err
		case name != "" || given.isCSV() || !given.isJSON():
			// The library would refuse them too, but only once all are in memory.
			room -= len(given.text)
			if room < 0 {
				message := fmt.Sprintf("the files up to %s hold more than the limit of %d bytes of CSV", given.name, mostBytes)
				return &api.Error{Code: api.LimitExceeded, Message: message}
			}
			base := filepath.Base(given.name)
			sites = append(sites, savedSite{cmp.Or(name, strings.TrimSuffix(base, filepath.Ext(base)), base), given})
		case in.document != nil:
			return usageError(fmt.Sprintf("%s and %s are both requests; name only one", in.document.name, given.name))
		default:
			in.document = given
			if in.request, err = api.Decode[api.SkylineRequest]([]byte(given.text)); err != nil {
				return in.diagnose(err)
			}
		}
	}
	seen := map[string]bool{}
	for _, site := range sites {
		if seen[site.name] {
			return usageError(fmt.Sprintf("two files give the site name %q; name each, as in NAME=%s", site.name, site.file.name))
		}
		seen[site.name] = true
		in.addSite(api.SkylineSite{Name: site.name, CSV: site.text}, site.file)
	}
	return nil
}

func (in *skylineInput) addSite(site api.SkylineSite, origin *file) {
	for _, field := range []string{"", ".name", ".csv"} {
		in.origins[sitePath(len(in.request.Sites))+field] = origin
	}
	in.request.Sites = append(in.request.Sites, site)
}

func (f *skylineFlags) apply(in *skylineInput, changed func(flag string) bool) {
	r := &in.request
	// Either list replaces both, or a column could not change sides.
	if changed("minimize") || changed("maximize") {
		r.Minimize, r.Maximize, in.origins["minimize"] = f.minimize, f.maximize, &file{}
		for flag, columns := range map[string][]string{"minimize": f.minimize, "maximize": f.maximize} {
			for i, column := range columns {
				columns[i], in.origins[fmt.Sprintf("%s[%d]", flag, i)] = strings.TrimSpace(column), &file{name: "--" + flag}
			}
		}
	}
	if changed("id") {
		r.ID = f.id
	}
	if changed("probability") {
		r.Probability = f.probability
	}
	if changed("threshold") {
		r.Threshold, in.origins["threshold"] = &f.threshold, &file{name: "--threshold"}
	}
	if changed("method") {
		r.Method, in.origins["method"] = api.SkylineMethod(f.method), &file{name: "--method"}
	}
}
