package main

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/planfront/planfront/core/api"
)

// sources knows where each part of a request came from, so that errors can point there.
type sources struct {
	// document is the request's JSON, or nil.
	document *file
	// origins maps the path of a field that the command line set to its file or flag.
	origins map[string]*file
}

func newSources() sources { return sources{origins: map[string]*file{}} }

// override calls the function of each flag that was given, and notes the flag as the origin of the field of its name.
func (s *sources) override(set *pflag.FlagSet, prefix string, replacements map[string]func()) {
	for name, replace := range replacements {
		if set.Changed(name) {
			replace()
			s.origins[prefix+strings.ReplaceAll(name, "-", "_")] = &file{name: "--" + name}
		}
	}
}

// locate ties an error to its file or flag. If it lies in one of the document's strings, embedded is that string.
func (s *sources) locate(cause *api.Error, embedded string) error {
	switch origin := s.origins[cause.Path]; {
	case origin != nil:
		return &diagnostic{cause: cause, origin: origin, outside: true}
	case s.document == nil:
		return &diagnostic{cause: cause, origin: &file{}}
	case cause.Source == "", cause.Source == api.InRequest:
		cause.Locate([]byte(s.document.text))
		return &diagnostic{cause: cause, origin: s.document}
	}
	return &diagnostic{cause: cause, origin: s.document.inside(cause, embedded)}
}
