#!/usr/bin/env bash
# Packs what ./build.sh left in dist/, and the command line for each platform,
# into dist/release/.
set -euo pipefail
cd "$(dirname "$0")/.."

platforms=(linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64)
out=$PWD/dist/release

command -v zip >/dev/null || { echo "Install zip first: the Windows archive needs it." >&2; exit 1; }
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
rm -rf "$out"
mkdir -p "$out"

# pack NAME archives the staged folder of that name.
pack() {
  case $1 in
    *windows*) (cd "$stage" && zip -qr "$out/$1.zip" "$1") ;;
    *) tar -C "$stage" -czf "$out/$1.tar.gz" "$1" ;;
  esac
}

for part in site edge; do
  cp -R "dist/$part" "$stage/planfront-$part"
  pack "planfront-$part"
done
cp dist/planfront.html "$out"

# The site goes beside each binary, where planfront serve looks for it.
for platform in "${platforms[@]}"; do
  export GOOS=${platform%/*} GOARCH=${platform#*/}
  name=planfront-$GOOS-$GOARCH
  echo "$name"
  scripts/cli.sh "$stage/$name/planfront$(go env GOEXE)"
  cp -R dist/site README.md docs "$stage/$name"
  pack "$name"
done

(cd "$out" && shasum -a 256 planfront* >SHA256SUMS)
ls "$out"
