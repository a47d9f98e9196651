#!/bin/bash
# Usage: tests/package/deb_test.sh, from the top of the checkout.
# Builds the packages, unpacks them elsewhere, and cooks and serves with them as an ordinary user.

set -euo pipefail
tools/package deb
scratch=$(mktemp -d)
server=''
trap 'if [[ -n $server ]] && kill "$server"; then wait; fi; rm -rf "$scratch"' EXIT
for package in dist/*.deb; do dpkg-deb --extract "$package" "$scratch"; done
dpkg-deb --field dist/contentd_*.deb Depends | grep -q 'libassimp.*libgrpc++'
cp -r examples/project "$scratch/game"
cd "$scratch"

user=(env "PATH=$scratch/usr/bin:/usr/bin:/bin" "HOME=$scratch")
if ((EUID == 0)); then
  chown -R nobody .
  user=(setpriv --reuid=nobody --regid=nogroup --clear-groups "${user[@]}")
fi

"${user[@]}" usr/share/contentd/ci.sh game.pak --project game
"${user[@]}" contentctl validate game.pak
mkfifo log
"${user[@]}" contentd --project game --listen 127.0.0.1:0 2>log &
server=$!
exec {log}<log
address=$(grep -m 1 -o '127\.0\.0\.1:[0-9]*' <&"$log")
"${user[@]}" contentctl --server "$address" resolve /Content/scenes/Yard.scene

zgrep -q 'cook\\-server' usr/share/man/man1/contentd.1.gz
zgrep -q '\\-\\-frozen' usr/share/man/man1/contentctl.1.gz
# shellcheck source=deploy/completion.sh
source usr/share/bash-completion/completions/contentctl
COMP_WORDS=(contentctl cook --fro) COMP_CWORD=2
_contentd_complete usr/bin/contentctl --froz cook
[[ ${COMPREPLY[*]} == --frozen ]]
