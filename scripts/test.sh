#!/usr/bin/env bash
# Runs all Go tests natively, then the library's tests as WebAssembly in Node.js.
set -euo pipefail
cd "$(dirname "$0")/.."

# Go's test cache cannot see the files that end-to-end tests build from.
echo "== tests, native"
go test -count=1 ./...

# A wasm program has only 8 kB for its arguments and environment.
echo "== tests, wasm"
runner="env -i 'PATH=$(dirname "$(command -v node)"):/usr/bin:/bin' '$(go env GOROOT)/lib/wasm/go_js_wasm_exec'"
GOOS=js GOARCH=wasm go test -short -exec "$runner" ./core/...
