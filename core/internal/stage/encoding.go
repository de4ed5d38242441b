package stage

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/algebra"
	"github.com/planfront/planfront/core/internal/sql/unparse"
)

// uninterpreted is the encoding in which every byte is a character.
const uninterpreted = "SQL_ASCII"

// ordersAlike reports whether two encodings have their characters in the same order, and class them alike.
func ordersAlike(a, b string) bool {
	byCodePoint := []string{"UTF8", "LATIN1"}
	return a == b || slices.Contains(byCodePoint, a) && slices.Contains(byCodePoint, b)
}

// mayHold is false unless a site of the encoding is certain to take a text.
func mayHold(encoding, text string) bool {
	last := rune(unicode.MaxASCII)
	if encoding == "LATIN1" {
		last = unicode.MaxLatin1
	}
	return encoding == "UTF8" || encoding == uninterpreted || !strings.ContainsFunc(text, func(r rune) bool { return r > last })
}

// encodingFault fails if an operation may give other values under a site's encoding than under the client's.
func (d *derivation) encodingFault(e *algebra.Expr, network *catalog.Network, site catalog.SiteID) error {
	own, clients := network.Encoding(site), network.Encoding(network.Client)
	inBytes := own == uninterpreted || clients == uninterpreted
	if own != clients && (e.Function().Name == "chr" || d.takesText(e) && (readsBytes(e) || inBytes && countsCharacters(e))) {
		return fmt.Errorf("%s needs the encoding of the client, %s, and site %q has %s; "+elsewhere, unparse.Expr(d.query, e), clients, network.Sites[site].Name, own)
	}
	return nil
}

func (d *derivation) takesText(e *algebra.Expr) bool {
	return slices.ContainsFunc(e.Args, func(arg *algebra.Expr) bool { return !d.of(arg).absent }) ||
		e.Kind == algebra.Call && len(e.Args) == 1 && e.Args[0].Untyped()
}

// readsBytes reports whether e looks at a text's bytes, or makes letters that a smaller encoding may lack.
func readsBytes(e *algebra.Expr) bool {
	if e.Kind == algebra.Cast {
		return e.Type.Name == "bytea" || e.Type.Name == "name" || e.Type.Name == "char"
	}
	name := e.Function().Name
	return strings.HasPrefix(name, "hash") || slices.Contains([]string{
		"md5", "octet_length", "bit_length", "pg_column_size", "ascii", "to_ascii", "upper", "initcap",
		"digest", "hmac", "crypt", "uuid_generate_v3", "uuid_generate_v5",
	}, name)
}

// countsCharacters is false for what treats a text as a whole.
func countsCharacters(e *algebra.Expr) bool {
	switch e.Kind {
	case algebra.In, algebra.Postfix, algebra.Case, algebra.SimpleCase, algebra.Printed:
		return false
	case algebra.AnyElement, algebra.AllElements:
		return true
	}
	return e.Equality() != e && !slices.Contains([]string{"<>", "||", "coalesce", "count"}, e.Name)
}
