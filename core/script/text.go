package script

import (
	"fmt"
	"strings"
	"unicode"
)

// text is psql's input.
type text struct{ strings.Builder }

func (t *text) heading(format string, args ...any) {
	t.lines("")
	t.comment("==== "+format, args...)
}

// comment keeps to one line, whatever a name holds.
func (t *text) comment(format string, args ...any) {
	t.lines(strings.TrimSpace("-- " + strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, fmt.Sprintf(format, args...))))
}

func (t *text) statements(statements ...string) {
	for _, statement := range statements {
		t.lines(statement + ";")
	}
}

func (t *text) lines(lines ...string) {
	for _, line := range lines {
		t.WriteString(line + "\n")
	}
}

// set gives a variable a value, without a server's help. A command of psql ends with its line, so each line adds to it.
func (t *text) set(name, value string) {
	before := ""
	for line := range strings.Lines(value) {
		t.lines(`\set ` + name + before + " " + argument(line))
		before = " :" + name
	}
}

// perform runs the statements that the queries in these variables yield.
func (t *text) perform(variables ...string) {
	for _, variable := range variables {
		t.lines(":" + variable + ` \gexec`)
	}
}

// argument quotes a text for a command of psql.
func argument(text string) string {
	return "'" + strings.NewReplacer(`'`, `''`, `\`, `\\`, "\n", `\n`, "\r", `\r`).Replace(text) + "'"
}

// dollarQuoted returns a literal that shows SQL as it is, on lines of its own.
func dollarQuoted(sql string) string {
	tag := "$sql$"
	for n := 1; strings.Contains(sql, tag); n++ {
		tag = fmt.Sprintf("$sql%d$", n)
	}
	return tag + "\n" + sql + "\n" + tag
}
