package pgimport

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func output(database string) string {
	return `{"planfront_catalog": 1, "backslash": "\\", "database": {` + database + `}}`
}

func TestFaults(t *testing.T) {
	good := output(`"name": "shop", "relations": []`)
	for text, want := range map[string]string{
		"ERROR:  permission denied":     "this is not the output",
		Query():                         "this is not the output",
		good[:60] + ".\n." + good[60:]:  "has been changed|cut short",
		good[:len(good)-1]:              "cut short",
		good + "\n" + good:              "several outputs",
		good:                            `two sites are named "shop"`,
		output("\"name\": \"caf\xe9\""): "PGCLIENTENCODING=UTF8",
		output(`"relations": [null]`):   "has been changed",
		output(`"relations": [{}]`):     "has been changed",
		"{\n  \"database\": {\"name\": \"shop\"},\n  \"planfront_catalog\": 1\n}\n": `two sites are named "shop"`,
		output(`"relations": 5`):                 "has been changed",
		strings.Replace(good, ": 1,", ": 3,", 1): "newer release",
		output(`"relations": [{"schema": "s", "name": "t", "columns": [{"statistics": {"common": ["a"]}}]}]`): "has been changed",
	} {
		_, _, err := Scenario([]Site{{Output: good}, {Output: text}}, Options{})
		if got := fmt.Sprint(err); !regexp.MustCompile(`^sites\[1\]: .*(` + want + `)`).MatchString(got) {
			t.Errorf("%.80q: got %s, want %s", text, got, want)
		}
	}
}

func TestDisjoint(t *testing.T) {
	for _, c := range []struct {
		key, categories, a, b string
		want                  bool
	}{
		{"RANGE", "N", "FROM ('2') TO ('9')", "FROM ('10') TO (MAXVALUE)", true},
		{"RANGE", "N", "FROM ('2') TO ('10')", "FROM ('9') TO ('100')", false},
		{"RANGE", "N", "FROM (MINVALUE) TO ('-1.50')", "FROM ('-1.5') TO (0)", true},
		{"RANGE", "N", "FROM (0) TO ('9007199254740993')", "FROM ('9007199254740992') TO (MAXVALUE)", false},
		{"RANGE", "NN", "FROM (1, 1) TO (1, 5)", "FROM (1, 7) TO (2, MINVALUE)", true},
		{"RANGE", "NN", "FROM (1, 1) TO (2, 5)", "FROM (2, MINVALUE) TO (3, 0)", false},
		{"RANGE", "D", "FROM ('2024-01-01') TO ('2024-02-01')", "FROM ('2024-03-01') TO ('2024-04-01')", true},
		{"RANGE", "D", "FROM ('0300-01-01 BC') TO ('0100-01-01 BC')", "FROM ('0200-01-01 BC') TO ('0150-01-01 BC')", false},
		{"RANGE", "S", "FROM ('a') TO ('m')", "FROM ('m') TO ('z')", true},
		{"RANGE", "S", "FROM ('A') TO ('Z')", "FROM ('a') TO ('z')", false},
		{"LIST", "S", "IN ('a, b', 'it''s)')", "IN ('a', 'b', NULL)", true},
		{"LIST", "S", "IN ('a', NULL)", "IN (NULL)", false},
		{"LIST", "N", "IN (1.0)", "IN (1.00)", false},
		{"LIST", "N", "IN (1)", "DEFAULT", false},
		{"HASH", "N", "WITH (modulus 2, remainder 0)", "WITH (modulus 4, remainder 3)", true},
		{"HASH", "N", "WITH (modulus 2, remainder 0)", "WITH (modulus 4, remainder 2)", false},
		{"HASH", "N", "WITH (modulus 2, remainder 0)", "WITH (modulus 3, remainder 1)", false},
	} {
		key := partitionKey{Definition: c.key + " (k)", Categories: strings.Split(c.categories, "")}
		if a, b := boundLists(c.a), boundLists(c.b); key.disjoint(a, b) != c.want || key.disjoint(b, a) != c.want {
			t.Errorf("%s and %s: want %v", c.a, c.b, c.want)
		}
	}
}
