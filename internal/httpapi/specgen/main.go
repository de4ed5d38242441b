// Command specgen writes the OpenAPI document and the scenario's JSON Schema
// from the Go types and their comments. go generate runs it in internal/httpapi.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"log"
	"os"
	"reflect"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/internal/httpapi"
)

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	// Comments are keyed by their path from the module's root.
	if err := os.Chdir("../.."); err != nil {
		return err
	}
	types, err := readTypes("core/api", "internal/httpapi")
	if err != nil {
		return err
	}
	scenario := types.schema(reflect.TypeFor[api.Scenario]())
	scenario.Title = "Planfront scenario"
	return errors.Join(
		write("internal/httpapi/scenario.schema.json", scenario, "#/$defs/"),
		write("internal/httpapi/openapi.json", openAPI(types, httpapi.Operations()), schemasRef),
	)
}

// write saves a document whose schemas are found under the given reference.
func write[Document any](path string, document Document, schemas string) error {
	text, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	text = append(bytes.ReplaceAll(text, []byte("#/$defs/"), []byte(schemas)), '\n')
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, text) {
		return nil // Every build runs this, also in a checkout that is read-only.
	}
	return os.WriteFile(path, text, 0o644)
}
