package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/planfront/planfront/core/api"
)

const module = "github.com/planfront/planfront"

// types turns Go types into schemas, with what only their source can tell.
type types struct {
	reflector jsonschema.Reflector
	// constants lists the values of each named string type.
	constants map[string][]any
}

func readTypes(dirs ...string) (*types, error) {
	t := &types{constants: map[string][]any{}}
	t.reflector = jsonschema.Reflector{Anonymous: true, Mapper: t.special, LookupComment: t.comment}
	for _, dir := range dirs {
		if err := t.reflector.AddGoComments(module, dir, jsonschema.WithFullComment()); err != nil {
			return nil, err
		}
		files, err := filepath.Glob(filepath.Join(dir, "*.go"))
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if err := t.readConstants(file); err != nil {
				return nil, err
			}
		}
	}
	return t, nil
}

func (t *types) readConstants(path string) error {
	if strings.HasSuffix(path, "_test.go") {
		return nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
	if err != nil {
		return err
	}
	for node := range ast.Preorder(file) {
		if decl, ok := node.(*ast.GenDecl); ok && decl.Tok == token.CONST {
			for _, spec := range decl.Specs {
				t.addConstant(spec.(*ast.ValueSpec))
			}
		}
	}
	return nil
}

func (t *types) addConstant(spec *ast.ValueSpec) {
	typeName := spec.Type
	if qualified, ok := typeName.(*ast.SelectorExpr); ok {
		typeName = qualified.Sel
	}
	name, ok := typeName.(*ast.Ident)
	if !ok {
		return
	}
	if literal, ok := spec.Values[0].(*ast.BasicLit); ok {
		if value, err := strconv.Unquote(literal.Value); err == nil {
			t.constants[name.Name] = append(t.constants[name.Name], value)
		}
	}
}

// schema returns a reference to goType, with the definitions that it needs.
func (t *types) schema(goType reflect.Type) *jsonschema.Schema {
	schema := t.reflector.ReflectFromType(goType)
	// A null default link means that unlisted pairs are unconnected.
	if link, ok := schema.Definitions["DefaultLink"]; ok {
		schema.Definitions["DefaultLink"] = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{link, {Type: "null"}}}
	}
	for _, definition := range schema.Definitions {
		if definition.Properties == nil {
			continue
		}
		// A parameter's value may be NULL.
		if list := definition.Properties.Value("parameters"); list != nil && list.Items != nil {
			list.Items.AnyOf = append(list.Items.AnyOf, &jsonschema.Schema{Type: "null"})
		}
	}
	// These embed a scenario, but may have their queries elsewhere.
	for _, name := range []string{"AllocateRequest", "WorkloadRequest"} {
		if request, ok := schema.Definitions[name]; ok {
			request.Required = slices.DeleteFunc(request.Required, func(field string) bool { return field == "sql" })
		}
	}
	return schema
}

// special gives the schema of a type that reflection alone would call a string.
func (t *types) special(goType reflect.Type) *jsonschema.Schema {
	if goType == reflect.TypeFor[api.Value]() {
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "string"}, {Type: "number"}, {Type: "boolean"}}}
	}
	if values, ok := t.constants[goType.Name()]; ok && goType.PkgPath() != "" {
		return &jsonschema.Schema{Type: "string", Enum: values}
	}
	return nil
}

// comment returns the comment of a type or of its field on one line, calling
// the type's fields by their JSON names.
func (t *types) comment(goType reflect.Type, field string) string {
	key := strings.TrimSuffix(goType.PkgPath()+"."+goType.Name()+"."+field, ".")
	words := strings.Fields(t.reflector.CommentMap[key])
	for i, word := range words {
		if field == "" || (i > 0 && word == strings.ToUpper(word)) {
			continue // An acronym in a sentence, such as SQL, is not the field of that name.
		}
		name := strings.TrimRight(word, ".,;")
		if named, ok := goType.FieldByName(strings.TrimSuffix(name, "'s")); ok {
			if jsonName, _, _ := strings.Cut(named.Tag.Get("json"), ","); jsonName != "" {
				words[i] = "`" + jsonName + "`" + word[len(named.Name):]
			}
		}
	}
	return strings.Join(words, " ")
}
