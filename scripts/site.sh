#!/usr/bin/env bash
# Builds DIR/site, the static site, and DIR/planfront.html, the same page in one file.
# Usage: scripts/site.sh [DIR]; DIR is dist by default.
set -euo pipefail
cd "$(dirname "$0")/.."
out=${1:-dist}
site=$out/site

# The name does not end in .gz, which some servers would take for a Content-Encoding.
build_module() {
  local name=$1
  shift
  GOOS=js GOARCH=wasm go build -trimpath -buildvcs=false -ldflags='-s -w' "$@" -o "$site/$name.wasm" "./wasm/$name"
  gzip -9 -n -S .gzip "$site/$name.wasm"
}

# The licence of every module that is linked into the site, and Go's own.
licences() {
  local module dir
  {
    echo "Go $(go env GOROOT)"
    GOOS=js GOARCH=wasm go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./wasm/page ./wasm/engine
  } | sort -u | while read -r module dir; do
    printf '\n==== %s\n\n' "$module"
    find "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' \) -exec cat {} +
  done
}

# Prints index.html with the output of "$1 NAME" in place of each {{NAME}}.
fill_page() {
  local line
  while IFS= read -r line; do
    if [[ $line =~ ^(.*)\{\{(.*)\}\}(.*)$ ]]; then
      printf %s "${BASH_REMATCH[1]}"
      "$1" "${BASH_REMATCH[2]}"
      line=${BASH_REMATCH[3]}
    fi
    printf '%s\n' "$line"
  done <index.html
}

# A checksum in the address keeps a browser from mixing two releases.
versioned_url() {
  printf '%s?v=%s' "$1" "$(cksum <"$site/$1" | cut -d' ' -f1)"
}

data_url() {
  case $1 in
    *.css) printf 'data:text/css' ;;
    *.js) printf 'data:text/javascript' ;;
    *.svg) printf 'data:image/svg+xml' ;;
    *) printf 'data:application/gzip' ;;
  esac
  printf ';base64,'
  base64 <"$site/$1" | tr -d '\n'
}

rm -rf "$site"
mkdir -p "$site/examples"
build_module page
build_module engine

runtime=$(go env GOROOT)/lib/wasm/wasm_exec.js
renderer=$(go list -m -f '{{.Dir}}' github.com/vugu/vugu)/domrender/renderer-js-script.js
# The renderer cannot run in strict mode, so it goes before the runtime's "use strict".
{ grep -v '/\*DEBUG' "$renderer"; echo ';'; cat "$runtime" public/loader.js; } >"$site/page.js"
cat "$runtime" public/worker.js >"$site/worker.js"
cat public/styles/*.css >"$site/page.css"
cp public/embed.js public/icon.svg "$site"
cp public/examples/*.json "$site/examples"
licences >"$site/licenses.txt"

fill_page versioned_url >"$site/index.html"
fill_page data_url >"$out/planfront.html"
