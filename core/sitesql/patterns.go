package sitesql

// Functions, policies and some views run as their site has them, and may be in any language. So their
// text is searched, by a run with package regexp and by a script with PostgreSQL. The patterns are
// written for the first, and keep to what the second has too, but for \b: so flags stand only at the start.
const (
	// Word matches an identifier.
	Word = `(?:"(?:[^"]|"")+"|(?:[A-Za-z_]|[^[:ascii:]])(?:[\w$]|[^[:ascii:]])*)`

	// FromOnwards matches the part of a text that may name tables. In that, FromItem captures each name.
	FromOnwards = `(?is)\b(?:from|table)\b.*`
	FromItem    = `(?i)(?:\b(?:from|join|table)\b|,)[\s(]*(?:only\s+)?(?:` + Word + `\s*\.\s*)?(` + Word + `)`

	// ReadsSetting captures the setting's name, if that is a literal.
	ReadsSetting = `(?i)\bcurrent_setting\s*\((?:\s*'+((?:[\w$.]|[^[:ascii:]])+)'+(?:::text)?\s*[,)])?`

	// ReadsClock matches what takes the time of its own site.
	ReadsClock = `(?i)\b(now|transaction_timestamp|statement_timestamp)\s*\(|\b(current_(date|time|timestamp)|localtime|localtimestamp)\b|` +
		`\bage\s*\([^,()]*\)|` + timeLiteral

	// NamesTime matches a literal that becomes the time if it is passed to a function whose signature matches TakesTime.
	NamesTime   = `(?i)` + timeLiteral
	TakesTime   = `\b(date|time|timestamp)\b`
	timeLiteral = `'(now|today|tomorrow|yesterday)[\d :]*'`
)

// Use is something of a session, with a pattern for the text that depends on it.
type Use struct {
	Name, Pattern string
	// Usual is its value where nobody has changed it, if that matters.
	Usual string
}

// Identities are the values that a site cannot be given. SettingValue knows them by these names.
func Identities() []Use {
	return []Use{
		{Name: "current_user", Pattern: `(?i)\b(current_user|current_role|session_user|pg_has_role)\b`},
		{Name: "current_user", Pattern: `\bUSER\b`},
		{Name: "current_database", Pattern: `(?i)\b(current_database|current_catalog)\b`},
	}
}

// InstalledSettings are those of Settings whose value a site may lack. lc_monetary also matters wherever HasMoney.
func InstalledSettings() []Use {
	return []Use{
		{Name: "lc_monetary", Pattern: `(?i)\b(to_char|to_number|money)\b`},
		{Name: "lc_numeric", Pattern: `(?i)\b(to_char|to_number)\b`},
		{Name: "lc_time", Pattern: `(?i)\b(to_char|to_date|to_timestamp)\b`},
		{Name: "default_text_search_config", Pattern: `(?i)ts(vector|query|_headline)|@@`},
	}
}

// SyntaxSettings change how a query's text is read, which the parser knows only one way.
func SyntaxSettings() []Use {
	return []Use{
		{Name: "standard_conforming_strings", Pattern: `\\`, Usual: "on"},
		{Name: "transform_null_equals", Pattern: `(?i)=\s*null\b|\bnull\s*=`, Usual: "off"},
	}
}

// ExtensionSettings change what an extension's operators say. Their patterns are for the extension's name.
func ExtensionSettings() []Use {
	return []Use{
		{Name: "pg_trgm.similarity_threshold", Pattern: `^pg_trgm$`, Usual: "0.3"},
		{Name: "pg_trgm.word_similarity_threshold", Pattern: `^pg_trgm$`, Usual: "0.6"},
		{Name: "pg_trgm.strict_word_similarity_threshold", Pattern: `^pg_trgm$`, Usual: "0.5"},
	}
}
