#!/usr/bin/env bash
# Builds the Cloudflare Worker, replacing DIR. Usage: scripts/edge.sh DIR
set -euo pipefail
cd "$(dirname "$0")/.."
out=${1:?usage: scripts/edge.sh DIR}

go tool workers-assets-gen -mode=go -o "$out"
GOOS=js GOARCH=wasm go build -trimpath -ldflags='-s -w' -o "$out/app.wasm" ./wasm/edge
cp wasm/edge/wrangler.toml "$out"
