package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/sql/parse"
)

// function is a catalog's entry with the overloads that it sums up.
type function struct {
	*catalog.Function
	overloads []*overload
}

type overload struct {
	catalog.Function
	arguments []catalog.Type
	// variadic arguments arrive as an array, which a NULL among them does not make NULL.
	variadic bool
}

func (l *loader) createFunction(create *ast.CreateFunctionStmt) {
	if create.IsProcedure {
		return
	}
	o := &overload{Function: catalog.Function{
		Name: l.newName(parse.DottedName(create.Funcname)), Volatile: true, ReturnsSet: create.ReturnType.GetSetof(),
	}}
	l.addParameters(o, create.Parameters)
	o.Result = resultType(create.ReturnType)
	if len(o.Columns) > 1 {
		o.Result = catalog.Type{Name: "record"}
	}
	if len(o.Columns) <= 1 && len(create.ReturnType.GetArrayBounds()) == 0 {
		if row := l.rowType(parse.DottedName(create.ReturnType.GetNames())); row != nil {
			o.Columns = row
		}
	}
	o.setOptions(create.Options)
	l.size += len(o.Columns)
	l.addOverload(o)
}

func (l *loader) addParameters(o *overload, parameters []*ast.Node) {
	unnamed := false
	for _, node := range parameters {
		parameter := node.GetFunctionParameter()
		mode := parameter.GetMode()
		onlyOut := mode == ast.FunctionParameterMode_FUNC_PARAM_OUT || mode == ast.FunctionParameterMode_FUNC_PARAM_TABLE
		if !onlyOut {
			o.arguments = append(o.arguments, argumentType(parameter.GetArgType()))
		}
		if onlyOut || mode == ast.FunctionParameterMode_FUNC_PARAM_INOUT {
			column := l.newColumn(parameter.Name, parameter.ArgType, nil)
			unnamed = column.Name == ""
			if unnamed {
				column.Name = fmt.Sprintf("column%d", len(o.Columns)+1)
			}
			o.Columns = append(o.Columns, column)
		}
		o.variadic = o.variadic || mode == ast.FunctionParameterMode_FUNC_PARAM_VARIADIC
	}
	if len(o.Columns) == 1 && unnamed {
		o.Columns = nil
	}
}

func argumentType(name *ast.TypeName) catalog.Type {
	t := parse.Type(name)
	return catalog.Type{Name: t.Name, Array: t.Array}
}

// resultType is unknown where it follows from the arguments.
func resultType(name *ast.TypeName) catalog.Type {
	if t := argumentType(name); !strings.HasPrefix(t.Name, "any") && !name.GetPctType() {
		return t
	}
	return catalog.Type{}
}

func (o *overload) setOptions(options []*ast.Node) {
	for _, node := range options {
		switch option := node.GetDefElem(); option.GetDefname() {
		case "volatility":
			o.Volatile = option.Arg.GetString_().GetSval() == "volatile"
		case "strict":
			o.Strict = option.Arg.GetBoolean().GetBoolval() && !o.variadic
		}
	}
}

// createAggregate takes an aggregate to be as volatile as the functions that it is built from.
func (l *loader) createAggregate(define *ast.DefineStmt) {
	if define.Kind != ast.ObjectType_OBJECT_AGGREGATE {
		return
	}
	o := &overload{Function: catalog.Function{Name: l.newName(parse.DottedName(define.Defnames)), Aggregate: true}}
	if len(define.Args) > 0 {
		l.addParameters(o, define.Args[0].GetList().GetItems())
	}
	for _, node := range define.Definition {
		if option := node.GetDefElem(); option.GetDefname() == "sfunc" || option.GetDefname() == "finalfunc" {
			part := lookup(l, l.functions, parse.DottedName(option.Arg.GetTypeName().GetNames()))
			o.Volatile = o.Volatile || part != nil && part.Volatile
		}
	}
	if definedAs(define, "finalfunc") == nil {
		o.Result = resultType(definedAs(define, "stype"))
	}
	l.addOverload(o)
}

// definedAs returns the name that a definition gives for one of its options, or nil.
func definedAs(define *ast.DefineStmt, option string) *ast.TypeName {
	for _, node := range define.Definition {
		if node.GetDefElem().GetDefname() == option {
			return node.GetDefElem().GetArg().GetTypeName()
		}
	}
	return nil
}

func (l *loader) alterFunction(alter *ast.AlterFunctionStmt) {
	for _, o := range l.dropFunction(alter.Func) {
		o.setOptions(alter.Actions)
		l.addOverload(o)
	}
}

// addOverload replaces any overload that has the same arguments.
func (l *loader) addOverload(o *overload) {
	f := l.functions[o.Name.Qualified()]
	if f == nil {
		f = &function{Function: &catalog.Function{}}
		l.functions[o.Name.Qualified()] = f
		l.catalog.Functions = append(l.catalog.Functions, f.Function)
	}
	f.overloads = slices.DeleteFunc(f.overloads, func(other *overload) bool { return slices.Equal(other.arguments, o.arguments) })
	f.overloads = append(f.overloads, o)
	f.summarize()
}

// dropFunction removes and returns the overloads that a statement names.
func (l *loader) dropFunction(named *ast.ObjectWithArgs) []*overload {
	f := lookup(l, l.functions, parse.DottedName(named.GetObjname()))
	if f == nil {
		return nil
	}
	var arguments []catalog.Type
	for _, node := range named.Objargs {
		arguments = append(arguments, argumentType(node.GetTypeName()))
	}
	var dropped []*overload
	f.overloads = slices.DeleteFunc(f.overloads, func(o *overload) bool {
		meant := named.ArgsUnspecified || slices.Equal(o.arguments, arguments)
		if meant {
			dropped = append(dropped, o)
		}
		return meant
	})
	if len(f.overloads) == 0 {
		l.removeFunction(f)
	} else {
		f.summarize()
	}
	return dropped
}

func (l *loader) removeFunction(f *function) {
	delete(l.functions, f.Name.Qualified())
	l.catalog.Functions = without(l.catalog.Functions, f.Function)
}

func (f *function) summarize() {
	*f.Function = f.overloads[0].Function
	for _, o := range f.overloads[1:] {
		f.Overload(&o.Function)
	}
}
