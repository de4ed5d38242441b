#: awk
# Prints a URL's password, the rest of it for a client, or what keeps a link as secure for a foreign server.
function digit(text, i) { return index("123456789abcdef", tolower(substr(text, i, 1))) }
function decoded(text,  plain, i) {
  for (; (i = index(text, "%")) > 0; text = substr(text, i + 3))
    plain = plain substr(text, 1, i - 1) sprintf("%c", 16 * digit(text, i + 1) + digit(text, i + 2))
  return plain text
}
function quoted(text) { gsub(/[\\']/, "\\\\&", text); return "'" text "'" }
function read_url(url,  login, pairs, pair, count, i) {
  if (match(url, "^[^@/]*@")) {
    login = substr(url, 1, RLENGTH - 1); url = substr(url, RLENGTH + 1)
    if (sub(/^[^:]*:/, "", login)) given["password"] = decoded(login)
  }
  count = sub(/^[^?]*[?]/, "", url) ? split(url, pairs, "&") : 0
  for (i = 1; i <= count; i++) if (split(pairs[i], pair, "=") == 2) given[decoded(pair[1])] = decoded(pair[2])
}
function read_keywords(text,  key, value, ends) {
  while (match(text, /[a-z_]+[ \t\r\n]*=[ \t\r\n]*/)) {
    key = substr(text, RSTART, RLENGTH); text = substr(text, RSTART + RLENGTH); sub(/[^a-z_]+/, "", key)
    ends = sub(/^'/, "", text) ? "'" : " \t\r\n"
    for (value = ""; text != "" && !index(ends, substr(text, 1, 1)); text = substr(text, 2)) {
      sub(/^\\/, "", text); value = value substr(text, 1, 1)
    }
    given[key] = value
  }
}
function value_of(key,  variable) {
  variable = "PG" toupper(key)
  if (key != "connect_timeout") gsub(/_/, "", variable)
  return key in given ? given[key] : ENVIRON[variable]
}
BEGIN {
  url = ENVIRON["PLANFRONT_URL"]
  if (sub("^postgres(ql)?://", "", url)) read_url(url); else read_keywords(url)
  if (ARGV[1] == "password") { printf "%s", given["password"]; exit }
  if ((given["ssl"] == "true" || value_of("requiressl") ~ /^1/) && value_of("sslmode") !~ /^verify/) given["sslmode"] = "require"
  if (value_of("hostaddr") ~ /,/) given["hostaddr"] = ""
  given["host"] = ARGV[2]; given["port"] = ARGV[3]; given["dbname"] = ARGV[4]; given["user"] = ARGV[5]
  options = value_of("options") " " ENVIRON["PLANFRONT_OPTIONS"]
  if (ARGV[1] == "client") {
    for (key in given) if (key !~ /password|secret|^scram_|^ssl$|^options$/) printf "%s=%s ", key, quoted(given[key])
    printf "application_name=planfront options=%s", quoted(options)
    exit
  }
  if (value_of("service") != "") exit
  if (value_of("sslrootcert") == "system") given["sslmode"] = "verify-full"
  if (value_of("sslrootcert") != "" && value_of("sslmode") == "require") given["sslmode"] = "verify-ca"
  count = split("host hostaddr port dbname connect_timeout sslmode sslrootcert sslcrl sslcrldir ssl_min_protocol_version " \
    "ssl_max_protocol_version channel_binding require_auth gssencmode requirepeer", keys)
  for (i = 1; i <= count; i++) {
    value = value_of(keys[i])
    if (keys[i] ~ /^ssl(root|crl)/ && value !~ "^(/|system$|$)") value = ENVIRON["PWD"] "/" value
    if (value != "") printf "%s E%s, ", keys[i], quoted(value)
  }
  printf "options E%s", quoted(options)
}
