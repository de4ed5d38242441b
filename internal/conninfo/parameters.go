package conninfo

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgservicefile"
)

// parameters holds values by their keyword.
type parameters map[string]string

// gather reads a connection string, and takes what it lacks from its service and then from the environment.
func gather(text string) (parameters, error) {
	pairs, err := split(text)
	if err != nil {
		return nil, err
	}
	written := parameters{}
	for _, p := range pairs {
		written.set(p.keyword, p.value)
	}
	p := fromEnvironment()
	maps.Copy(p, written)
	if p["service"] != "" {
		if err := p.addService(); err != nil {
			return nil, err
		}
		maps.Copy(p, written)
	}
	p.addDefaults()
	return p, p.check()
}

// set brings other spellings into one.
func (p parameters) set(keyword, value string) {
	switch {
	case keyword == "requiressl" && strings.HasPrefix(value, "1"):
		p["sslmode"] = "require"
	case keyword == "requiressl":
		p["sslmode"] = "prefer"
	case keyword == "database":
		p["dbname"] = value
	case keyword == "client_encoding" && slices.Contains([]string{"utf8", "utf-8", "utf_8", "unicode"}, strings.ToLower(value)):
		p[keyword] = "UTF8"
	default:
		p[keyword] = value
	}
}

func fromEnvironment() parameters {
	p := parameters{}
	p.set("requiressl", os.Getenv("PGREQUIRESSL"))
	for name, k := range keywords {
		if value := os.Getenv(k.variable); value != "" {
			p.set(name, value)
		}
	}
	for name, variable := range settingVariables {
		if value := os.Getenv(variable); value != "" && !strings.EqualFold(value, "default") {
			p[name] = value
		}
	}
	return p
}

func (p parameters) addService() error {
	files := []string{cmp.Or(p["servicefile"], userFile(".pg_service.conf", ".pg_service.conf"))}
	for _, folder := range []string{os.Getenv("PGSYSCONFDIR"), "/etc/postgresql-common"} {
		if folder != "" {
			files = append(files, filepath.Join(folder, "pg_service.conf"))
		}
	}
	for _, path := range slices.DeleteFunc(slices.Clone(files), isAbsent) {
		file, err := pgservicefile.ReadServicefile(path)
		if err != nil {
			// The library's error quotes a line, which may hold a password.
			return fmt.Errorf("service: %s is not a readable list of [services] with keyword=value lines", path)
		}
		if service, err := file.GetService(p["service"]); err == nil {
			for keyword, value := range service.Settings {
				p.set(keyword, value)
			}
			p["servicefile"] = path
			return nil
		}
	}
	return fmt.Errorf("service (or PGSERVICE) names nothing in %s", strings.Join(files, " or "))
}

// defaults differ from libpq's in that they find a dead peer within half a minute.
var defaults = parameters{
	"sslmode": "prefer", "target_session_attrs": "any", "connect_timeout": "10",
	"keepalives": "1", "keepalives_idle": "15", "keepalives_interval": "5", "keepalives_count": "3",
}

func (p parameters) addDefaults() {
	for name, value := range defaults {
		p[name] = cmp.Or(p[name], value)
	}
	if p["user"] == "" {
		if account, err := user.Current(); err == nil {
			// Windows puts the domain first.
			p["user"] = account.Username[strings.LastIndex(account.Username, `\`)+1:]
		}
	}
	p["dbname"] = cmp.Or(p["dbname"], p["user"])
	p["passfile"] = cmp.Or(p["passfile"], userFile(".pgpass", "pgpass.conf"))
}

var integers = []string{"connect_timeout", "keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count", "tcp_user_timeout"}

// check refuses the values that are malformed or cannot be honoured, and writes integers plainly.
func (p parameters) check() error {
	for _, name := range slices.Sorted(maps.Keys(p)) {
		value, k := p[name], keywords[name]
		switch {
		case strings.ContainsRune(name+value, 0):
			return errors.New("it holds a zero byte")
		case value == "" || slices.Contains(k.choices, value):
		case k.choices != nil && k.refusal != "":
			return fmt.Errorf("%s must be %s: %s", label(name), strings.Join(k.choices, " or "), k.refusal)
		case k.choices != nil:
			return fmt.Errorf("%s must be one of %s", label(name), strings.Join(k.choices, ", "))
		case k.refusal != "":
			return fmt.Errorf("%s is not supported: %s", label(name), k.refusal)
		case slices.Contains(integers, name):
			number, err := strconv.ParseInt(strings.Trim(value, spaces), 10, 32)
			if err != nil {
				return fmt.Errorf("%s must be an integer", label(name))
			}
			if name != "keepalives" {
				number = max(number, 0)
			}
			p[name] = strconv.FormatInt(number, 10)
		}
	}
	return nil
}

// integer returns a checked value, or zero for none.
func (p parameters) integer(name string) int {
	number, _ := strconv.Atoi(p[name])
	return number
}

// label names a parameter, with its variable if the value may have come from there.
func label(name string) string {
	if variable := keywords[name].variable; os.Getenv(variable) != "" {
		return name + " (or " + variable + ")"
	}
	return name
}

// userFile returns where libpq looks for one of the user's files.
func userFile(onUnix, onWindows string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(os.Getenv("APPDATA"), "postgresql", onWindows)
	}
	return filepath.Join(cmp.Or(os.Getenv("HOME"), "/"), onUnix)
}

func isAbsent(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}
