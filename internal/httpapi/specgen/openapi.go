package main

import (
	"maps"
	"reflect"

	"github.com/invopop/jsonschema"

	"github.com/planfront/planfront/internal/httpapi"
)

const schemasRef = "#/components/schemas/"

type object = map[string]any

// document collects the schemas that an OpenAPI document's paths refer to.
type document struct {
	types   *types
	schemas jsonschema.Definitions
}

func openAPI(types *types, operations []httpapi.Operation) object {
	d := document{types, jsonschema.Definitions{}}
	anyObject := object{"application/json": object{"schema": object{"type": "object"}}}
	paths := object{
		httpapi.Prefix + "health":               get("health", "The server's operations and limits.", d.content(reflect.TypeFor[httpapi.Health]())),
		httpapi.Prefix + "openapi.json":         get("openapi", "This document.", anyObject),
		httpapi.Prefix + "scenario.schema.json": get("scenarioSchema", "The JSON Schema of a scenario.", anyObject),
	}
	for _, op := range operations {
		paths[httpapi.Prefix+op.Name] = object{"post": d.post(op)}
	}
	return object{
		"openapi": "3.1.0",
		"info":    object{"title": "Planfront", "version": "1", "summary": "A distributed SQL query optimizer."},
		"paths":   paths,
		"components": object{
			"schemas":         d.schemas,
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
		},
	}
}

func get(id, summary string, content object) object {
	return object{"get": object{
		"operationId": id,
		"summary":     summary,
		"responses":   object{"200": object{"description": summary, "content": content}},
	}}
}

func (d document) post(op httpapi.Operation) object {
	result := d.content(op.Result)
	responses := object{"200": object{"description": "The result.", "content": result}}
	for status, meaning := range map[string]string{
		"400": "The body is not JSON, or has an unknown field.",
		"401": "The server requires a token, and it is missing or wrong.",
		"413": "The body is past its limit.",
		"422": "The request is invalid, or past another limit.",
		"500": "A fault in Planfront.",
	} {
		responses[status] = object{"description": meaning, "content": d.content(reflect.TypeFor[httpapi.Failure]())}
	}
	post := object{
		"operationId": op.Name,
		"summary":     op.Summary,
		"security":    []object{{}, {"token": []string{}}},
		"requestBody": object{"required": true, "content": d.content(op.Request)},
		"responses":   responses,
	}
	if op.Draws() {
		result["image/svg+xml"] = object{"schema": object{"type": "string"}}
		post["parameters"] = []object{{
			"name":        "plan",
			"in":          "query",
			"description": "The number of the plan that the picture shows.",
			"schema":      object{"type": "integer", "minimum": 1, "default": 1},
		}}
	}
	return post
}

func (d document) content(goType reflect.Type) object {
	schema := d.types.schema(goType)
	maps.Copy(d.schemas, schema.Definitions)
	return object{"application/json": object{"schema": object{"$ref": schema.Ref}}}
}
