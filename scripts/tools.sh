#!/usr/bin/env bash
# Fetches the npm tools, and names every other program that is missing.
# Usage: scripts/tools.sh [lint|test]
set -euo pipefail
cd "$(dirname "$0")/.."

missing=()

# need HINT PROGRAM... notes HINT unless one of the programs is found.
need() {
  local hint=$1 program
  shift
  for program; do
    command -v "$program" >/dev/null && return
  done
  missing+=("$hint")
}

need "Node.js 20 or later, with npm" npm
need "golangci-lint: go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2" golangci-lint
need "ShellCheck (Debian: shellcheck)" shellcheck
if [[ ${1:-} == test ]]; then
  need "curl" curl
  need "Chromium (Debian: chromium)" chromium chromium-browser google-chrome
  need "the PostgreSQL server (Debian: postgresql)" initdb /usr/lib/postgresql/*/bin/initdb
  need "MkDocs (Debian: mkdocs)" mkdocs
fi

if ((${#missing[@]})); then
  echo "Install these first; on Debian, .ci/run does:" >&2
  printf '  %s\n' "${missing[@]}" >&2
  exit 1
fi

if [[ package-lock.json -nt node_modules/.package-lock.json ]]; then
  npm ci --ignore-scripts --no-audit --no-fund
fi
