#!/usr/bin/env bash
# Times planning natively and as WebAssembly, beside PostgreSQL. The arguments are those of ./bench.
# With "federation" first, runs plans across sites instead, with the arguments of ./bench/federation.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ ${1:-} == federation ]]; then
  exec go run ./bench/federation "${@:2}"
fi

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
go build -o "$out" ./bench ./bench/timer
GOOS=js GOARCH=wasm go build -o "$out/timer.wasm" ./bench/timer
"$out/bench" -native "$out/timer" -wasm "$out/timer.wasm" -wasm-exec "$(go env GOROOT)/lib/wasm/wasm_exec_node.js" "$@"
