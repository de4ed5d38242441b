package yamljson

import (
	"encoding/json"
	"reflect"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/planfront/planfront/core/api"
)

// shape says what the requests hold at one path, or in the lists there. It
// types a YAML scalar by its field and never by its looks, so that a site may
// be called no, 007 or 2025-01-31.
type shape struct {
	text, number, boolean bool
	fields                map[string]*shape
}

// requestShape covers every operation's request, as a file is read before its use is known.
var requestShape = sync.OnceValue(func() *shape {
	s := &shape{}
	for _, request := range []reflect.Type{
		reflect.TypeFor[api.Scenario](), reflect.TypeFor[api.AllocateRequest](), reflect.TypeFor[api.WorkloadRequest](),
		reflect.TypeFor[api.SkylineRequest](), reflect.TypeFor[api.PathRequest](),
	} {
		s.add(request)
	}
	return s
})

func (s *shape) add(t reflect.Type) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		s.add(t.Elem())
	case reflect.Struct:
		if s.fields == nil {
			s.fields = map[string]*shape{}
		}
		for _, field := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
				s.fields[name] = s.field(name)
				s.fields[name].add(field.Type)
			}
		}
	case reflect.String:
		s.text = true
	case reflect.Bool:
		s.boolean = true
	default:
		s.number = true
	}
}

// field is empty for an unknown name, which the decoder will refuse.
func (s *shape) field(name string) *shape {
	if known := s.fields[name]; known != nil {
		return known
	}
	return &shape{}
}

// scalar returns a value as JSON. What does not fit stays a string, for the decoder to refuse.
func (s *shape) scalar(n *yaml.Node) (string, *api.Error) {
	if n.ShortTag() == "!!null" {
		return "null", nil
	}
	if s.boolean {
		switch strings.ToLower(n.Value) {
		case "true", "yes", "on":
			return "true", nil
		case "false", "no", "off":
			return "false", nil
		}
	}
	if s.number {
		digits, negative := strings.CutPrefix(strings.TrimPrefix(strings.ReplaceAll(strings.TrimSpace(n.Value), "_", ""), "+"), "-")
		if len(digits) > 1 && digits[0] == '0' && isDigit(digits[1]) {
			return "", faultAt(n, api.InvalidValue, "write a number without leading zeros, which make it octal to some readers of YAML")
		}
		if number, ok := jsonNumber(digits); ok && negative {
			return "-" + number, nil
		} else if ok {
			return number, nil
		}
	}
	return jsonString(n.Value), nil
}

// jsonNumber rewrites the decimal forms that only YAML has: .5 and 5.
func jsonNumber(digits string) (string, bool) {
	digits = strings.TrimSuffix(digits, ".")
	if strings.HasPrefix(digits, ".") {
		digits = "0" + digits
	}
	return digits, digits != "" && isDigit(digits[0]) && json.Valid([]byte(digits))
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
