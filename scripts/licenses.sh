#!/usr/bin/env bash
# Prints Go's licence, and that of every module which the packages link for
# $GOOS and $GOARCH. Usage: scripts/licenses.sh PACKAGE...
set -euo pipefail
cd "$(dirname "$0")/.."

{
  echo "Go $(go env GOROOT)"
  go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' "$@"
} | LC_ALL=C sort -u | while read -r module dir; do
  printf '\n==== %s\n\n' "$module"
  find "$dir/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' \) -exec cat {} +
done
