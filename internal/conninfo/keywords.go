package conninfo

// keyword describes one of libpq's parameters.
type keyword struct {
	// variable is the environment variable that gives its default.
	variable string
	// byPgx says that pgx gives it libpq's meaning.
	byPgx bool
	// choices, if any, are the values that can be honoured.
	choices []string
	// refusal is why other values cannot.
	refusal string
}

const noOAuth = "Planfront cannot log in with OAuth; use a password or a client certificate"

// keywords has all parameters of libpq 13 to 18, and pgx's servicefile. Any other is sent as a server setting.
var keywords = map[string]keyword{
	"host":                 {variable: "PGHOST", byPgx: true},
	"hostaddr":             {variable: "PGHOSTADDR"},
	"port":                 {variable: "PGPORT", byPgx: true},
	"target_session_attrs": {variable: "PGTARGETSESSIONATTRS", byPgx: true},
	"load_balance_hosts":   {variable: "PGLOADBALANCEHOSTS", choices: []string{"disable", "random"}},
	"dbname":               {variable: "PGDATABASE", byPgx: true},
	"service":              {variable: "PGSERVICE", byPgx: true},
	"servicefile":          {variable: "PGSERVICEFILE", byPgx: true},

	"user":                {variable: "PGUSER", byPgx: true},
	"password":            {variable: "PGPASSWORD", byPgx: true},
	"passfile":            {variable: "PGPASSFILE", byPgx: true},
	"channel_binding":     {variable: "PGCHANNELBINDING", byPgx: true},
	"require_auth":        {variable: "PGREQUIREAUTH", byPgx: true},
	"requirepeer":         {variable: "PGREQUIREPEER"},
	"scram_client_key":    {refusal: "give the password instead"},
	"scram_server_key":    {refusal: "give the password instead"},
	"oauth_issuer":        {refusal: noOAuth},
	"oauth_client_id":     {refusal: noOAuth},
	"oauth_client_secret": {refusal: noOAuth},
	"oauth_scope":         {refusal: noOAuth},

	"sslmode":                  {variable: "PGSSLMODE", byPgx: true, choices: []string{"disable", "allow", "prefer", "require", "verify-ca", "verify-full"}},
	"sslnegotiation":           {variable: "PGSSLNEGOTIATION", byPgx: true, choices: []string{"postgres", "direct"}},
	"sslrootcert":              {variable: "PGSSLROOTCERT", byPgx: true},
	"sslcert":                  {variable: "PGSSLCERT", byPgx: true},
	"sslkey":                   {variable: "PGSSLKEY", byPgx: true},
	"sslpassword":              {variable: "PGSSLPASSWORD", byPgx: true},
	"sslcertmode":              {variable: "PGSSLCERTMODE", byPgx: true},
	"sslsni":                   {variable: "PGSSLSNI", byPgx: true},
	"sslcrl":                   {variable: "PGSSLCRL"},
	"sslcrldir":                {variable: "PGSSLCRLDIR"},
	"ssl_min_protocol_version": {variable: "PGSSLMINPROTOCOLVERSION"},
	"ssl_max_protocol_version": {variable: "PGSSLMAXPROTOCOLVERSION"},
	"sslkeylogfile":            {refusal: "Planfront does not write out the keys of its connections"},
	"gssencmode":               {variable: "PGGSSENCMODE", choices: []string{"disable", "prefer"}, refusal: "Planfront has no GSSAPI; use sslmode=verify-full"},

	"connect_timeout":      {variable: "PGCONNECT_TIMEOUT", byPgx: true},
	"keepalives":           {},
	"keepalives_idle":      {},
	"keepalives_interval":  {},
	"keepalives_count":     {},
	"tcp_user_timeout":     {},
	"min_protocol_version": {variable: "PGMINPROTOCOLVERSION", byPgx: true},
	"max_protocol_version": {variable: "PGMAXPROTOCOLVERSION", byPgx: true},

	"options":                   {variable: "PGOPTIONS"},
	"application_name":          {variable: "PGAPPNAME"},
	"fallback_application_name": {},
	"client_encoding":           {variable: "PGCLIENTENCODING", choices: []string{"UTF8", "auto"}, refusal: "Planfront reads and writes only UTF8"},
	"replication":               {choices: []string{"false", "off", "no", "0"}, refusal: "a replication connection cannot run Planfront's queries"},

	// These matter only to a login with GSSAPI, which fails by itself.
	"krbsrvname":    {},
	"gsslib":        {},
	"gssdelegation": {},
	// These have no effect on today's servers.
	"sslcompression": {},
	"authtype":       {},
	"tty":            {},
	// This is read as an sslmode.
	"requiressl": {},
}

// settingVariables give server settings their defaults.
var settingVariables = map[string]string{"datestyle": "PGDATESTYLE", "timezone": "PGTZ", "geqo": "PGGEQO"}

func isKeyword(name string) bool {
	_, ok := keywords[name]
	return ok
}
