#!/bin/bash
# Usage: tests/package/archive_test.sh, from the top of the checkout.
# Builds the Linux archive, unpacks it elsewhere, and cooks and serves with it as an ordinary user.

set -euo pipefail
tools/package linux
scratch=$(mktemp -d)
server=''
trap 'if [[ -n $server ]] && kill "$server"; then wait; fi; rm -rf "$scratch"' EXIT
mkdir "$scratch/any folder"
tar -xf dist/contentd-linux-x64.tar.gz -C "$scratch/any folder" --strip-components=1
for copy in game expected; do cp -r examples/project "$scratch/$copy"; done
bazel-bin/contentctl/contentctl --project "$scratch/expected" pack "$scratch/expected.pak"

# The check of versions can fail.
if tools/packaging/symbol_versions.py GLIBC_2.17 -- bazel-bin/server/contentd 2>/dev/null; then exit 1; fi

cd "$scratch"
if ldd "any folder"/bin/* | grep ' => ' |
  grep -vE "$scratch/any folder/|lib(c|dl|gcc_s|m|pthread|resolv|rt|stdc\+\+)\.so"; then exit 1; fi
grep -q 'libassimp.*: assimp ' "any folder/licences/README"
test -s "any folder/licences/common-licenses/Apache-2.0"
sed -nE 's/^\]\(([^:#)]+)[#)].*/\1/p' <(grep -ohE '\]\([^)]*\)' "any folder"/docs/*.md) |
  (cd "any folder/docs" && xargs ls -d >/dev/null)

mkdir bin
ln -s "$scratch/any folder"/bin/* bin
user=(env "PATH=$scratch/bin" "HOME=$scratch")
if ((EUID == 0)); then
  chown -R nobody .
  user=(setpriv --reuid=nobody --regid=nogroup --clear-groups "${user[@]}")
fi

"${user[@]}" contentctl --project game pack game.pak
cmp game.pak expected.pak
mkfifo log
"${user[@]}" contentd --project game --listen 127.0.0.1:0 2>log &
server=$!
exec {log}<log
address=$(grep -m 1 -o '127\.0\.0\.1:[0-9]*' <&"$log")
"${user[@]}" contentctl --server "$address" resolve /Content/scenes/Yard.scene
